"""The fault tests' scripted player, who here plays whatever is put in front of them."""

import asyncio
import contextlib

from tests.simulation.links import SimulatedClient
from tests.system.faults import players
from thieves_client.connection.dial import Unreachable
from thieves_protocol.errors import Refusal, ThievesError
from thieves_protocol.messages.race import Ready
from thieves_protocol.messages.windows import WindowView

_THINKING_SECONDS = 0.6


class Player(players.Player):
    def __init__(self, name, dial, random):
        self.name, self.diary, self.code = name, players.Diary(), b""
        self.client = self.link = self._playing = None
        self.resting = False
        self._dial, self._random = dial, random

    def __str__(self):
        state, window = self.state, self.state.latest(WindowView)
        where = {
            "link": state.link,
            "queued": bool(state.queued),
            "race": state.race and (state.race.race, state.race.phase, state.me and state.me.status),
            "event": state.event and (state.event.event, state.event.phase, state.event.round),
            "window": window and (window.window, window.phase, window.turn),
        }
        return f"{self.name}: { ({key: value for key, value in where.items() if value}) }"

    async def start(self):
        """Start the client afresh."""
        await self.stop()
        self.client = SimulatedClient(self.name, self.code, self._new_link, self._random)
        self.client.listen(self._note)
        while True:
            with contextlib.suppress(Unreachable):
                await self.client.connect()
                break
            await asyncio.sleep(0.3)
        self._playing = asyncio.create_task(self._play())

    async def stop(self):
        if self._playing:
            self._playing.cancel()
        if self.client:
            await self.client.close()

    def until(self, condition):
        return self.client.until(condition)

    def _new_link(self):
        self.link = self._dial()
        return self.link

    async def _play(self):
        while not self.client.error:
            await asyncio.sleep(self._random.uniform(0, _THINKING_SECONDS))
            race, me = self.state.race, self.state.me
            with contextlib.suppress(ThievesError):
                if self.resting or not (race and me):
                    continue
                if race.phase == "waiting" and me.status == "waiting" and not race.event:
                    await self.client.send(Ready())
                elif race.phase == "racing" and me.status == "racing" and self.state.board:
                    await self._take_a_turn(race.race, self.state.board)

    async def _take_a_turn(self, race, board):
        if board.step >= self._random.randint(2, 12):
            await self.client.send(self._ending())
            return
        diary = self.diary
        for move, answer in [(move, self.client.play(move)) for move in self._choose(board)]:
            with contextlib.suppress(Refusal):
                await answer
                diary.moves[race].append(move)
