from tests.unit.client.fake_shell import FakeShell
from thieves_client.screens.base import Screen
from thieves_client.screens.replay.screen import ReplayScreen
from thieves_protocol.errors import Refusal
from thieves_protocol.links import ReplayPlace
from thieves_protocol.messages.exploring import Compare, Explore
from thieves_protocol.messages.lobby import Trace
from thieves_protocol.records import Record, parse_record
from thieves_server.domain.race.exploring import explore
from thieves_server.domain.race.replays import trace
from thieves_server.domain.race.turning import compare

# In Indian's first deal, columns 5 and 8 end in aces.
GAME = Record(game="indian", number=1, player="Ana", moves=["c5>f", *["draw"] * 59])


class Practice(Screen):
    pass


class ReplayShell(FakeShell):
    """It traces and compares at once. Other requests wait in `asked`."""

    def __init__(self, record=GAME, *others, **place):
        super().__init__("indian")
        self.asked, self.resting = [], []
        self.replay = ReplayScreen(self, [record, *others], ReplayPlace(**place))
        self.push(self.replay)
        self.replay.tick()

    def ask(self, request, kind, then, failed=None):
        if isinstance(request, Trace):
            then(trace(parse_record(request.record), request.playable, request.position))
        elif isinstance(request, Compare):
            then(compare(parse_record(request.record), parse_record(request.other)))
        else:
            self.asked.append((request, then, failed))

    def later(self, screen, seconds, act):
        self.resting.append((seconds, act))

    def race_or_event(self):
        return Practice(self)

    def reply(self, answer):
        request, then, failed = self.asked.pop()
        (failed if isinstance(answer, Refusal) else then)(answer)
        self.screens[-1].tick()
        return request

    def explored(self):
        """Answers every move of an analysis, and gives the screen."""
        while self.asked and isinstance(self.asked[-1][0], Explore):
            try:
                answer = explore(self.asked[-1][0])
            except Refusal as refusal:
                answer = refusal
            self.reply(answer)
        return self.text()
