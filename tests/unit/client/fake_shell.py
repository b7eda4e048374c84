"""A shell for screens with the real rules behind it, whose answers wait until a test lets them through."""

from collections import deque
from concurrent.futures import Future

from thieves_client.config.settings import Settings
from thieves_client.model.state import State
from thieves_client.screens.canvas import PLAIN, Canvas
from thieves_client.screens.race.screen import RaceScreen
from thieves_protocol.errors import Refusal, ThievesError
from thieves_protocol.messages.race import Options, Progress, Racer, RaceView
from thieves_protocol.shuffle import numbered_deck
from thieves_server.domain.race.views import board_view, game_info
from thieves_server.rules.board import deal
from thieves_server.rules.games import find_game
from thieves_server.rules.offers import offers
from thieves_server.rules.patience import Patience, advance, last_card, resolve


class FakeShell:
    server = menu_server = None
    name = "Ana"

    def __init__(
        self, game="forty-thieves", number=1, board=None, names=("Ana", "Bo"), take_back=False, settings=None
    ):
        self.game = find_game(game, take_back)
        self.patience = Patience(board or deal(self.game, numbered_deck(number)))
        self.settings, self.state = settings or Settings(), State(link="ok")
        self.status, self.exit_lines = ("", PLAIN), []
        self.clock, self.step = 0.0, 0
        self.plays, self.requests = deque(), []
        options = Options(game=game, players=len(names), take_back=take_back)
        self.state.take(RaceView("race", game_info(self.game), options, "racing", you=0, ends_at=900_000))
        racers = [Racer(seat=n, name=name, status="racing", place=1) for n, name in enumerate(names)]
        self.state.take(Progress(racers, len(names)))
        self.state.take(self._view())
        self.screens, self.notes = [], {}
        self.push(RaceScreen(self))

    def press(self, *keys, gap=1.0):
        for key in keys:
            self.clock += gap
            self.tell("")
            self.screens[-1].press(key)

    def click(self, y, x, right=False):
        spot = self.canvas().hotspot(y, x)
        (spot.right if right else spot.left)()

    def answer(self, most=1000):
        while self.plays and most:
            most -= 1
            intent, auto, failed, sent = self.plays.popleft()
            sent.set_result(None)
            try:
                self.patience = advance(self.patience, resolve(self.game, self.patience, intent, auto))
            except ThievesError as error:
                failed(error)
                while self.plays:
                    *_, failed, sent = self.plays.popleft()
                    sent.set_result(None)
                    failed(Refusal("stale", "the board changed"))
            else:
                self.step += 1
                self.hear(self._view())

    def hear(self, reply):
        self.state.take(reply)
        self.screens[0].hear(reply)

    def canvas(self, width=80, height=24):
        canvas = Canvas(width, height, self.settings.ascii)
        self.screens[-1].draw(canvas)
        return canvas

    def text(self, width=80, height=24):
        return "\n".join(self.canvas(width, height).lines())

    def _view(self):
        patience = self.patience
        view = board_view(patience.board, 0, self.step, patience.moves)
        view.offers, view.shortcuts = offers(self.game, patience.board)
        view.undo = len(patience.turns)
        if patience.last:
            view.last, view.card = patience.last.step.move, last_card(patience.last)
        return view

    def play(self, move, auto, failed):
        self.plays.append((move, auto, failed, Future()))
        return self.plays[-1][-1]

    def send(self, request, failed=None):
        self.requests.append(request)

    def ask(self, request, kind, then, failed=None):
        self.requests.append(request)

    def tell(self, text, style=PLAIN):
        self.status = text, style

    def push(self, screen):
        self.screens.append(screen)
        screen.open()

    def start(self, screen):
        """Show only this one."""
        self.screens = []
        self.push(screen)

    def close(self, screen, error=None):
        if screen in self.screens:
            del self.screens[self.screens.index(screen) :]
            for top in self.screens[-1:]:
                top.uncover()

    def race_or_event(self):
        return RaceScreen(self)

    def replace(self, old, new):
        if old in self.screens:
            self.screens[self.screens.index(old)] = new
            new.open()

    def random_key(self):
        return bytes(16)

    def surface(self, screen):
        if screen in self.screens[:-1]:
            self.close(self.screens[self.screens.index(screen) + 1])

    def invite(self, code):
        return f"192.168.100.100/{code.hex():a<41}"

    def link(self, code):
        return f"http://192.168.100.100:4040/#{self.invite(code)}"

    def copy(self, text):
        pass

    def remember(self, topic, text):
        self.notes[topic] = text

    def now(self):
        return int(self.clock * 1000)

    def seconds(self):
        return self.clock

    def recall(self, topic):
        return "seen" if topic == "tips" else ""
