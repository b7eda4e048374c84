"""An event run through the pure domain: real races, whose scores the test chooses."""

from msgspec.structs import replace

from thieves_protocol.messages.events import MOST_ENTRANTS, Organise
from thieves_protocol.messages.race import Options
from thieves_server.domain.deal import Deal
from thieves_server.domain.event import deals, entering, organising, schedule, views
from thieves_server.domain.event import facts as f
from thieves_server.domain.event.changes import apply
from thieves_server.domain.event.formats import format_of
from thieves_server.domain.race import facts as race_facts
from thieves_server.domain.race import state as race_state
from thieves_server.eventlog.kinds import EVENT, encode_entry

BY = f.Actor("Org", 0)


class EventDriver:
    def __init__(self, format, names, rounds=0, break_time=None, **options):
        options = organising.check_terms(
            format, rounds, break_time, Options(players=MOST_ENTRANTS, **options)
        )
        codes = {"join": b"join", "watch": b"watch", "organise": b"organise"}
        terms = {"rounds": rounds, "break_time": break_time, "absent_limit": 1000}
        plan = f.Plan(
            id="e", name="Club", format=format, options=options, date=0, organiser="org", **codes, **terms
        )
        self.event, self.now = None, 1
        self.store(f.Created(plan))
        for name in names:
            self.join(name)

    def store(self, fact):
        """Through the stored form, so that whatever does not survive it shows."""
        if fact is not None:
            _, at, stored = EVENT.decode(encode_entry((b"", self.now, fact)))
            self.event = apply(self.event, stored, at)
        return fact

    def join(self, name, code=b"join", player=None):
        while self.store(entering.join(self.event, f.Entry(name, player or name), code, f.Actor(name, 0))):
            pass

    def withdraw(self, name, withdrawn=True):
        self.store(entering.withdraw(self.event, name, withdrawn, f.Actor(name, 0)))

    def do(self, action, name="", **fields):
        return self.store(organising.act(self.event, Organise("e", action, name, **fields), BY))

    def start(self, number=0):
        if organising.may_start(self.event, number):
            pairing = format_of(self.event).pair(self.event)
            self.store(f.Paired(BY, pairing() if callable(pairing) else pairing))
            self.carry_on()

    def carry_on(self):
        self.now += 60_000
        while self.store(schedule.next_step(self.event, self.now, 0)):
            pass

    def play(self, result):
        """Play the deal. `result` gives each name's cards home, `forfeit` or `absent`."""
        result = result.get if isinstance(result, dict) else result
        opened = race_facts.Opened(deals.setup(self.event, self.event.deal), Deal(seed=bytes(32)))
        race = race_state.apply(race_state.apply(None, opened, 1), race_facts.Began(), 1)
        while fact := deals.bring_into_line(self.event, race):
            race = race_state.apply(race, fact, 2)
        seats = []
        for seat in race.seats:
            got = result(seat.who.name) or 0
            if not seat.ended and got == "forfeit":
                seat = replace(seat, status="forfeit")
            elif not seat.ended and got != "absent":
                seat = replace(seat, reached=(1,) * got, connection=b"here")
            seats.append(seat)
        race = race_state.apply(replace(race, seats=tuple(seats)), race_facts.TimeUp(), 3)
        self.store(deals.score(self.event, race))
        self.carry_on()
        return race

    def round(self, result):
        self.start()
        while self.event.phase == "playing":
            self.play(result)

    def tables(self, round=-1):
        names = [entrant.name for entrant in self.event.entrants]
        return [tuple(names[player] for player in table.players) for table in self.event.rounds[round].tables]

    def outcomes(self, name):
        number = self.event.entrant_named(name).number
        return [round.marks[number].outcome for round in views.round_reports(self.event) if round.marks]

    @property
    def standings(self):
        return views.standings_view(self.event)

    @property
    def points(self):
        return {row.name: row.points for row in self.standings.rows}

    @property
    def places(self):
        return {row.name: row.place for row in self.standings.rows}
