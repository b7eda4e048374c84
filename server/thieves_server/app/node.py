"""One node: every service, wired together. Nothing here decides anything."""

import sys
from functools import partial

from ..eventlog.calendar import LOOK_EVERY_SECONDS, Calendar
from ..eventlog.kinds import EVENT, RACE, WINDOW
from ..eventlog.runner import Runner
from ..eventlog.scheduler import Scheduler
from ..handlers.accounts import AccountHandlers
from ..handlers.arriving import ArrivalHandlers
from ..handlers.browsing import BrowsingHandlers
from ..handlers.club import ClubHandlers
from ..handlers.dailies import DailyHandlers
from ..handlers.entrants import EntrantHandlers
from ..handlers.event_plans import EventPlanHandlers
from ..handlers.exports import ExportHandlers
from ..handlers.news import NewsHandlers
from ..handlers.organisers import OrganiserHandlers
from ..handlers.racing import RaceHandlers
from ..handlers.registry import routes_of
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
from ..service.accounts.profiles import Profiles
from ..service.accounts.sanctions import Sanctions
from ..service.accounts.server_key import ServerIdentity, ServerKey
from ..service.accounts.shared_games import SharedGames
from ..service.club.letting_in import LettingIn
from ..service.club.members import Members
from ..service.club.rosters import Rosters
from ..service.events.bans import EventBans
from ..service.events.director import Director
from ..service.events.entries import Entries
from ..service.events.events import Events
from ..service.events.followers import Followers
from ..service.events.league import League
from ..service.events.live_rounds import LiveRounds
from ..service.events.planning import Planning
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
from ..service.races.analysis import Analysis
from ..service.races.bots import Bots
from ..service.races.deal_pool import DealPool
from ..service.races.lifecycle import Lifecycle
from ..service.races.par import Pars
from ..service.races.races import Races
from ..service.races.reviews import Reviews
from ..service.replays import Replays
from ..service.session import Session
from ..service.windows.challenges import Challenges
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
        clock = runtime.clock
        self.sessions: set[Session] = set()
        self.server = ServerIdentity()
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
        self.sanctions = sanctions = Sanctions(store, runtime, club_log)
        self.members = Members(store, runtime, access, club_log)

        inboxes = Inboxes(store, clock, Pusher(store, runtime, config, self.server, access))
        letting_in = LettingIn(store, runtime, self.server, access, club_log, inboxes)

        self.pool = pool = DealPool(store, runtime.random, solver, config.pool)
        self.races = races = Races(runner, runtime, pool, config.max_open_races)
        self.presence = presence = Presence(store, runtime)
        presence.online_here = partial(online_among, self.sessions)
        self.rooms = rooms = Rooms(runtime, limits, races, presence)

        self.calendar = calendar = Calendar(store, clock)
        self.windows = windows = Windows(runner, clock, calendar, races)
        at_windows = WindowFollowers(store, runtime, windows, rooms)
        challenges = Challenges(
            store,
            runtime,
            self.server,
            limits,
            sanctions,
            windows,
            at_windows,
            inboxes,
            config.max_open_races,
        )
        duels = Duels(store, runtime, self.server, limits, sanctions, windows)
        self.matchmaker = Matchmaker(store, runtime, limits, races, rooms, inboxes, duels.may_open)

        self.events = events = Events(runner, runtime, limits, races, config.max_open_races)
        entries = Entries(store, runtime.random, limits, events)
        venues = Venues(LiveRounds(store, races, rooms), League(clock, events, windows, at_windows))
        seasons = Seasons(store, events)
        series = Series(store, runtime, self.server, limits, calendar, events, seasons)
        planning = Planning(runtime, self.server, limits, pool, events, seasons)
        self.bans = bans = EventBans(store, sanctions, events, entries)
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
        tenders = {RACE.noun: self.lifecycle.tend, EVENT.noun: director.tend, WINDOW.noun: closer.tend}
        self.scheduler = Scheduler(runner, runtime, tenders, lambda: bool(self.sessions))
        health = Health(store, self.scheduler, runtime.tasks)

        listings = Listings(store, clock, access, presence, races, events, windows, self.members)
        featured = FeaturedRace(store, runtime, access, presence, races)
        lists = ListFollowers(runtime, listings, featured)
        at_race = RaceHandlers(runtime, self.server, limits, races, rooms, sanctions, adviser, inboxes)
        at_event = EntrantHandlers(
            limits, invites, access, sanctions, races, events, entries, director, followers, venues
        )
        at_window = WindowHandlers(limits, windows, at_windows, rooms, challenges, duels, at_event)
        replays = Replays(store, races, windows, events, adviser)
        devices = Devices(store, runtime)
        feeds = Feeds(store, runtime, self.server, access, listings, clerk)
        rosters, renaming = Rosters(self.members, clerk), Renaming(store, runtime.tasks, access, events)
        routes = routes_of(
            access,
            limits,
            SessionHandlers(config, self.server, health, local),
            AccountHandlers(
                store,
                self.server,
                invites,
                accounts,
                Onlookers(runner, invites, access, shared),
                devices,
                access,
                sanctions,
                bans,
                letting_in,
                runtime.tasks,
            ),
            ClubHandlers(
                store, limits, self.members, rosters, devices, events, club_log, access, bans, renaming
            ),
            at_race,
            at_event,
            at_window,
            DailyHandlers(store, clock, self.server, windows, at_windows),
            ArrivalHandlers(
                invites, races, rooms, self.matchmaker, challenges, inboxes, at_race, at_event, at_window
            ),
            EventPlanHandlers(access, at_event, planning, series, seasons),
            OrganiserHandlers(
                clock, limits, accounts, sanctions, events, entries, director, venues, bans, at_event
            ),
            NewsHandlers(inboxes, NewsFollowers(store, runtime, presence), devices),
            ExportHandlers(clock, self.server, at_event, seasons, feeds, clerk),
            BrowsingHandlers(
                store,
                listings,
                lists,
                Profiles(store),
                replays,
                Analysis(adviser),
                Reviews(store, limits, solver),
            ),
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
