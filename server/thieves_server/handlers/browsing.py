"""Looking around a server, and back at games: lists, ratings, profiles, replays, hints and reviews."""

from dataclasses import dataclass

from thieves_protocol.messages import lobby as m
from thieves_protocol.messages.base import Reply
from thieves_protocol.messages.events import ListEvents
from thieves_protocol.messages.exploring import Compare, Explore
from thieves_protocol.messages.lessons import TryLesson
from thieves_protocol.messages.race import Hint
from thieves_protocol.messages.session import Qr
from thieves_protocol.messages.windows import GetTurns
from thieves_protocol.records import parse_record

from ..domain.race import views
from ..rules.games import GAMES, find_game
from ..service import permissions
from ..service.accounts import preferences
from ..service.accounts.profiles import Profiles
from ..service.limits import QR_COST, TRY_COST
from ..service.lists.following import ListFollowers
from ..service.lists.listings import Listings
from ..service.live.viewer import racer_of
from ..service.races.analysis import Analysis
from ..service.races.reviews import Reviews
from ..service.replays import Replays
from ..service.session import Session
from ..solver.bots import LEVELS
from ..store.base import Store
from .registry import ANSWERED, handles


@dataclass
class BrowsingHandlers:
    store: Store
    listings: Listings
    lists: ListFollowers
    profiles: Profiles
    replays: Replays
    analysis: Analysis
    reviews: Reviews

    @handles(m.ListGames, "guest")
    async def list_games(self, session: Session, request: m.ListGames) -> Reply:
        return m.Games([views.game_info(game) for game in GAMES.values()], list(LEVELS))

    @handles(m.ListRaces, "guest", cost=10)
    async def list_races(self, session: Session, request: m.ListRaces) -> Reply:
        if request.mine:
            return await self.listings.races_of(session.player.id)
        permissions.check_may_browse(session.player)
        return await self.listings.public()

    @handles(ListEvents, "guest", cost=20)
    async def list_events(self, session: Session, request: ListEvents) -> Reply:
        return await self.listings.events_for(session.player, request.skip, {})

    @handles(GetTurns, "guest", cost=20)
    async def get_turns(self, session: Session, request: GetTurns) -> Reply:
        return await self.listings.turns_of(session.player.id)

    @handles(m.FollowLists, "guest", cost=20)
    async def follow_lists(self, session: Session, request: m.FollowLists) -> None:
        await self.lists.follow(session, request.lists)

    @handles(m.GetLeaderboard, "watcher", cost=5)
    async def get_leaderboard(self, session: Session, request: m.GetLeaderboard) -> Reply:
        return await self.profiles.leaderboard(find_game(request.game).name)

    @handles(m.GetProfile, "guest", cost=5)
    async def get_profile(self, session: Session, request: m.GetProfile) -> Reply:
        return await self.profiles.profile(session.player, request.name, request.skip)

    @handles(m.Hide, "guest", cost=20)
    async def hide(self, session: Session, request: m.Hide) -> None:
        await preferences.hide(self.store, session.player.id, request.hidden)

    @handles(m.GetReplay, "guest", cost=20, slow=True)
    async def get_replay(self, session: Session, request: m.GetReplay) -> Reply:
        records = await self.replays.records(session.player, request.race)
        renamed = await self.profiles.renamed([it.player for it in records if not it.solution])
        return m.Replay(records, {now: then for then, now in renamed.items() if now != then})

    @handles(Hint, "guest", cost=5, slow=True)
    async def hint(self, session: Session, request: Hint) -> Reply:
        return await self.analysis.hint(session.player, racer_of(session).room.log.state)

    @handles(m.Trace, "guest", cost=20, slow=True)
    async def trace(self, session: Session, request: m.Trace) -> Reply:
        record = parse_record(request.record)
        session.peer.push(await self.analysis.trace(session.player, record, request))
        return ANSWERED

    @handles(Explore, "guest", cost=2, slow=True)
    async def explore(self, session: Session, request: Explore) -> Reply:
        return await self.analysis.explore(session.player, request)

    @handles(Compare, "guest", cost=20, slow=True)
    async def compare(self, session: Session, request: Compare) -> Reply:
        return await self.analysis.compare(
            session.player, *map(parse_record, (request.record, request.other))
        )

    @handles(m.Review, "guest", cost=20, slow=True)
    async def review(self, session: Session, request: m.Review) -> Reply:
        return await self.reviews.review(session, parse_record(request.record))

    @handles(TryLesson, "guest", cost=20, slow=True, units=TRY_COST)
    async def try_lesson(self, session: Session, request: TryLesson) -> Reply:
        return await self.reviews.judge(session, parse_record(request.record), request.after, request.line)

    @handles(Qr, "guest", cost=20, slow=True, units=QR_COST)
    async def qr(self, session: Session, request: Qr) -> Reply:
        return await self.analysis.qr_code(session.player, request.text)
