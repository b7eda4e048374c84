"""Making an event, and everything that only its organisers may do."""

import itertools
import secrets
import time
from functools import partial

from thieves_protocol.errors import BadInput, Refusal, RefusalCode
from thieves_protocol.invites import make_id
from thieves_protocol.messages import events as m
from thieves_protocol.messages.base import Ok, Reply
from thieves_protocol.text import MAX_NAME, clean_name, name_key, quoted
from thieves_protocol.times import MINUTE

from ..app.node import Node
from ..domain.event import deals, entering, organising
from ..domain.event import facts as f
from ..domain.event.state import Event
from ..domain.race.options import check_level
from ..service.accounts import access
from ..service.accounts.accounts import check_name
from ..service.events.events import EventLog
from ..service.events.followers import organises
from ..service.matchmaking.matchmaker import IDLE_LIMIT
from ..service.session import Session
from ..store import stored
from .events import find_event, follow
from .registry import handles

ABSENT_AFTER = 2 * MINUTE


@handles(m.OpenEvent, "player", cost=20)
async def open_event(node: Node, session: Session, request: m.OpenEvent) -> Reply:
    player = session.player
    name = clean_name(request.name, "title", m.MAX_EVENT_NAME)
    options = organising.check_terms(request.format, request.rounds, request.break_time, request.options)
    log = await node.events.find(
        make_id(f"event {player.id}".encode() + (request.key or secrets.token_bytes(16)))
    )
    if not log.exists:
        plan = f.Plan(
            id=log.id,
            name=name,
            format=request.format,
            options=options,
            date=int(time.time()),
            organiser=player.id,
            join=access.new_code(),
            watch=access.new_code(),
            organise=access.new_code(),
            rounds=request.rounds,
            break_time=request.break_time,
            absent_limit=ABSENT_AFTER,
            idle_limit=IDLE_LIMIT,
        )
        await node.events.create(log, plan)
        if options.winnable:
            node.pool.fill(options.game, at_least=1)
    await log.submit(lambda event, _: entering.first_bots(event))
    return await follow(node, session, log)


@handles(m.Organise, "guest", cost=5)
async def organise(node: Node, session: Session, request: m.Organise) -> Reply:
    log, name = await _own_event(node, session, request.event), session.player.name
    if request.action == "start":
        await node.director.start_round(log, request.round, f.Stamp(name, int(time.time())))
        if log.state.plan.format == "swiss":
            node.tasks.start(node.director.warm_up())
    else:
        if request.action == "no-show":
            await _check_no_show(node, log.state, request.name)
        elif request.action == "announce":
            await _check_may_speak(node, session)
        await node.events.act(log, name, lambda event, by: organising.act(event, request, by))
    await node.director.carry_on(log)
    return Ok()


@handles(m.AddEntrants, "guest", cost=20)
async def add_entrants(node: Node, session: Session, request: m.AddEntrants) -> Reply:
    log, organiser = await _own_event(node, session, request.event), session.player.name
    if not 1 <= len(request.names) <= m.MOST_ENTRANTS:
        raise BadInput(f"a roster has 1 to {m.MOST_ENTRANTS} names")
    names: dict[str, str] = {}
    for name in map(check_name, request.names):
        if name_key(name) in names:
            raise BadInput(f"{quoted(name)} is on the roster twice")
        names[name_key(name)] = name
    passes = await node.events.add(log, organiser, list(names.values()), request.check_in)
    for name in names.values() if request.check_in else ():
        await node.events.act(log, organiser, partial(_check_in, name))
    return m.Passes(passes)


@handles(m.AddBots, "guest", cost=20)
async def add_bots(node: Node, session: Session, request: m.AddBots) -> Reply:
    log, level = await _own_event(node, session, request.event), check_level(request.level)
    await node.events.act(
        log, session.player.name, lambda event, by: entering.add_bots(event, level, request.fill, by)
    )
    return Ok()


@handles(m.MoveSeat, "guest", cost=20)
async def move_seat(node: Node, session: Session, request: m.MoveSeat) -> Reply:
    log = await _own_event(node, session, request.event)
    sign_in_as = await _free_name(node, entering.named(log.state, request.name).name)
    return m.Passes([await node.events.move_seat(log, session.player.name, request.name, sign_in_as)])


async def _own_event(node: Node, session: Session, typed: str) -> EventLog:
    log = await find_event(node, session, typed)
    if not organises(log.state, session.player):
        raise Refusal(
            RefusalCode.NOT_ALLOWED,
            f"only this event's organiser can do that, and you are here as {session.player.name}",
        )
    return log


def _check_in(name: str, event: Event, by: f.Stamp) -> f.CheckedIn | None:
    return entering.check_in(event, entering.named(event, name), by)


async def _check_no_show(node: Node, event: Event, name: str) -> None:
    if (game := event.game_in_play) and (race := await node.races.find(game.dealt.race)).exists:
        deals.check_no_show(game, race.state, entering.named(event, name))


async def _check_may_speak(node: Node, session: Session) -> None:
    if await access.is_muted(node.store, session.player.id):
        raise Refusal(RefusalCode.MUTED, "this server's organiser has muted you")
    if not node.chatter.take(session.player.id):
        raise Refusal(RefusalCode.CHATTY, "you are announcing too fast: wait a moment")


async def _free_name(node: Node, name: str) -> str:
    """The name's secret is on the old laptop, and an event's organiser may not give a name away.

    So the new laptop signs in under another, and plays on under the entrant's.
    """
    free = name
    for number in itertools.count(2):
        if await node.store.get([stored.account(stored.player_id(free))]) == [None]:
            break
        free = f"{name[: MAX_NAME - len(str(number)) - 1].rstrip()} {number}"
    return free
