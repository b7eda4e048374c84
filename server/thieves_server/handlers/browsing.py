"""Looking around a server: games, races, ratings, profiles and replays."""

import asyncio

from thieves_protocol.errors import Refusal, RefusalCode
from thieves_protocol.messages import lobby as m
from thieves_protocol.messages.base import Reply
from thieves_protocol.text import clean_name, quoted

from ..app.node import Node
from ..domain.careers import Career
from ..domain.race import replays, views
from ..rules.games import GAMES, find_game
from ..service.races.races import read_facts
from ..service.session import Session
from ..solver.bots import LEVELS
from ..store import stored
from ..store.stored import Account
from .racing import find_race
from .registry import check_standing, handles

_LEADERBOARD_LENGTH = 100
_HISTORY_PAGE = 50
_MOST_SKIPPED = 1_000_000


@handles(m.ListGames, "guest")
async def list_games(node: Node, session: Session, request: m.ListGames) -> Reply:
    return m.Games([views.game_info(game) for game in GAMES.values()], list(LEVELS))


@handles(m.ListRaces, "guest", cost=10)
async def list_races(node: Node, session: Session, request: m.ListRaces) -> Reply:
    if request.mine:
        return m.Races(await node.listings.of(session.player.id))
    check_standing(session, "watcher")
    return m.Races(await node.listings.public())


@handles(m.GetLeaderboard, "watcher", cost=5)
async def get_leaderboard(node: Node, session: Session, request: m.GetLeaderboard) -> Reply:
    game = find_game(request.game).name
    found = await node.store.scan(stored.leaderboard(game), _LEADERBOARD_LENGTH)
    return m.Leaderboard(game, [stored.decode(value, m.Rating) for _, value in found])


@handles(m.GetProfile, "guest", cost=5)
async def get_profile(node: Node, session: Session, request: m.GetProfile) -> Reply:
    player = stored.player_id(clean_name(request.name)) if request.name else session.player.id
    mine = player == session.player.id
    if not mine:
        check_standing(session, "watcher")
    account = await stored.fetch(node.store, stored.account(player), Account)
    if account is None:
        raise Refusal(RefusalCode.UNKNOWN, f"nobody on this server is called {quoted(request.name)}")
    career = await stored.fetch(node.store, stored.career(player), Career) or Career()
    skip = min(max(request.skip, 0), _MOST_SKIPPED)
    history = await node.store.scan(stored.history(player, public_only=not mine), _HISTORY_PAGE, skip)
    return m.Profile(
        account.name,
        [skill.shown(account.name, game) for game, skill in career.skills.items()],
        list(career.tallies),
        # Whom someone races in private is their own business, unless it is the asker.
        [record for record in career.rivals if mine or record.rival == session.player.name],
        [stored.decode(value, m.PastRace) for _, value in history],
    )


@handles(m.GetReplay, "guest", slow=True, cost=20)
async def get_replay(node: Node, session: Session, request: m.GetReplay) -> Reply:
    """A race's ID cannot be guessed, so whoever has it may see the replay."""
    log = await find_race(node, request.race)
    race = log.state if log.exists else None
    # A node may still hold a race whose replay has just expired, so only the store can tell.
    facts = await read_facts(node.store, log.id) if race and race.closed else []
    if (race is None or (race.closed and not facts)) and (await node.store.get([stored.outcome(log.id)]))[0]:
        raise Refusal(RefusalCode.EXPIRED, "this server no longer keeps that race's replay")
    race = race or log.state
    # An event's guest gets its races' IDs with its results, and may check every one.
    if race.seat_of(session.player.id) is None and not race.setup.event:
        check_standing(session, "watcher")
    return m.Replay(await asyncio.to_thread(replays.records, race, facts))
