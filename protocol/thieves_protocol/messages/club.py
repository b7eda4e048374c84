"""A club's members. Every request here is for the holder of the server's organiser invite."""

from .base import Part, Reply, Request

MOST_MEMBERS = 500
MAX_CLUB_NAME = 60
MAX_ROSTER_BYTES = 1024 * 1024


class GetClub(Request, tag="get_club"):
    """Answered by Club."""


class NameClub(Request, tag="name_club"):
    """Gives the club the name by which it welcomes people. Answered by Club."""

    name: str


class Club(Reply, tag="club"):
    """How far the club has been set up."""

    name: str = ""
    members: int = 0
    kept_link: bool = False  # whether I have a sign-in link
    planned: bool = False  # whether it has an event that is no rehearsal
    rehearsed: bool = False  # whether a round of a rehearsal has been played
    under_way: bool = False  # whether a round of any other event has


class RosterPiece(Request, tag="roster_piece"):
    """A part of a roster's file. This connection keeps it in memory until ReadRoster."""

    offset: int  # 0 begins anew; any other must follow the last piece, or is refused as `stale`
    data: bytes


class ReadRoster(Request, tag="read_roster"):
    """Reads the pieces and forgets them. Nobody is added. Answered by RosterRead."""

    size: int  # of the whole file; refused as `stale` if this connection does not have it all
    columns: list[str] = []  # the headings, or the numbers from 1, of the parts of a name
    encoding: str = ""  # empty to have it worked out


class RosterRead(Reply, tag="roster_read"):
    """What a roster holds. In its sentences, `{column}` and `{encoding}` stand for those two choices."""

    names: list[str] = []
    headings: list[str] = []  # of the other columns, for a mail merge
    others: list[list[str]] = []  # for each name, its cells under those
    remarks: list[str] = []  # what was guessed or left out, and what adding the names would do
    problem: str = ""  # why there are no names
    columns: list[str] = []  # all the headings, to choose from


class AddMembers(Request, tag="add_members"):
    """Lists these names, all or none. A name that is listed already stays so. Answered by MemberInvites."""

    names: list[str]


class MemberInvite(Part, frozen=True, kw_only=True):
    """A personal invite. Peek calls it an `identity`. It lets in one new device, and that name's own."""

    name: str  # as the server spells it now
    code: bytes  # 8 raw bytes
    lasts: int = 0  # milliseconds; 0 if it does not expire
    spent: bool = False  # whether it lets in no new device, because the name is someone's already
    # What the name was before: `listed`, `removed`, a `player` who was not listed, or empty if it is new.
    was: str = ""
    like: str = ""  # another member, whose name could be taken for this one
    banned: bool = False
    displaced: tuple[str, ...] = ()  # the new names of the guests who had this name, or one like it
    remarks: tuple[str, ...] = ()  # the last four fields, for people


class MemberInvites(Reply, tag="member_invites"):
    """An invite for each name in the request, in its order."""

    invites: list[MemberInvite]


class ListMembers(Request, tag="list_members"):
    """Answered by Members."""


class Member(Part, frozen=True, kw_only=True):
    """One member of the club."""

    name: str
    added: int = 0  # Unix seconds
    devices: int = 0  # how many are signed in; 0 until their invite is used
    organiser: bool = False
    banned: bool = False
    muted: bool = False
    former_names: tuple[str, ...] = ()  # oldest first


class Members(Reply, tag="members"):
    """The club's members."""

    members: list[Member]  # in order of name


class ResetName(Request, tag="reset_name"):
    """Signs out all of a name's devices and links. Answered by MemberInvites, with one for a new device."""

    name: str

    repeatable = False


class RenameMember(Request, tag="rename_member"):
    """Their history and devices stay, and the old name stays theirs too. Answered by MemberChanged."""

    name: str
    to: str


class RemoveMember(Request, tag="remove_member"):
    """Signs them out and withdraws them from unfinished events. Answered by MemberChanged."""

    name: str

    repeatable = False


class MemberChanged(Reply, tag="member_changed"):
    """Who was renamed or removed."""

    name: str  # as the server spells it now
    was: str = ""  # their name before a rename
    like: str = ""  # after a rename: another member, whose name could be taken for the new one
    displaced: tuple[str, ...] = ()  # after a rename: as in MemberInvite
    remarks: tuple[str, ...] = ()  # those two, for people


class GetClubLog(Request, tag="get_club_log"):
    """Answered by ClubLog."""


class ClubLogLine(Part, frozen=True, kw_only=True):
    """One thing that was done to one name."""

    date: int  # Unix seconds
    by: str  # their name then; empty for a `thieves-server` command
    action: (
        str  # `add`, `claim`, `rename`, `reset`, `let-in`, `remove`, `replace-invite`, or one of Moderate's
    )
    name: str
    to: str = ""  # the new name, after `rename`


class ClubLog(Reply, tag="club_log"):
    """All that the server keeps of the club's log."""

    lines: list[ClubLogLine]  # oldest first
