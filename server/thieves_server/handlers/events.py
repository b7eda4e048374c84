"""Finding, entering and following events."""

from thieves_protocol.errors import Refusal, RefusalCode
from thieves_protocol.invites import RACE_ID
from thieves_protocol.messages import events as m
from thieves_protocol.messages.base import Ok, Reply
from thieves_protocol.text import quoted

from ..app.node import Node
from ..domain.event import audit_log, entering, views
from ..domain.event.state import Event
from ..service.events.events import EventLog
from ..service.events.followers import Follower, organises
from ..service.session import Session
from ..store.stored import Ticket
from .registry import handles

_LOG_PAGE = 20


async def join_event(node: Node, session: Session, ticket: Ticket, code: bytes) -> Reply:
    """`Join`, with an event's code."""
    log = await node.events.find(ticket.target)
    if ticket.opens == "event-organise":
        await node.events.add_organiser(log, session.player)
        return await follow(node, session, log)
    if await node.events.enter(log, session.player, code):
        await node.director.carry_on(log)
    return await follow(node, session, log, seat=True)


async def follow(
    node: Node, session: Session, log: EventLog, seat: bool = False, boards: bool = False
) -> Reply:
    player = session.player.id
    seat = seat and log.state.entrant_of(player) is not None
    if seat:
        await log.submit(lambda event, _: entering.come(event, player, session.token))
    await node.halls.admit(session, log, seat, boards)
    return Ok()


@handles(m.FollowEvent, "guest", cost=5)
async def follow_event(node: Node, session: Session, request: m.FollowEvent) -> Reply:
    log = await find_event(node, session, request.event, request.code)
    if not (request.code or _is_at(session, log) or _may_watch(node, session, log.state)):
        raise Refusal(RefusalCode.PRIVATE, "that event is private: follow it with one of its invites")
    return await follow(node, session, log, request.seat, request.boards)


@handles(m.Withdraw, "guest", cost=20)
async def withdraw(node: Node, session: Session, request: m.Withdraw) -> Reply:
    log, player = await find_event(node, session, request.event), session.player
    await node.events.act(
        log, player.name, lambda event, by: entering.withdraw(event, player.id, request.withdrawn, by)
    )
    await node.director.carry_on(log)
    return Ok()


@handles(m.GetReport, "guest", cost=20)
async def get_report(node: Node, session: Session, request: m.GetReport) -> Reply:
    log = await find_event(node, session, request.event, request.code)
    game = log.state.game_in_play
    race = await node.races.find(game.dealt.race) if game else None
    event, player = log.state, session.player
    view = views.event_view(event, race.state if race and race.exists else None)
    standings = views.standings_view(event)
    me = views.rows_by_player(event, standings).get(player.id)
    return m.Report(
        views.personal(view, event, me, organises(event, player)), standings, views.round_reports(event)
    )


@handles(m.GetEventLog, "guest", cost=10)
async def get_event_log(node: Node, session: Session, request: m.GetEventLog) -> Reply:
    log = await find_event(node, session, request.event, request.code)
    return m.EventLog(audit_log.log_lines(log.state, max(request.first, 1), _LOG_PAGE, scores=True))


@handles(m.ListEvents, "guest", cost=20)
async def list_events(node: Node, session: Session, request: m.ListEvents) -> Reply:
    player = session.player
    others = await node.events.unfinished(public_only=not (node.config.private or player.role == "organiser"))
    found = {event.id: event for event in [*await node.events.of(player.id), *others]}
    shown = [event for event in found.values() if _may_watch(node, session, event)]
    shown.sort(key=lambda event: (event.finished, -event.plan.date))
    return m.Events([views.listing(event, player.id, organises(event, player)) for event in shown])


async def find_event(node: Node, session: Session, typed: str, code: bytes = b"") -> EventLog:
    """An event whose results the session may read. Its ID cannot be guessed, and so is enough for that.

    A private server's guest, though, is told nothing of any event but their own.
    """
    if code:
        ticket = await node.accounts.look_up(code, session.peer.address)
        if not ticket.opens.startswith("event"):
            raise Refusal(RefusalCode.BAD_INVITE, "that invite opens no event")
        return await node.events.find(ticket.target)
    if not RACE_ID.fullmatch(id := typed.strip().lower()):
        raise Refusal(RefusalCode.UNKNOWN, f"{quoted(typed)} is not an event's ID")
    log, outsider = await node.events.find(id), session.player.role == "guest"
    if not log.exists or (outsider and not (_is_at(session, log) or _may_watch(node, session, log.state))):
        raise Refusal(
            RefusalCode.UNKNOWN, f"this server has no event {id}: check the ID, and give its --server"
        )
    return log


def _is_at(session: Session, log: EventLog) -> bool:
    return isinstance(session.pursuit, Follower) and session.pursuit.hall.id == log.id


def _may_watch(node: Node, session: Session, event: Event) -> bool:
    """Without any of its invites."""
    player = session.player
    listed = player.role != "guest" and (event.plan.options.public or node.config.private)
    return listed or organises(event, player) or event.entrant_of(player.id) is not None
