"""The options that several commands take."""

import functools
from collections.abc import Callable
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import click

from thieves_protocol.address import parse_place
from thieves_protocol.commands import Time
from thieves_protocol.decoding import decode
from thieves_protocol.errors import BadInput
from thieves_protocol.folders import config_folder
from thieves_protocol.local import outlives_its_link
from thieves_protocol.messages.race import Options
from thieves_protocol.messages.session import Notice
from thieves_protocol.shuffle import parse_deal_number
from thieves_protocol.times import MINUTE, SECOND

from ..client import Client
from ..config.settings import FILE_NAME, Settings, parse_settings
from ..connection.connector import Naming
from ..json_mode.event_lines import JsonLine
from ..json_mode.output import emit
from .printing import remark, say

Command = Callable[..., None]

_COMMON_OPTIONS = [
    click.Option(
        ["--server"], metavar="HOST:PORT", help="The server, or an invite to it. [default: my local one]"
    ),
    click.Option(["--name"], help="My name on that server. [default: my login name]"),
    click.Option(
        ["--port"], type=click.IntRange(1, 65535), metavar="PORT", help="For my local server, and its links."
    ),
    click.Option(["--ascii"], is_flag=True, help="Letters for suits, and nothing but ASCII."),
    click.Option(["--json"], is_flag=True, help="JSON lines instead of a screen, for scripts."),
]


@dataclass(frozen=True)
class CommonOptions:
    """The options that nearly every command takes: the server, the name and the kind of output."""

    server: str | None
    name: str | None
    json: bool
    settings: Settings  # with these options applied
    named: bool  # whether --name was given
    port: int = 0

    def client(
        self,
        invite: str | None = None,
        any_name: bool = False,
        event: str | None = None,
        ask: bool = False,
        seat: bool = False,
        watching: bool = False,
    ) -> Client:
        """An invite's server comes before the one in the settings, and --server before both."""
        server = self.server or (None if invite else self.settings.server)
        naming = Naming(self.settings.name, event, ask or (watching and not self.json), seat, watching)
        return Client(
            server,
            self.name if self.named else None,
            invite=invite,
            any_name=any_name,
            naming=naming,
            port=self.port,
        )

    def own_client(self) -> Client:
        """For what is done on my local server unless --server is given, whatever my settings name."""
        return Client(self.server, self.name, port=self.port)

    def report(self, line: JsonLine, *sentences: str) -> None:
        """Print the line for a script, or else the sentences."""
        if self.json:
            emit(line)
        else:
            say(*sentences)


def load_settings() -> Settings:
    """Raises BadInput."""
    path = config_folder() / FILE_NAME
    try:
        text, guessed = decode(path.read_bytes())
        if guessed:
            click.echo(f"thieves: {path} was read as {guessed}: save it as UTF-8 to leave no doubt", err=True)
        return parse_settings(text)
    except (FileNotFoundError, NotADirectoryError):
        return Settings()
    except BadInput as error:
        raise BadInput(f"{path}, {error}") from None


class CommonCommand(click.Command):
    """A command that takes the common options after its own, and is given them as `common`."""

    def __init__(self, *arguments: Any, **named: Any) -> None:
        super().__init__(*arguments, **named)
        self.params += _COMMON_OPTIONS

    def invoke(self, ctx: click.Context) -> Any:
        given = {option.name: ctx.params.pop(option.name) for option in _COMMON_OPTIONS}
        ctx.params["common"] = _read_common(**given)
        return super().invoke(ctx)


def _read_common(
    server: str | None, name: str | None, port: int | None, ascii: bool, json: bool
) -> CommonOptions:
    settings = load_settings()
    settings.name = settings.name if name is None else name
    settings.ascii |= ascii
    return CommonOptions(server, settings.name, json, settings, name is not None, port or 0)


def count(text: Any) -> int:
    """A number whose real limit the server knows. As an IntRange, it would show a false one in the help."""
    return click.IntRange(1, 10_000).convert(text, None, None)


winnable_option = click.option(
    "--winnable/--no-winnable",
    default=None,
    help="Wait for a deal that is proven winnable, or take any. [default: winnable, if one is ready in 2s]",
)


def race_options(command: Command, players: str = "Seats, 2 to 16. [default: 2]") -> Command:
    """Passes them to the command as `options`. `players` is the help for that option."""

    @click.option("--game", help="Which game. [default: forty-thieves]")
    @click.option("--players", type=count, metavar="N", help=players)
    @click.option("--limit", type=Time(MINUTE), help="The time limit. [default: 15m]")
    @click.option("--countdown", type=Time(SECOND), help="From all ready to the deal. [default: 3s]")
    @click.option("--deal", metavar="N", help="A numbered deal instead of a secret one.")
    @winnable_option
    @click.option("--take-back", is_flag=True, help="Cards may come back from home.")
    @click.option("--best-of", type=count, metavar="N", help="A match of N games, N odd.")
    @click.option(
        "--watch",
        type=click.Choice(["live", "fair", "after"], case_sensitive=False),
        help="When spectators see the boards.",
    )
    @click.option(
        "--waste", type=click.Choice(["all", "top"], case_sensitive=False), help="How much of it shows."
    )
    @click.option("--bot", "bots", metavar="LEVEL", multiple=True, help="Seat a bot: easy, medium or hard.")
    @click.option("--public", is_flag=True, help="List the race for anyone on the server to watch.")
    @functools.wraps(command)
    def gather(**given: Any) -> None:
        given["prefer_winnable"] = given["winnable"] is None
        chosen = {name: value for name in Options.__struct_fields__ if (value := given.pop(name)) is not None}
        if "deal" in chosen:
            chosen["deal"] = str(parse_deal_number(chosen["deal"]))
        chosen.setdefault("players", max(2, 1 + len(chosen["bots"])))
        command(options=Options(**chosen), **given)

    return gather


def export_options(command: Command) -> Command:
    """Passes them to the command as `kind`, which is None if none is chosen, and `output`."""

    @click.option("--csv", is_flag=True, help="For a spreadsheet.")
    @click.option("--semicolons", is_flag=True, help="CSV for a spreadsheet that writes 2,5 for 2.5.")
    @click.option("--html", is_flag=True, help="As one web page.")
    @click.option("-o", "--output", type=click.Path(allow_dash=True, path_type=Path), help="A file to write.")
    @functools.wraps(command)
    def gather(csv: bool, semicolons: bool, html: bool, **rest: Any) -> None:
        if html and (csv or semicolons):
            raise click.UsageError("choose one of --csv and --html")
        command(kind="html" if html else "semicolons" if semicolons else "csv" if csv else None, **rest)

    return gather


@dataclass(frozen=True)
class Sharing:
    """Whom my local server is to let in."""

    option: str  # the one that was given, if any
    public_url: str
    port: int

    def check_ends_tonight(self, what: str) -> None:
        """`what` is a game that does not, if this is one. It is refused before any tunnel is started."""
        if what and self.option == "--internet":
            raise outlives_its_link(what)

    async def apply(self, client: Client, remark_on_progress: bool = False) -> None:
        if not self.option:
            return
        if not client.is_local:
            raise BadInput(f"{self.option} is for my local server: another one's invites work as they are")
        stop = client.listen(
            lambda it: remark(it.text) if remark_on_progress and isinstance(it, Notice) else None
        )
        await client.share(self.public_url, self.option == "--internet", self.port)
        stop()


def sharing_options(command: Command) -> Command:
    """Passes them to the command as `sharing`. With any of them, --port is the one that others come to."""

    @click.option("--lan", is_flag=True, help="Let in the other machines of my network.")
    @click.option(
        "--internet", is_flag=True, help="Let in friends anywhere, for tonight. It needs cloudflared."
    )
    @click.option(
        "--public-url",
        metavar="URL",
        default="",
        help="Where my own tunnel or a forwarded port lets people in.",
    )
    @functools.wraps(command)
    def gather(common: CommonOptions, lan: bool, internet: bool, public_url: str, **rest: Any) -> None:
        given = [
            it for it, on in (("--lan", lan), ("--internet", internet), ("--public-url", public_url)) if on
        ]
        if len(given) > 1:
            raise BadInput(f"choose one of {' and '.join(given)}")
        if public_url:
            parse_place(public_url)
        sharing = Sharing("".join(given), public_url, common.port)
        if given and not common.server:
            # Only my local server can be shared, so these options mean that one, whatever my settings name.
            common = replace(common, port=0, settings=replace(common.settings, server=None))
        command(common=common, sharing=sharing, **rest)

    return gather
