"""One node: every service, wired together. Nothing here decides anything."""

import sys
from functools import partial

from ..eventlog.calendar import LOOK_EVERY_SECONDS, Calendar
from ..eventlog.kinds import EVENT, RACE, WINDOW
from ..eventlog.runner import Runner
from ..eventlog.scheduler import Scheduler, Tender
from ..handlers.accounts import AccountHandlers
from ..handlers.analysis import AnalysisHandlers
from ..handlers.arriving import ArrivalHandlers
from ..handlers.browsing import BrowsingHandlers
from ..handlers.challenges import ChallengeHandlers
from ..handlers.club import ClubHandlers
from ..handlers.dailies import DailyHandlers
from ..handlers.entrants import EntrantHandlers
from ..handlers.exports import ExportHandlers
from ..handlers.letting_in import LettingInHandlers
from ..handlers.news import NewsHandlers
from ..handlers.organisers import OrganiserHandlers
from ..handlers.planning import PlanningHandlers
from ..handlers.profiles import ProfileHandlers
from ..handlers.racing import RaceHandlers
from ..handlers.registry import routes_of
from ..handlers.replays import ReplayHandlers
from ..handlers.reviews import ReviewHandlers
from ..handlers.rosters import RosterHandlers
from ..handlers.series import SeriesHandlers
from ..handlers.session import LocalOwner, SessionHandlers, is_token
from ..handlers.sharing import Sharing
from ..handlers.windows import WindowHandlers
from ..net.connection import Backend
from ..runtime.config import Config
from ..runtime.context import Runtime
from ..service.accounts.access import Access
from ..service.accounts.accounts import Accounts
from ..service.accounts.club_log import ClubLog
from ..service.accounts.devices import Devices
from ..service.accounts.invites import Invites
from ..service.accounts.onlookers import Onlookers
from ..service.accounts.sanctions import Sanctions
from ..service.accounts.server_key import ServerIdentity, ServerKey
from ..service.accounts.shared_games import SharedGames
from ..service.club.members import Members
from ..service.events.bans import EventBans
from ..service.events.director import Director
from ..service.events.entries import Entries
from ..service.events.events import Events
from ..service.events.followers import Followers
from ..service.events.league import League
from ..service.events.live_rounds import LiveRounds
from ..service.events.renaming import Renaming
from ..service.events.seasons import Seasons
from ..service.events.series import Series
from ..service.events.telling import Teller
from ..service.events.venue import Venues
from ..service.exports.feeds import Feeds
from ..service.health import Health
from ..service.limits import Limits
from ..service.lists.featured import FeaturedRace
from ..service.lists.following import ListFollowers
from ..service.lists.listings import Listings
from ..service.lists.news import NewsFollowers
from ..service.lists.people import online_among
from ..service.live.presence import Presence
from ..service.live.rooms import Rooms
from ..service.matchmaking.matchmaker import Matchmaker
from ..service.news.inboxes import Inboxes
from ..service.news.push import Pusher
from ..service.races.bots import Bots
from ..service.races.deal_pool import DealPool
from ..service.races.lifecycle import Lifecycle
from ..service.races.par import Pars
from ..service.races.races import Races
from ..service.session import Session
from ..service.windows.duels import Duels
from ..service.windows.following import WindowFollowers
from ..service.windows.lifecycle import WindowLifecycle
from ..service.windows.windows import Windows
from ..store.base import Feed, Store


class Node:
    sharing: Sharing  # on a local server only

    def __init__(
        self, config: Config, store: Store, runtime: Runtime, local: LocalOwner | None = None
    ) -> None:
        self.config, self.store, self.runtime = config, store, runtime
        clock, most_open = runtime.clock, config.max_open_races
        self.sessions: set[Session] = set()
        self.server = server = ServerIdentity()
        self.runner = runner = Runner(store, runtime)
        # Searches take seconds, so they have a process apart from bots and hints.
        solver, adviser = runtime.process_pool(10, 32), runtime.process_pool(5, 600)
        # A workbook can take seconds to read, so files have one too.
        clerk = runtime.process_pool(10, 32)
        self.limits = limits = Limits(runtime, config)

        self.access = access = Access(store, limits)
        self.invites = invites = Invites(runner, runtime, config, access)
        club_log = ClubLog(store, runtime)
        shared = SharedGames(runner, clock) if local else None
        accounts = Accounts(
            store, runtime, limits, invites, access, club_log, partial(is_token, local), shared
        )
        onlookers = Onlookers(runner, invites, access, shared)
        self.sanctions = sanctions = Sanctions(store, runtime, club_log)
        self.members = Members(store, runtime, access, club_log)

        inboxes = Inboxes(store, clock, Pusher(store, runtime, config, server, access))
        self.pool = pool = DealPool(store, runtime.random, solver, config.pool)
        self.races = races = Races(runner, runtime, pool, most_open)
        self.presence = presence = Presence(store, runtime)
        presence.online_here = partial(online_among, self.sessions)
        self.rooms = rooms = Rooms(runtime, limits, races, presence)

        self.calendar = calendar = Calendar(store, clock)
        self.windows = windows = Windows(runner, clock, calendar, races)
        at_windows = WindowFollowers(runtime, windows, rooms)
        duels = Duels(store, runtime, server, limits, sanctions, windows)
        self.matchmaker = Matchmaker(store, runtime, limits, races, rooms, inboxes, duels.may_open)

        self.events = events = Events(runner, runtime, limits, races, most_open)
        entries = Entries(store, runtime.random, limits, events)
        venues = Venues(LiveRounds(races, rooms), League(clock, events, windows, at_windows))
        seasons = Seasons(store, events)
        series = Series(store, runtime, server, limits, calendar, events, seasons)
        self.bans = bans = EventBans(sanctions, events, entries)
        teller = Teller(store, calendar, access, inboxes)
        director = Director(
            store, runtime, limits, events, venues, series, bans, teller, runtime.process_pool(1, 100)
        )
        followers = Followers(runtime, venues, presence, access, director.pairer)

        bots = Bots(store, runtime, adviser, config.bot_pace)
        closer = WindowLifecycle(store, calendar, pool, windows, inboxes, clock, director.window_finished)
        self.lifecycle = Lifecycle(
            store,
            clock,
            races,
            pool,
            bots,
            Pars(runtime),
            config.keep_replays,
            [director.race_closed, closer.race_closed],
        )
        tenders: dict[str, Tender]
        tenders = {RACE.noun: self.lifecycle.tend, EVENT.noun: director.tend, WINDOW.noun: closer.tend}
        self.scheduler = Scheduler(runner, runtime, tenders, lambda: bool(self.sessions))
        health = Health(store, self.scheduler, runtime.tasks)

        devices = Devices(store, runtime)
        listings = Listings(store, clock, access, presence, races, events, windows, self.members, devices)
        featured = FeaturedRace(store, runtime, access, presence, races)
        lists = ListFollowers(runtime, listings, featured)
        at_race = RaceHandlers(runtime, server, limits, races, rooms, sanctions, adviser, inboxes)
        at_event = EntrantHandlers(
            limits, invites, access, sanctions, races, events, entries, director, followers, venues
        )
        at_window = WindowHandlers(limits, windows, at_windows, rooms, duels, at_event)
        challenges = ChallengeHandlers(
            store, runtime, server, limits, sanctions, windows, at_windows, inboxes, at_window, most_open
        )
        feeds = Feeds(store, runtime, server, access, listings, clerk)
        renaming = Renaming(store, runtime.tasks, access, events)
        routes = routes_of(
            access,
            limits,
            SessionHandlers(config, server, health, local),
            AccountHandlers(
                store, server, invites, accounts, onlookers, devices, access, sanctions, bans, runtime.tasks
            ),
            LettingInHandlers(store, runtime, server, access, club_log, inboxes),
            RosterHandlers(self.members, clerk),
            ClubHandlers(limits, self.members, devices, events, club_log, access, bans, renaming),
            at_race,
            at_event,
            at_window,
            challenges,
            DailyHandlers(store, clock, server, windows, at_windows),
            ArrivalHandlers(invites, races, rooms, self.matchmaker, challenges, at_race, at_event, at_window),
            PlanningHandlers(runtime, server, limits, access, pool, events, seasons, at_event),
            SeriesHandlers(at_event, series, seasons),
            OrganiserHandlers(limits, accounts, sanctions, events, entries, director, venues, bans, at_event),
            NewsHandlers(inboxes, NewsFollowers(store, runtime, presence), devices),
            ExportHandlers(clock, server, at_event, seasons, feeds, clerk),
            BrowsingHandlers(listings, lists),
            ProfileHandlers(store),
            ReplayHandlers(store, races, windows, events, adviser),
            AnalysisHandlers(adviser),
            ReviewHandlers(store, limits, solver),
        )
        if local and shared:
            self.sharing = Sharing(shared, invites, inboxes, local, self.sessions, access.organisers)
            routes = self.sharing.around(routes)
        self.backend = Backend(
            config, runtime, routes, self.sessions, health, access, at_race.play, feeds.read
        )

    async def start(self, key: ServerKey) -> None:
        """The store must be open, and tied to this key. Raises ThievesError."""
        store, tasks = self.store, self.runtime.tasks
        self.server.key = key
        if self.config.private or self.config.open:
            await self.access.set_private(self.config.private)
        feed = Feed(self.runner.entry, self.presence.hear, self.runner.resync)
        tasks.supervise("feed", partial(store.follow, feed))

        await store.tick(0, 0)
        tasks.supervise("scheduler", self.scheduler.run)
        tasks.supervise("presence report", self.presence.run)
        tasks.supervise("deal pool", self.pool.run)
        tasks.supervise("matchmaker", self.matchmaker.run)
        tasks.repeat("check of access", 1, self.access.enforce)
        tasks.repeat("check of bans", 1, self.bans.apply_bans)
        wake = partial(
            self.calendar.wake_those_due, {WINDOW.noun: self.windows.wake, EVENT.noun: self.events.wake}
        )
        tasks.repeat("calendar", LOOK_EVERY_SECONDS, wake)
        tasks.repeat("expiry of replays", 60, self.lifecycle.expire_replays)
        tasks.repeat("housekeeping", 1, self._keep_house)

    def gauges(self) -> list[tuple[str, str, int]]:
        return [
            ("connections", "Open connections.", len(self.sessions)),
            ("races", "Races with a player or a spectator on this node.", len(self.rooms)),
            ("logs", "Races and events held in memory.", len(self.runner)),
            ("queued", "Players on this node who wait for a quick match.", len(self.matchmaker)),
            ("memory_blocks", "Blocks of memory that Python has in use.", sys.getallocatedblocks()),
            ("overloaded", "How many workers are turning new games away.", int(self.limits.load.too_high)),
            ("store_up", "1 while the store can be used.", int(not self.scheduler.trouble)),
        ]

    async def _keep_house(self) -> None:
        self.runtime.counts["departed"] += self.runner.sweep()
        self.rooms.look_at_clock(self.store.now())
