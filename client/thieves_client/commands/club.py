"""`thieves club`: what the server's organisers do to its members."""

import sys
from collections.abc import Sequence

import click
from msgspec.structs import asdict

from thieves_protocol.messages import club as m
from thieves_protocol.roster import Roster
from thieves_protocol.spreadsheets import spell_csv
from thieves_protocol.text import clean_name, counted, plain
from thieves_protocol.times import SECOND, spell_time

from ..client import Client
from ..screens.words import day, time_of_day
from .devices import let_in
from .group import thieves
from .options import CommonOptions
from .printing import remark
from .rosters import load_roster, roster_options
from .run import ask

_DONE = {
    "add": "added {name}",
    "claim": "used their invite",
    "rename": "renamed {name} to {to}",
    "reset": "reset {name}",
    "let-in": "let in a device of {name}",
    "remove": "removed {name}",
    "replace-invite": "replaced the invite of {name}",
    "kick": "disconnected {name}",
    "ban": "banned {name}",
    "unban": "unbanned {name}",
    "mute": "muted {name}",
    "unmute": "unmuted {name}",
}
_name_argument = click.argument("words", nargs=-1, required=True, metavar="NAME")


@thieves.group()
def club() -> None:
    """Add, rename, let in and remove a club's members. Give the server's organiser invite as --server."""


@club.command()
@click.argument("names", nargs=-1, metavar="[NAME]...")
@click.option("--file", "path", metavar="FILE", help="A roster. Prints CSV for a mail merge.")
@roster_options
@click.option("--semicolons", is_flag=True, help="CSV for a spreadsheet that writes 2,5 for 2.5.")
def add(
    common: CommonOptions,
    names: tuple[str, ...],
    path: str | None,
    columns: tuple[str, ...],
    encoding: str,
    semicolons: bool,
) -> None:
    """List members, and print each one's personal invite. Put quotes round a name with a space in it."""
    if bool(names) == bool(path):
        raise click.UsageError("give either names or --file")
    if names and (columns or encoding or semicolons):
        raise click.UsageError("--column, --encoding and --semicolons go with --file")
    roster = load_roster(path, columns, encoding) if path else None
    wanted = roster.names if roster else list(map(clean_name, names))
    if len(wanted) > m.MOST_MEMBERS:
        raise click.UsageError(f"a club has at most {m.MOST_MEMBERS} members")
    client = _organiser(common)
    answer = ask(client, m.AddMembers(wanted), m.MemberInvites)
    remark(*(line for it in answer.invites for line in it.remarks))
    if spent := [it.name for it in answer.invites if it.spent and it.was == "listed"]:
        who = spent[0] if len(spent) == 1 else f"{len(spent)} of them"
        remark(f"{who} joined earlier: an invite that has been used lets in no new device")
    if not client.welcome.site:
        remark("browsers cannot reach this server, so there are no links: it needs a certificate, or --lan")
    if roster and not common.json:
        _print_for_mail_merge(client, roster, answer.invites, semicolons)
        return
    for index, it in enumerate(answer.invites):
        line = _invite_line("member", client, it) | {"claimed": it.spent}
        if roster:
            line["columns"] = dict(zip(roster.merge_headings, roster.entries[index].others, strict=True))
        cells = it.name, f"thieves join {client.invite(it.code)}", client.link(it.code)
        common.report_laid_out(line, "\t".join(map(plain, filter(None, cells))))


@club.command()
def members(common: CommonOptions) -> None:
    """List the members."""
    found = ask(_organiser(common), m.ListMembers(), m.Members).members
    width = max((len(plain(it.name)) for it in found), default=0)
    for it in found:
        facts = [counted(it.devices, "device") if it.devices else "not signed in yet"]
        facts += [word for word in ("organiser", "banned", "muted") if getattr(it, word)]
        facts += [f"was {name}" for name in it.former_names[-1:]]
        row = f"{plain(it.name):{width}}  added {day(it.added)}  {plain(', '.join(facts))}"
        common.report_laid_out({"type": "member", "claimed": it.devices > 0} | asdict(it), row)
    if not (found or common.json):
        click.echo("The club has no members yet: `thieves club add` lists some.")


@club.command()
@_name_argument
def reset(common: CommonOptions, words: tuple[str, ...]) -> None:
    """Sign out all of a name's devices, and print an invite that gives it, with its history, to a new one."""
    client = _organiser(common)
    (it,) = ask(client, m.ResetName(" ".join(words)), m.MemberInvites).invites
    remark(*it.remarks)
    heading = f"{it.name} is signed out everywhere. This works once, within {spell_time(it.lasts)}:"
    ways_in = client.link(it.code), f"thieves join {client.invite(it.code)}"
    common.report(_invite_line("reset", client, it), heading, *ways_in)


@club.command()
@click.argument("words", nargs=-1, required=True, metavar="CODE")
async def allow(common: CommonOptions, words: tuple[str, ...]) -> None:
    """Let in a member who has lost their name, by the code that they tell me."""
    await let_in(common, _organiser(common), words)


@club.command()
@click.argument("old")
@click.argument("new")
def rename(common: CommonOptions, old: str, new: str) -> None:
    """Change a member's name. Their history and devices stay, and nobody else can take the old name."""
    it = ask(_organiser(common), m.RenameMember(old, new), m.MemberChanged)
    remark(*it.remarks)
    outcome = "That was so already." if it.was == it.name else f"{it.was} is now {it.name}."
    common.report({"type": "renamed", "name": it.name, "was": it.was}, outcome)


@club.command()
@_name_argument
def remove(common: CommonOptions, words: tuple[str, ...]) -> None:
    """Sign a member out, and withdraw them from unfinished events. Their results stay."""
    it = ask(_organiser(common), m.RemoveMember(" ".join(words)), m.MemberChanged)
    outcome = f"{it.name} is removed. `thieves club add` gives the name back, with its history."
    common.report({"type": "removed", "name": it.name}, outcome)


@club.command()
def log(common: CommonOptions) -> None:
    """Print who added, renamed, reset, removed or banned whom."""
    for it in ask(_organiser(common), m.GetClubLog(), m.ClubLog).lines:
        done = _DONE.get(it.action, "{action} {name}").format(action=it.action, name=it.name, to=it.to)
        entry = f"{day(it.date)} {time_of_day(it.date)} {it.by or '(thieves-server)'} {done}"
        common.report({"type": "log"} | asdict(it) | {"by": it.by or None}, entry)


def _organiser(common: CommonOptions) -> Client:
    if not (common.server or common.settings.server):
        raise click.UsageError(
            "give the server's organiser invite as --server: `thieves-server invites` shows it"
        )
    return common.client(event="")


def _invite_line(kind: str, client: Client, it: m.MemberInvite) -> dict[str, object]:
    invite, link = client.invite(it.code), client.link(it.code) or None
    return {"type": kind, "name": it.name, "invite": invite, "link": link, "seconds": it.lasts // SECOND}


def _print_for_mail_merge(
    client: Client, roster: Roster, invites: Sequence[m.MemberInvite], semicolons: bool
) -> None:
    rows = [
        (plain(it.name), plain(client.invite(it.code)), plain(client.link(it.code)), *entry.others)
        for it, entry in zip(invites, roster.entries, strict=True)
    ]
    sys.stdout.buffer.write(
        spell_csv([("Name", "Invite", "Link", *roster.merge_headings), *rows], semicolons)
    )
