"""A club's members. Every request here is for the holder of the server's organiser invite."""

from .base import Part, Reply, Request

MOST_MEMBERS = 500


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


class GetClubLog(Request, tag="get_club_log"):
    """Answered by ClubLog."""


class ClubLogLine(Part, frozen=True, kw_only=True):
    """One thing that was done to one name."""

    date: int  # Unix seconds
    by: str  # their name then; empty for a `thieves-server` command
    action: str  # `add`, `claim`, `rename`, `reset`, `remove`, `replace-invite`, or one of Moderate's
    name: str
    to: str = ""  # the new name, after `rename`


class ClubLog(Reply, tag="club_log"):
    """All that the server keeps of the club's log."""

    lines: list[ClubLogLine]  # oldest first
