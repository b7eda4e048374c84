"""The options that several commands take."""

import functools
from collections.abc import Callable
from dataclasses import dataclass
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
from thieves_protocol.text import plain
from thieves_protocol.times import MINUTE, SECOND

from ..client import Client
from ..config.settings import FILE_NAME, Settings, parse_settings
from ..connection.connector import Naming
from ..json_mode.lines import JsonLine, emit
from .printing import remark
from .target import Target

Command = Callable[..., Any]

COMMON_OPTIONS = [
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


@dataclass
class CommonOptions:
    """The options that say which server, under which name, and what kind of output. Raises BadInput."""

    server: str | None
    name: str | None
    port: int | None
    ascii: bool
    json: bool
    # Only commands with `sharing_options` take these. With any, --port is the one that others come to.
    lan: bool = False
    internet: bool = False
    public_url: str = ""

    def __post_init__(self) -> None:
        self.settings = load_settings()
        self.settings.name = self.settings.name if self.name is None else self.name
        self.settings.ascii |= self.ascii
        ways = {"--lan": self.lan, "--internet": self.internet, "--public-url": self.public_url}
        given = [option for option, value in ways.items() if value]
        if len(given) > 1:
            raise BadInput(f"choose one of {' and '.join(given)}")
        if self.public_url:
            parse_place(self.public_url)
        self._sharing = "".join(given)
        self._own_port = 0 if given else self.port or 0
        if given:
            # Only my local server can be shared, so these options mean that one, whatever my settings name.
            self.settings.server = None

    def client(
        self,
        target: Target | None = None,
        any_name: bool = False,
        event: str | None = None,
        ask: bool = False,
        seat: bool = False,
        watching: bool = False,
    ) -> Client:
        """An invite's or a link's server comes before the one in the settings, and --server before both."""
        _, site, invite = target or Target()
        return Client(
            self.server or site or (None if invite else self.settings.server),
            self.name,
            invite=invite,
            any_name=any_name,
            naming=Naming(self.settings.name, event, ask or (watching and not self.json), seat, watching),
            port=self._own_port,
        )

    def own_client(self) -> Client:
        """For what is done on my local server unless --server is given, whatever my settings name."""
        return Client(self.server, self.settings.name, port=self._own_port)

    async def share(self, client: Client, remark_on_progress: bool = False) -> None:
        """Let in whomever the sharing options name, if any is given."""
        if not self._sharing:
            return
        if not client.is_local:
            raise BadInput(f"{self._sharing} is for my local server: another one's invites work as they are")
        stop = client.listen(
            lambda it: remark(it.text) if remark_on_progress and isinstance(it, Notice) else None
        )
        await client.share(self.public_url, self.internet, self.port or 0)
        stop()

    def check_ends_tonight(self, what: str) -> None:
        """`what` is a game that does not, if this is one. It is refused before any tunnel is started."""
        if what and self.internet:
            raise outlives_its_link(what)

    def report(self, line: JsonLine, *sentences: str) -> None:
        """Print the line for a script, or else the sentences. An empty one is left out."""
        self.report_laid_out(line, "\n".join(map(plain, filter(None, sentences))))

    def report_laid_out(self, line: JsonLine, text: str) -> None:
        """`report`, for text whose spacing matters. Anyone's words in it must be plain already."""
        if self.json:
            emit(line)
        elif text:
            click.echo(text)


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


def count(text: Any) -> int:
    """A number whose real limit the server knows. As an IntRange, it would show a false one in the help."""
    return click.IntRange(1, 10_000).convert(text, None, None)


winnable_option = click.option(
    "--winnable/--no-winnable",
    default=None,
    help="Wait for a deal that is proven winnable, or take any. [default: winnable, if one is ready in 2s]",
)
take_back_option = click.option("--take-back", is_flag=True, help="Cards may come back from home.")
waste_option = click.option(
    "--waste", type=click.Choice(["all", "top"], case_sensitive=False), help="How much of it shows."
)


def race_options(command: Command, players: str = "Seats, 2 to 16. [default: 2]") -> Command:
    """Passes them to the command as `options`. `players` is the help for that option."""

    @click.option("--game", help="Which game. [default: forty-thieves]")
    @click.option("--players", type=count, metavar="N", help=players)
    @click.option("--limit", type=Time(MINUTE), help="The time limit. [default: 15m]")
    @click.option("--countdown", type=Time(SECOND), help="From all ready to the deal. [default: 3s]")
    @click.option("--deal", metavar="N", help="A numbered deal instead of a secret one.")
    @winnable_option
    @take_back_option
    @click.option("--best-of", type=count, metavar="N", help="A match of N games, N odd.")
    @click.option(
        "--watch",
        type=click.Choice(["live", "fair", "after"], case_sensitive=False),
        help="When spectators see the boards.",
    )
    @waste_option
    @click.option("--bot", "bots", metavar="LEVEL", multiple=True, help="Seat a bot: easy, medium or hard.")
    @click.option("--public", is_flag=True, help="List the race for anyone on the server to watch.")
    @functools.wraps(command)
    def gather(**given: Any) -> object:
        given["prefer_winnable"] = given["winnable"] is None
        chosen = {name: value for name in Options.__struct_fields__ if (value := given.pop(name)) is not None}
        if "deal" in chosen:
            chosen["deal"] = str(parse_deal_number(chosen["deal"]))
        chosen.setdefault("players", max(2, 1 + len(chosen["bots"])))
        return command(options=Options(**chosen), **given)

    return gather


def export_options(command: Command) -> Command:
    """Passes them to the command as `kind`, which is None if none is chosen, and `output`."""

    @click.option("--csv", is_flag=True, help="For a spreadsheet.")
    @click.option("--semicolons", is_flag=True, help="CSV for a spreadsheet that writes 2,5 for 2.5.")
    @click.option("--html", is_flag=True, help="As one web page.")
    @click.option("-o", "--output", type=click.Path(allow_dash=True, path_type=Path), help="A file to write.")
    @functools.wraps(command)
    def gather(csv: bool, semicolons: bool, html: bool, **rest: Any) -> object:
        if html and (csv or semicolons):
            raise click.UsageError("choose one of --csv and --html")
        kind = "html" if html else "semicolons" if semicolons else "csv" if csv else None
        return command(kind=kind, **rest)

    return gather


def sharing_options(command: Command) -> Command:
    """They reach the command in `common`."""
    lan = click.option("--lan", is_flag=True, help="Let in the other machines of my network.")
    internet = click.option(
        "--internet", is_flag=True, help="Let in friends anywhere, for tonight. It needs cloudflared."
    )
    public_url = click.option(
        "--public-url",
        metavar="URL",
        default="",
        help="Where my own tunnel or a forwarded port lets people in.",
    )
    return lan(internet(public_url(command)))
