"""One name on several devices: `web`, `link-device`, `devices`, `rename` and `move-identity`."""

import asyncio
import contextlib
import webbrowser

import click
from msgspec.structs import asdict

from thieves_protocol.errors import BadInput, ThievesError
from thieves_protocol.messages.club import MemberChanged
from thieves_protocol.messages.devices import (
    Asked,
    Asker,
    Devices,
    LetIn,
    LinkDevice,
    ListDevices,
    Rename,
    SignOutDevice,
)
from thieves_protocol.messages.session import Code, MoveIdentity
from thieves_protocol.text import plain
from thieves_protocol.times import spell_time

from ..client import Client
from ..json_mode.lines import emit
from ..screens.letting_in import how_to_get_in, let_in_words
from ..screens.words import day, moment, port_advice
from .group import thieves
from .options import CommonOptions, sharing_options
from .printing import say
from .run import ask, fetch


@thieves.command()
def web(common: CommonOptions) -> None:
    """Open Thieves in a browser, signed in under my name. My local server runs until I stop this."""

    async def work(client: Client) -> None:
        link = client.link((await client.ask(LinkDevice(), Code)).code)
        if not link:
            raise ThievesError(
                "browsers cannot reach this server: it needs a domain with a certificate, or --lan"
            )
        common.report({"type": "web", "link": link}, link)
        if not common.json:
            # A browser for the terminal does not return until it is closed.
            opened = await asyncio.to_thread(webbrowser.open, link)
            say(f"{'It is opening in your browser' if opened else 'Open it in a browser'}. It works once.")
            if client.is_local:
                say(f"After that, bookmark {client.welcome.site}. Serving it until you press Ctrl-C.")
        if client.is_local:
            await client.until(lambda _: False)

    with contextlib.suppress(KeyboardInterrupt):
        fetch(common.client(), work)


@thieves.command("link-device")
@click.option("--keep", is_flag=True, help="A sign-in link that works until it is signed out, not just once.")
@sharing_options
async def link_device(common: CommonOptions, keep: bool) -> None:
    """Print a link that signs another device in under my name. This one stays signed in."""
    async with common.client() as client:
        await common.share(client, True)
        code = await client.ask(LinkDevice(keep), Code)
    invite, link = client.invite(code.code), client.link(code.code)
    if common.json:
        emit({"type": "device_link", "invite": invite, "link": link or None, "seconds": code.lasts // 1000})
        return
    works = f"once, within {spell_time(code.lasts)}" if code.lasts else "until you sign it out"
    say(f"Use this on the other device. It works {works}, and whoever uses it is {client.name}.")
    say(link, f"thieves join {invite}")
    if client.public_port:
        click.echo(port_advice(client.public_port))
    elif client.is_local and client.welcome.address.trust == "plain":
        click.echo("It works on this machine only. For other devices, add --lan or --internet.")


@thieves.command()
@click.argument("words", nargs=-1, metavar="[sign-out ID | allow CODE]")
async def devices(common: CommonOptions, words: tuple[str, ...]) -> None:
    """List my name's devices and sign-in links, sign one out with all that it let in, or let one in."""
    if len(words) > 1 and words[0] == "allow":
        await let_in(common, common.client(), words[1:])
        return
    if words and (len(words) != 2 or words[0] != "sign-out"):
        raise click.UsageError(
            "give nothing to list the devices, sign-out and a device's ID, or allow and a code"
        )
    async with common.client() as client:
        found = (await client.ask(ListDevices(), Devices)).devices
        if words:
            named = next((it for it in found if it.device == words[1].strip().lower()), None)
            if named is None:
                raise BadInput("no device of yours has that ID: `thieves devices` lists them")
            await client.send(SignOutDevice(named.device))
            found = [named, *(it for it in found if it.device in named.takes)]
    for it in found:
        label = plain("Sign-in link" if it.link else it.label or "Unnamed device") + " (this one)" * it.this
        if words:
            common.report({"type": "signed_out"} | asdict(it), f"Signed out: {label}")
        else:
            row = f"{plain(it.device)}  {day(it.added) if it.added else '':10}  {label}"
            row += f", last signed in {moment(it.used)}" if it.used and not it.this else ""
            common.report_laid_out({"type": "device"} | asdict(it), row)


@thieves.command()
@click.argument("words", nargs=-1, required=True, metavar="NAME")
def rename(common: CommonOptions, words: tuple[str, ...]) -> None:
    """Change my name on a server. My devices, ratings and history stay mine."""
    changed = ask(common.client(), Rename(" ".join(words)), MemberChanged)
    # Signing in under the old name files this machine's secret under the new one.
    fetch(common.client(), lambda client: client.until(lambda _: True))
    common.report(
        {"type": "renamed", "name": changed.name, "was": changed.was}, f"You are now {changed.name}."
    )


@thieves.command("move-identity")
def move_identity(common: CommonOptions) -> None:
    """Print a one-use code that moves my name on a server to another machine."""
    client = common.client()
    if client.is_local:
        raise BadInput("an identity moves between machines that reach the same server: give its --server")
    code = ask(client, MoveIdentity(), Code)
    invite = client.invite(code.code)
    within = f" within {spell_time(code.lasts)}" if code.lasts else ""
    common.report(
        {"type": "identity", "join": invite, "seconds": code.lasts // 1000},
        f"On the other machine, run this{within}. It works once, and whoever runs it becomes you.",
        f"thieves join {invite}",
    )


async def ask_in(common: CommonOptions, client: Client) -> None:
    """Returns once I am signed in."""

    def show(asked: Asked) -> None:
        common.report(
            {"type": "asked", "name": client.name, "code": asked.digits, "seconds": asked.lasts // 1000},
            *how_to_get_in(client.name or "", asked),
        )

    await client.ask_in(show)
    await client.close()
    common.report({"type": "welcome", "name": client.welcome.name, "role": client.welcome.role})


async def let_in(common: CommonOptions, client: Client, words: tuple[str, ...]) -> None:
    async with client:
        asker = await client.ask(LetIn("".join(words)), Asker)
    common.report({"type": "allowed", "name": asker.name, "device": asker.device}, let_in_words(asker))
