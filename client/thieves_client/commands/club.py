"""`thieves club`: what the server's organisers do to its members."""

import sys
from collections.abc import Sequence

import click
import msgspec

from thieves_protocol.messages import club as m
from thieves_protocol.text import clean_name, counted, name_key, plain, quoted
from thieves_protocol.times import SECOND, spell_time

from ..client import Client
from ..files.export import spell_csv
from ..files.roster import Roster
from ..json_mode.output import emit
from ..screens.words import day, time_of_day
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
    """Add, rename, reset and remove a club's members. Give the server's organiser invite as --server."""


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
    for name, it in zip(wanted, answer.invites, strict=True):
        _remark_on(it, name)
    if spent := [it.name for it in answer.invites if it.spent and it.was == "listed"]:
        who = spent[0] if len(spent) == 1 else f"{len(spent)} of them"
        remark(f"{who} joined earlier: an invite that has been used lets in no new device")
    if not client.welcome.site:
        remark("browsers cannot reach this server, so there are no links: it needs a certificate, or --lan")
    if common.json:
        for index, it in enumerate(answer.invites):
            others = {"columns": _columns(roster, index)} if roster else {}
            emit(_invite_line("member", client, it) | {"claimed": it.spent} | others)
    elif roster:
        _print_for_mail_merge(client, roster, answer.invites, semicolons)
    else:
        for it in answer.invites:
            cells = it.name, f"thieves join {client.invite(it.code)}", client.link(it.code)
            click.echo("\t".join(map(plain, filter(None, cells))))


@club.command()
def members(common: CommonOptions) -> None:
    """List the members."""
    found = ask(_organiser(common), m.ListMembers(), m.Members).members
    if common.json:
        for it in found:
            emit({"type": "member", "claimed": it.devices > 0} | msgspec.structs.asdict(it))
        return
    width = max((len(plain(it.name)) for it in found), default=0)
    for it in found:
        facts = [counted(it.devices, "device") if it.devices else "not signed in yet"]
        facts += [word for word in ("organiser", "banned", "muted") if getattr(it, word)]
        facts += [f"was {name}" for name in it.former_names[-1:]]
        click.echo(f"{plain(it.name):{width}}  added {day(it.added)}  {plain(', '.join(facts))}")
    if not found:
        click.echo("The club has no members yet: `thieves club add` lists some.")


@club.command()
@_name_argument
def reset(common: CommonOptions, words: tuple[str, ...]) -> None:
    """Sign out all of a name's devices, and print an invite that gives it, with its history, to a new one."""
    client = _organiser(common)
    (it,) = ask(client, m.ResetName(" ".join(words)), m.MemberInvites).invites
    _remark_on(it, it.name)
    heading = f"{it.name} is signed out everywhere. This works once, within {spell_time(it.lasts)}:"
    ways_in = client.link(it.code), f"thieves join {client.invite(it.code)}"
    common.report(_invite_line("reset", client, it), heading, *ways_in)


@club.command()
@click.argument("old")
@click.argument("new")
def rename(common: CommonOptions, old: str, new: str) -> None:
    """Change a member's name. Their history and devices stay, and nobody else can take the old name."""
    it = ask(_organiser(common), m.RenameMember(old, new), m.MemberChanged)
    _remark_on_lookalike(it.name, it.like)
    _remark_on_guests(it.name, it.displaced)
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
        common.report({"type": "log"} | msgspec.structs.asdict(it) | {"by": it.by or None}, entry)


def _organiser(common: CommonOptions) -> Client:
    if not (common.server or common.settings.server):
        raise click.UsageError(
            "give the server's organiser invite as --server: `thieves-server invites` shows it"
        )
    return common.client(event="")


def _invite_line(kind: str, client: Client, it: m.MemberInvite) -> dict[str, object]:
    invite, link = client.invite(it.code), client.link(it.code) or None
    return {"type": kind, "name": it.name, "invite": invite, "link": link, "seconds": it.lasts // SECOND}


def _columns(roster: Roster, index: int) -> dict[str, str]:
    return dict(zip(_headings(roster), roster.entries[index].others, strict=True))


def _headings(roster: Roster) -> list[str]:
    """A mail merge finds a column by its heading, so each has one of its own."""
    taken, headings = {"name", "invite", "link"}, []
    for heading in roster.headings:
        free, number = heading or "Column", 1
        while name_key(free) in taken:
            number += 1
            free = f"{heading or 'Column'} {number}"
        taken.add(name_key(free))
        headings.append(free)
    return headings


def _print_for_mail_merge(
    client: Client, roster: Roster, invites: Sequence[m.MemberInvite], semicolons: bool
) -> None:
    rows = [
        (plain(it.name), plain(client.invite(it.code)), plain(client.link(it.code)), *entry.others)
        for it, entry in zip(invites, roster.entries, strict=True)
    ]
    sys.stdout.buffer.write(spell_csv([("Name", "Invite", "Link", *_headings(roster)), *rows], semicolons))


def _remark_on(it: m.MemberInvite, typed: str) -> None:
    if name_key(typed) != name_key(it.name):
        remark(f"{quoted(typed)} is a former name of {it.name}: anyone else needs another name")
    if it.was == "player" and it.spent:
        advice = "if that is someone else, rename them"
        remark(f"{it.name} plays here already, and is now a member on the devices that they have: {advice}")
    _remark_on_guests(it.name, it.displaced)
    if it.was == "removed":
        remark(f"{it.name} was removed earlier: the invite gives back that name's history")
    if it.banned:
        remark(f"{it.name} is banned, so the invite works only after `thieves admin unban`")
    if it.was != "listed":
        _remark_on_lookalike(it.name, it.like)


def _remark_on_lookalike(name: str, like: str) -> None:
    if like:
        remark(f"{name} and {like} are two members: if they are one person, remove one")


def _remark_on_guests(name: str, displaced: Sequence[str]) -> None:
    for guest in displaced:
        remark(f"a guest went by the name of {name}, and is now {guest}, and no member")
