"""Three weeks of a club of twenty on each real store, with the calendar put forward between evenings."""

import asyncio
import contextlib
import io
import time
from collections import Counter
from datetime import UTC, datetime
from random import Random

import pytest

from tests.support.cluster import Cluster, InlinePool, start_node
from thieves_protocol.address import Address
from thieves_protocol.errors import Refusal
from thieves_protocol.messages import club, evenings, events, lobby, race
from thieves_protocol.messages.session import Moderate
from thieves_protocol.times import WEEK
from thieves_server.app import backups
from thieves_server.app.node import Node
from thieves_server.runtime.clock import Clock
from thieves_server.runtime.config import Config
from thieves_server.runtime.context import Runtime
from thieves_server.store import make_store
from thieves_server.store.base import CLOCK_KEY

NAMES = ["Ana", "Ben", "Cléo", "Max", *(f"Member {number}" for number in range(5, 20)), "Tom"]
ROUNDS = 3
# Three Tuesdays at 19:30 in Berlin, where the clocks go forward on Sunday 30 March 2031.
EVENINGS = [
    int(datetime(2031, month, day, hour, 30, tzinfo=UTC).timestamp())
    for month, day, hour in ((3, 25, 18), (4, 1, 17), (4, 8, 17))
]


class Club(Cluster):
    """One private node on a real store. Members are known here by their first names, whatever they become."""

    def __init__(self, folder, redis):
        super().__init__()
        self._folder, self._redis, self._generation = folder, redis, 0
        self._ahead = EVENINGS[0] - 24 * 3600 - time.time()
        self.clock = Clock(unix=lambda: time.time() + self._ahead)
        self.devices = dict.fromkeys(NAMES, "laptop")
        self.renamed = {}

    def store(self, serving=True):
        url = self._redis and f"{self._redis.url.rpartition('/')[0]}/{self._generation}"
        return make_store(self._folder / str(self._generation), url, serving, self.clock)

    async def start(self):
        config = Config(data=self._folder, private=True, pool=0)
        node = Node(config, self.store(), Runtime(self.clock, process_pool=InlinePool))
        node.server.address = Address("127.0.0.1", 4040, "plain")
        self.nodes.append(node)
        await start_node(node)
        return node

    async def restart(self):
        await self.stop(self.nodes[0])
        await self.start()

    async def move_by_backup(self):
        """Back up the running server, and carry on from that backup in an empty store."""
        file = io.BytesIO()
        async with self._opened(self.store(serving=False)) as store:
            await backups.save(store, file)
        await self.stop(self.nodes[0])
        self._generation += 1
        async with self._opened(self.store()) as store:
            await backups.load(store, file)
        await self.start()

    async def go_to(self, date):
        """Put forward the calendar, and the store's clock by as much."""
        store, seconds = self.nodes[0].store, max(date - self.clock.date(), 0)
        self._ahead += seconds
        while True:
            (clock,) = await store.get([CLOCK_KEY])
            now, wall = map(int, clock.split())
            if await store.commit({CLOCK_KEY: clock}, {CLOCK_KEY: b"%d %d" % (now + seconds * 1000, wall)}):
                return

    def member(self, name, code=b"", device=""):
        # Each is at home, since one address may sign in only so fast.
        address = f"192.0.2.{NAMES.index(name) + 1}"
        return self.connect(name, code=code, device=device or self.devices[name], address=address)

    @staticmethod
    @contextlib.asynccontextmanager
    async def _opened(store):
        await store.open()
        try:
            yield store
        finally:
            await store.close()


class Evening:
    """It keeps its own score, from nothing but who sat with whom and what each was told to do."""

    def __init__(self, server, week, names):
        self.server, self.week, self.names = server, week, list(names)
        self.points = Counter(dict.fromkeys(names, 0))
        self.duels = []  # each as winner and loser
        self._luck = Random(week)

    async def check_in(self):
        """Everyone finds the evening in their own list, and needs no invite to it."""
        await self.server.go_to(EVENINGS[self.week] - 600)
        self.olga = await self.server.connect("Olga")
        self.players = {name: await self.server.member(name) for name in self.names}
        for player in self.players.values():
            listed = (await player.ask(events.ListEvents())).events
            (coming,) = [it for it in listed if it.phase != "over"]
            assert (coming.starts_at, len(listed)) == (EVENINGS[self.week], self.week + 1)
            await player.ask(evenings.EnterEvent(coming.event))
        self.id = coming.event
        await self.olga.ask(events.FollowEvent(self.id))
        assert self.olga.state.event.phase == "check-in"

    async def wait_for_the_start(self):
        # If this machine stalls just now, the node takes it for an outage and puts the start off.
        while not (view := self.olga.state.event).round:
            await self.server.go_to(view.starts_at)
            await self.olga.until(lambda state, view=view: state.event != view)

    async def play(self, round, midway=None):
        if round > 1:
            await self.olga.organise("start", round=round)
        await self.olga.until(lambda state: state.event.round == round and state.event.race)
        tables = (await self.olga.ask(events.GetReport(self.id))).rounds[-1].tables
        by_number = {player.state.event.you: name for name, player in self.players.items()}
        tables = [[by_number[number] for number in table] for table in tables]
        assert sorted(name for table in tables for name in table) == sorted(self.players)
        seated = [name for table in tables if len(table) == 2 for name in table]
        await self._wait_for_cards(seated)
        await asyncio.gather(*(self.players[name].play("draw") for name in seated))
        if midway:
            await midway()
            await self._wait_for_cards(seated)
            assert {self.players[name].state.board.moves for name in seated} == {1}
        await asyncio.gather(*map(self._finish, tables))
        await self.olga.until(lambda state: state.event.phase != "playing")

    async def restart(self):
        await self.server.restart()
        self.olga = await self.server.connect("Olga")
        await self.olga.ask(events.FollowEvent(self.id))
        for name in self.players:
            self.players[name] = await self.server.member(name)
            await self.players[name].ask(evenings.EnterEvent(self.id))

    async def _wait_for_cards(self, names):
        deal = self.olga.state.event.race
        for name in names:
            await self.players[name].until(lambda state: state.board and state.race.race == deal)

    async def _finish(self, table):
        self._luck.shuffle(table)
        if len(table) == 1:
            self.points[table[0]] += 1
            return
        one, other = table
        # Neither has a card home, so it is a draw unless one of them forfeits.
        drawn = self._luck.random() < 0.25
        self.points.update({one: 0.5, other: 0.5} if drawn else {one: 1})
        self.duels += [] if drawn else [(one, other)]
        await self.players[one].ask(race.Done())
        await self.players[other].ask(race.Done() if drawn else race.Forfeit())


def table_of(weeks, renamed, best):
    totals = {
        renamed.get(name, name): sum(sorted((week.points[name] for week in weeks), reverse=True)[:best])
        for name in NAMES
    }
    return sorted(
        (1 + sum(it > points for it in totals.values()), name, points) for name, points in totals.items()
    )


async def check_season(server, weeks):
    reader = await server.member("Ana")
    for best in (0, 2):
        season = await reader.ask(evenings.GetSeason("spring", best))
        rows = [(row.place, row.name, row.points) for row in season.rows]
        assert rows == table_of(weeks, server.renamed, best or None)
        assert [(it.event, it.final) for it in season.events] == [(week.id, True) for week in weeks]


async def refusal(signing_in):
    with pytest.raises(Refusal) as caught:
        await signing_in
    return caught.value.code


@pytest.mark.ci_only
async def test_three_weeks_of_a_club(either_store, tmp_path):
    async with Club(tmp_path, either_store) as server:
        codes, _ = await (await server.start()).invites.server_codes()
        olga = await server.connect("Olga", code=codes["organiser"])
        invites = {it.name: it.code for it in (await olga.ask(club.AddMembers(NAMES))).invites}
        for name in NAMES:
            await server.member(name, invites[name])
        timetable = {"start": "tue 19:30", "zone": "Europe/Berlin", "every": WEEK}
        terms = {"members": True, "season": "Spring", "rated": True}
        options = race.Options(players=64, countdown=0)
        await olga.ask(events.OpenEvent("Tuesday Club", options, "swiss", ROUNDS, **timetable, **terms))

        # Everyone comes to the first evening, and the server is restarted in the middle of a deal.
        first = Evening(server, 0, NAMES)
        await first.check_in()
        await first.wait_for_the_start()
        await first.play(1)
        await first.play(2, midway=first.restart)
        await first.play(3)
        await check_season(server, [first])

        # Ben loses his laptop, and Cléo changes her name.
        (invite,) = (await first.olga.ask(club.ResetName("Ben"))).invites
        server.devices["Ben"] = "phone"
        assert (
            len((await (await server.member("Ben", invite.code)).ask(lobby.GetProfile())).history) == ROUNDS
        )
        assert await refusal(server.member("Ben", device="laptop")) == "private"
        assert await refusal(server.member("Ben", invites["Ben"], "laptop")) == "bad-invite"
        await first.olga.ask(club.RenameMember("Cléo", "Cléo Díaz"))
        server.renamed["Cléo"] = "Cléo Díaz"

        # The clocks have changed. Tom stays at home, so there are byes.
        second = Evening(server, 1, NAMES[:-1])
        await second.check_in()
        await second.wait_for_the_start()
        for round in range(1, ROUNDS + 1):
            await second.play(round)
        await check_season(server, [first, second])

        # A week late, the first evening's first result turns out to have been the other way round.
        winner, loser = first.duels[0]
        rating = (await second.olga.ask(lobby.GetProfile(loser))).ratings
        await second.olga.ask(events.Organise(first.id, "correct", loser, 1, result="win", text="A mix-up"))
        first.points.update({winner: -1, loser: 1})
        await check_season(server, [first, second])
        assert rating and (await second.olga.ask(lobby.GetProfile(loser))).ratings == rating

        # The third evening is held on a restored backup. Max is banned after its first round.
        await server.move_by_backup()
        third = Evening(server, 2, NAMES)
        await third.check_in()
        await third.wait_for_the_start()
        await third.play(1)
        await third.olga.ask(Moderate("ban", "Max"))
        del third.players["Max"]
        assert await refusal(server.member("Max")) == "banned"
        await third.play(2)
        await third.play(3)
        await check_season(server, [first, second, third])
        coming = (await third.olga.ask(events.ListEvents())).events[0]
        assert (coming.phase, coming.starts_at) == ("check-in", EVENINGS[2] + 7 * 24 * 3600)
