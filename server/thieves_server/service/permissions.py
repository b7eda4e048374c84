"""Who may do what. Every request passes `check_request`, and services ask here about their races and events.

What follows from a seat, such as being a race's opener, is a rule of the game and lives in the domain.
All the checks raise Refusal.
"""

from collections.abc import Set
from typing import Literal

from thieves_protocol.errors import Refusal, RefusalCode
from thieves_protocol.messages import evenings, events, exploring, exports, lessons, lobby, race, tables
from thieves_protocol.messages.base import Request
from thieves_protocol.messages.session import LookIn, Peek, Ping, Qr, Role, SignIn

from ..domain.event.facts import Plan
from ..domain.event.state import Event
from ..domain.race.policy import is_public
from ..domain.race.state import Race
from ..domain.window.attempts import Attempt
from ..domain.window.state import Window
from ..domain.window.views import may_see_scores
from .session import Player, Session

# A connection is a stranger until its `hello`, greeted until it signs in, and then has its player's role.
Level = Literal["stranger", "greeted"] | Role

_LEVELS: tuple[Level, ...] = ("stranger", "greeted", "guest", "watcher", "player", "organiser")
RANKS = {level: rank for rank, level in enumerate(_LEVELS)}

# All that an onlooker may send, as far as their role allows. None of these stores anything of theirs.
_NEED_NO_NAME = {
    *(Ping, Peek, LookIn, SignIn, Qr, race.Watch, race.Focus, race.Leave),
    *(lobby.ListGames, lobby.ListRaces, lobby.FollowLists, lobby.GetLeaderboard, lobby.GetProfile),
    *(lobby.GetReplay, lobby.Trace, lobby.Review, lessons.TryLesson, exploring.Explore, exploring.Compare),
    *(events.ListEvents, events.FollowEvent, events.GetReport, events.GetEventLog),
    *(tables.GetTables, tables.ShowTable, evenings.ListSeasons, evenings.GetSeason, exports.Export),
}


def check_request(session: Session, request: Request, needs: Level) -> None:
    if session.signed_in:
        if not (session.player.name or type(request) in _NEED_NO_NAME):
            raise Refusal(RefusalCode.SIGN_IN, "that needs a name, and you are watching without one")
        # A rematch is part of the game that a personal server's owner has shared.
        if not (session.player.visiting and type(request) is race.Rematch):
            check_role(session.player, needs)
    elif RANKS[needs] > RANKS["greeted" if session.greeted else "stranger"]:
        raise Refusal(RefusalCode.SIGN_IN, f"send `{'sign_in' if session.greeted else 'hello'}` first")


def check_role(player: Player, needs: Level) -> None:
    if RANKS[player.role] >= RANKS[needs]:
        return
    if needs == "organiser":
        reason = "only the holder of this server's organiser invite can do that"
    elif player.visiting:
        reason = "this is someone's own server, and your invite lets you into their game alone"
    else:
        limit = "to watch" if player.role == "watcher" else "into one event or race"
        reason = f"your invite only lets you {limit}: ask for the server's player invite"
    raise Refusal(RefusalCode.NOT_ALLOWED, reason)


def check_may_browse(player: Player) -> None:
    """For other people's races and profiles, which a private server's guest does not see."""
    check_role(player, "watcher")


def check_may_use_race_invite(player: Player, seat: bool, admits_guests: bool) -> None:
    if not (admits_guests or player.visiting):
        check_role(player, "player" if seat else "watcher")


def check_may_watch_uninvited(player: Player, race: Race) -> None:
    if not is_public(race.setup) and race.seat_of(player.id) is None:
        raise Refusal(RefusalCode.PRIVATE, "that race is private: watch it with its watch invite")


def check_may_spectate(player: Player, race: Race) -> None:
    if race.still_has(player.id):
        raise Refusal(RefusalCode.OWN_RACE, "you cannot watch a race that you are still in", race=race.id)


def check_may_replay(player: Player, id: str, took_part: bool, event: Event | None) -> None:
    """Whoever has a race's or a window's ID, which cannot be guessed, may. A guest sees only their own."""
    if not (took_part or id in player.guest_of or (event and may_read_event(player, event))):
        check_may_browse(player)


def check_may_see_attempts(window: Window, mine: Attempt | None) -> None:
    """This binds spectators and organisers too."""
    if window.plan.rated and not window.finished:
        raise Refusal(RefusalCode.PRIVATE, "a rated duel's games are hidden until it is over")
    if not may_see_scores(window, mine):
        raise Refusal(RefusalCode.PRIVATE, "others' games on this deal are hidden until your own has ended")


def organises(player: Player, event: Event) -> bool:
    return player.id in event.organisers or player.role == "organiser"


def check_organises(player: Player, event: Event) -> None:
    if not organises(player, event):
        reason = f"only this event's organiser can do that, and you are here as {player.name}"
        raise Refusal(RefusalCode.NOT_ALLOWED, reason)


def sees_all_events(player: Player, private_server: bool) -> bool:
    return player.role == "organiser" or (private_server and player.role != "guest")


def may_follow_uninvited(player: Player, event: Event, private_server: bool) -> bool:
    listed = sees_all_events(player, private_server) or (event.plan.options.public and player.role != "guest")
    listed = listed or (player.member and (event.plan.members or bool(event.plan.season)))
    listed = listed and not event.plan.rehearsal
    return listed or organises(player, event) or event.entrant_of(player.id) is not None


def may_enter_uninvited(player: Player, event: Event, private_server: bool) -> bool:
    """A member's own invite is good for all the club's events, and an entrant needs none to check in."""
    if mine := event.entrant_of(player.id):
        return mine.attendance == "expected" and not event.finished
    open_to_me = (
        organises(player, event) if event.plan.rehearsal else is_open_to_members(event, private_server)
    )
    return player.member and open_to_me and not event.finished


def is_open_to_members(event: Event, private_server: bool) -> bool:
    return (private_server or event.plan.members) and not event.plan.rehearsal


def is_the_clubs(event: Event, private_server: bool, organisers: Set[str]) -> bool:
    """Whether members are told of it unasked. Anyone may open an event to them, and so spam them."""
    made_by_the_club = bool(event.plan.season) or not organisers.isdisjoint(event.organisers)
    return made_by_the_club and is_open_to_members(event, private_server)


def is_on_calendar_of(player: Player, event: Event, private_server: bool, organisers: Set[str]) -> bool:
    belongs = player.member or sees_all_events(player, private_server)
    own = player.id in event.organisers or event.entrant_of(player.id) is not None
    return own or (belongs and is_the_clubs(event, private_server, organisers))


def check_may_enter(player: Player, event: Event, code: bytes) -> None:
    """An organiser can still let an outsider into a members' event, with a personal invite."""
    outsider = not (player.member or event.entrant_of(player.id))
    if event.plan.members and outsider and code == event.plan.join:
        raise Refusal(RefusalCode.NOT_ALLOWED, "this event is for the club's members: ask its organiser")


def check_may_plan(player: Player, old: Plan | None, new: Plan) -> None:
    """Seasons and ratings are the whole server's, so an event's own organiser may not touch them."""
    if (new.season, new.rated) != ((old.season, old.rated) if old else ("", False)):
        check_role(player, "organiser")


def may_read_event(player: Player, event: Event) -> bool:
    """An event's ID cannot be guessed, so it is enough for reading the results, except to a guest."""
    takes_part = organises(player, event) or event.entrant_of(player.id) is not None
    # The name under which a moved seat was played is no more welcome than the seat's owner.
    barred = any(it.barred and player.id in it.stand_ins for it in event.entrants)
    # An onlooker cannot be banned, so their welcome lasts only as long as their invite.
    invited = event.id in player.guest_of and bool(player.name or event.has_code(player.invite))
    return player.role != "guest" or takes_part or (invited and not barred)


def check_may_follow(player: Player, event: Event, code: bytes, private_server: bool) -> None:
    """`code` is the invite in hand, if any. One that has been replaced counts for nothing."""
    if not (may_follow_uninvited(player, event, private_server) or event.opens_to(player.id, code)):
        if code:
            raise Refusal(
                RefusalCode.BAD_INVITE, "that invite has been replaced: ask the organiser for the new one"
            )
        raise Refusal(RefusalCode.PRIVATE, "that event is private: follow it with one of its invites")
