"""A race with no server: commands are decided and applied at once, on a clock that the test moves."""

from thieves_protocol.messages.race import Options
from thieves_server.domain.deal import Deal
from thieves_server.domain.race import commands, deadlines, ranking
from thieves_server.domain.race import facts as f
from thieves_server.domain.race.options import check_options
from thieves_server.domain.race.state import apply
from thieves_server.rules.offers import offers


class RaceDriver:
    def __init__(self, names="AB", deal=Deal(number="1"), setup=None, begin=True, **options):  # noqa: B008
        self.now, self.race = 1_000_000, None
        occupants = tuple(f.Occupant(name, name) for name in names)
        chosen = check_options(Options(players=len(names), **options))
        given = {"expires_within": 30_000} | (setup or {})
        self.do(f.Opened(f.Setup(id="race", options=chosen, date=0, occupants=occupants, **given), deal))
        if begin:
            for name in names:
                self.do(commands.arrive(self.race, name, name.encode()))
                self.do(commands.ready(self.race, name, True))
            self.wait(chosen.countdown)

    def do(self, fact):
        if fact:
            self.race = apply(self.race, fact, self.now)

    def wait(self, milliseconds):
        self.now += milliseconds
        while fact := deadlines.overdue(self.race, self.now):
            self.do(fact)

    def play(self, seat, *intents):
        for intent in intents:
            self.wait(10)
            self.do(commands.play(self.race, seat, intent, self.race.seats[seat].step, False, self.now))

    def offers(self, seat):
        return offers(self.race.game, self.race.seats[seat].patience.board)[0]

    def score(self, seat):
        while not (homing := [move for move in self.offers(seat) if move.endswith(">f")]):
            self.play(seat, "draw")
        self.play(seat, homing[0])

    def end(self, seat, status="done"):
        self.do(commands.end(self.race, seat, status, self.now))

    @property
    def places(self):
        return [(place.name, place.place) for place in ranking.places(self.race)]

    @property
    def statuses(self):
        return [seat.status for seat in self.race.seats]
