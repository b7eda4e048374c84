"""Scripted players, who keep a diary of all that the server tells them."""

import asyncio
import contextlib
import itertools
from collections import defaultdict
from dataclasses import dataclass, field

from thieves_client.client import Client
from thieves_protocol.errors import Refusal
from thieves_protocol.messages.events import EventView, OpenEvent, Organise, Standings
from thieves_protocol.messages.lobby import Queue
from thieves_protocol.messages.race import Board, Done, Forfeit, Join, Leave, OpenRace, Options, Ready, Result
from thieves_protocol.messages.windows import Begin, OpenChallenge, WindowView

_FORMATS = ("all-play", "swiss", "round-robin")
_THINKING_SECONDS = 0.06


@dataclass
class Diary:
    """Each by race."""

    moves: dict = field(default_factory=lambda: defaultdict(list))  # those that were acknowledged
    boards: dict = field(default_factory=lambda: defaultdict(list))  # my own, snapshots included
    results: dict = field(default_factory=lambda: defaultdict(list))
    standings: list = field(default_factory=list)
    windows: dict = field(default_factory=lambda: defaultdict(list))  # these by window
    whole: bool = True  # or it has no moves, and only what was told since the store last lost something


class Player:
    def __init__(self, name, link, home, random):
        self.name, self.link, self.diary = name, link, Diary()
        self.acknowledged = 0
        self.client = Client(f"ws://{link.place}", name, home=home)
        self.client.listen(self._note)
        self._random = random

    @property
    def state(self):
        return self.client.state

    async def ask(self, request):
        """As a person would: again, for as long as the server says that it waits for its store."""
        while True:
            try:
                return await self.client.send(request)
            except Refusal as refusal:
                if refusal.code not in ("unavailable", "link-lost"):
                    raise
            await asyncio.sleep(0.2)

    async def play_out(self):
        """Play some moves in the race that I am seated at, and end."""
        await self.client.until(lambda state: state.board and state.me)
        race = self.state.race.race
        # Too few to empty the stock, so a game ends only when its player says so.
        for _ in range(self._random.randint(3, 18)):
            await asyncio.sleep(self._random.uniform(0, _THINKING_SECONDS))
            moves = self._choose(self.state.board)
            self.link.moving()
            for move, answer in [(move, self.client.play(move)) for move in moves]:
                await answer
                self.diary.moves[race].append(move)
                self.acknowledged += 1
            self.link.acknowledged()
        try:
            await self.ask(self._ending())
        except Refusal as refusal:
            # It was stored unheard, and the link came back in the event's next round.
            if refusal.code != "stale":
                raise
        return race

    async def race(self):
        race = await self.play_out()
        await self.client.until(lambda _: self.diary.results.get(race))

    async def find_match(self):
        """Queue until dealt. A match is called off if either's link drops just as the two are paired."""
        await self.ask(Queue())
        ready_for = None
        while not self.state.board:
            race = self.state.race
            if race and race.phase == "cancelled":
                await self.ask(Queue())
            elif race and race.race != ready_for:
                ready_for = race.race
                try:
                    await self.ask(Ready())
                except Refusal as refusal:
                    if refusal.code not in ("cancelled", "no-race", "no-seat"):
                        raise
            await asyncio.sleep(0.02)

    async def play_on(self):
        """Play whichever board is shown, until cancelled. It may go back, even after its game has ended."""
        while not self.client.error:
            await asyncio.sleep(self._random.uniform(0, _THINKING_SECONDS))
            board, me = self.state.board, self.state.me
            if board and me and me.status == "racing":
                with contextlib.suppress(Refusal):
                    if board.step >= self._random.randint(3, 30):
                        await self.client.send(self._ending())
                    else:
                        await self.client.play(self._choose(board)[0])
                        self.acknowledged += 1
        raise self.client.error

    async def play_event(self, event):
        def over():
            return any(told.event == event and told.final for told in self.diary.standings[-1:])

        def dealt(state):
            return state.board and state.race.race not in self.diary.moves

        while await self.client.until(lambda state: over() or dealt(state)) and not over():
            await self.play_out()

    async def play_attempt(self, window):
        await self.ask(Begin(window))
        await self.play_out()

    async def see_end_of(self, window):
        await self.client.until(lambda _: any(view.phase == "over" for view in self.diary.windows[window]))

    def _ending(self):
        # The favourite gives up a rated race, or ratings would drift apart and pairing would be slow.
        favourite = any(
            (self.state.me.rating or 0) > (racer.rating or 0) for racer in self.state.progress.players
        )
        return Forfeit() if self._random.random() < 0.1 or favourite else Done()

    def _choose(self, board):
        homing = [move for move in board.offers if move.endswith(">f")]
        undo = ["undo"] * bool(board.undo)
        typed_ahead = ["draw"] * self._random.choice((0, 0, 0, 1, 2))
        return [self._random.choice([*homing * 4, *board.offers, *undo]), *typed_ahead]

    def _note(self, reply):
        if isinstance(reply, Board) and reply.seat == self.state.race.you:
            self.diary.boards[self.state.race.race].append(reply)
        elif isinstance(reply, Result):
            self.diary.results[reply.race].append(reply)
        elif isinstance(reply, Standings):
            self.diary.standings.append(reply)
        elif isinstance(reply, WindowView):
            self.diary.windows[reply.window].append(reply)


async def start_friendly_race(players, random):
    host, *guests = random.sample(players, len(players))
    await host.ask(OpenRace(Options(players=len(players), countdown=0), random.randbytes(16)))
    for guest in guests:
        await guest.ask(Join(host.state.race.join))
    await asyncio.gather(*(player.ask(Ready()) for player in players))


async def friendly_races(players, random, more):
    while more():
        await start_friendly_race(players, random)
        await asyncio.gather(*(player.race() for player in players))


async def quick_matches(players, more):
    async def match(player):
        await player.find_match()
        await player.race()

    while more():
        await asyncio.gather(*map(match, players))


async def open_challenge(players, random):
    """Returns its ID, once everyone has accepted."""
    opener, *rivals = random.sample(players, len(players))
    await asyncio.gather(*(player.ask(Leave()) for player in players))
    await opener.ask(OpenChallenge(Options(players=len(players), countdown=0), key=random.randbytes(16)))
    view = opener.state.latest(WindowView)
    for rival in rivals:
        await rival.ask(Join(view.join))
    return view.window


async def challenges(players, random, more):
    """One plays first, and the others then race that ghost at the same time."""
    while more():
        window = await open_challenge(players, random)
        await players[0].play_attempt(window)
        await asyncio.gather(*(player.play_attempt(window) for player in players[1:]))
        await asyncio.gather(*(player.see_end_of(window) for player in players))


async def enter_event(players, random, format):
    """Returns the request that starts it. For four players, so that there are no byes."""
    organiser, options = players[0], Options(players=len(players), countdown=0)
    rounds = 0 if format == "round-robin" else 2
    await organiser.ask(OpenEvent("Storm", options, format, rounds, 0, random.randbytes(16)))
    event = organiser.state.latest(EventView)
    for player in players:
        await player.ask(Join(event.join))
    return Organise(event.event, "start", round=1)


async def events(players, random, more):
    for format in itertools.takewhile(lambda _: more(), itertools.cycle(_FORMATS)):
        start = await enter_event(players, random, format)
        playing = asyncio.gather(*(player.play_event(start.event) for player in players))
        await players[0].ask(start)
        await playing
