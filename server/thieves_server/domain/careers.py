"""What a player's races add up to: ratings, totals and head-to-head records."""

from operator import attrgetter
from typing import NamedTuple

from msgspec import Struct
from msgspec.structs import replace
from openskill.models import PlackettLuce

from thieves_protocol.cards import DECK_SIZE
from thieves_protocol.times import DAY_SECONDS

from .race.ranking import Placing, by_table, places
from .race.state import Race
from .shapes import Stored

PROVISIONAL_RACES = 10
MOST_DUELS_A_DAY = 5  # that are rated, between the same two names
MOST_GAIN_FROM_PROVISIONAL = 200  # points in a day
_RIVALS_KEPT = _POINTS_KEPT = 200
_POINTS = 40  # of rating, for one of the model's
_MODEL = PlackettLuce()


class LeaderboardRow(Stored, frozen=True, kw_only=True):
    name: str
    game: str
    rating: int
    races: int
    provisional: bool = False


class Totals(Stored, frozen=True, kw_only=True):
    """One player's totals at one game. The wire's `Tally` describes each field."""

    game: str
    practice: bool = False
    played: int = 0
    first: int = 0
    solved: int = 0
    total_home: int = 0
    best_home: int = 0
    best_time: int = 0
    kind: str = ""


class Rivalry(Stored, frozen=True, kw_only=True):
    rival: str
    won: int = 0
    tied: int = 0
    lost: int = 0


class Skill(Struct, frozen=True):
    mu: float = _MODEL.mu
    sigma: float = _MODEL.sigma
    races: int = 0

    @property
    def rating(self) -> int:
        """On a scale that chess players will know: everyone starts at 1500."""
        return round(1500 + _POINTS * (self.mu - _MODEL.mu))

    def shown(self, name: str, game: str) -> LeaderboardRow:
        provisional = self.races < PROVISIONAL_RACES
        return LeaderboardRow(
            name=name, game=game, rating=self.rating, races=self.races, provisional=provisional
        )


class RatingPoint(Stored, frozen=True, kw_only=True):
    game: str
    date: int
    rating: int


class AgainstPar(Stored, frozen=True, kw_only=True):
    """The wire's `AgainstPar` describes each field."""

    level: str
    ahead: int = 0
    equal: int = 0
    behind: int = 0
    margin: int = 0

    def after(self, by: int) -> "AgainstPar":
        ahead, equal, behind = self.ahead + (by > 0), self.equal + (by == 0), self.behind + (by < 0)
        return replace(self, ahead=ahead, equal=equal, behind=behind, margin=self.margin + by)


class RatedDay(Stored, frozen=True):
    """What the limits on feeding a rating have counted in one day, in UTC."""

    day: int = 0
    duels: dict[str, int] = {}  # by the rival's ID
    from_provisional: float = 0  # points gained


class Career(Struct, frozen=True):
    skills: dict[str, Skill] = {}
    tallies: tuple[Totals, ...] = ()
    rivals: tuple[Rivalry, ...] = ()
    progress: tuple[RatingPoint, ...] = ()  # newest first
    latest: RatedDay = RatedDay()
    par: tuple[AgainstPar, ...] = ()

    def skill(self, game: str) -> Skill:
        return self.skills.get(game, Skill())

    def on(self, date: int) -> RatedDay:
        """A duel that ends late counts towards the latest day, so that it cannot reset the limits."""
        return self.latest if self.latest.day >= date // DAY_SECONDS else RatedDay(date // DAY_SECONDS)

    def may_rate_against(self, rival: str, date: int) -> bool:
        return self.on(date).duels.get(rival, 0) < MOST_DUELS_A_DAY


class Duellist(NamedTuple):
    player: str
    career: Career
    place: int
    moved: bool = True


def add_race(careers: dict[int, Career], race: Race) -> dict[int, Career]:
    """The careers of the people in a finished race, by seat, with that race added."""
    after, blank = dict(careers), Totals(game=race.game.name, practice=race.policy.practice)
    for table in by_table(places(race)):
        for place in table:
            if place.seat in careers and place.status != "absent":
                after[place.seat] = add_game(careers[place.seat], blank, place, table, race.par)
        if race.counts_for_rating(table[0].table):
            one, other = (Duellist(race.seats[it.seat].who.owner, after[it.seat], it.place) for it in table)
            after[table[0].seat], after[table[1].seat] = after_duel(one, other, blank.game, race.setup.date)
    return after


def add_game(
    career: Career, blank: Totals, mine: Placing, table: list[Placing], par: dict[str, int]
) -> Career:
    """`table` is best first, and `blank` says which totals the game belongs to."""
    career = _tally(career, blank, mine, outright=mine.place == 1 and len(table) > 1 and table[1].place > 1)
    if par and not blank.practice:
        old = {it.level: it for it in career.par}
        new = (
            old.get(level, AgainstPar(level=level)).after(mine.home - cards) for level, cards in par.items()
        )
        career = replace(career, par=tuple(new))
    return _meet(career, mine, table[table[0] is mine]) if len(table) == 2 else career


def after_duel(one: Duellist, other: Duellist, game: str, date: int) -> tuple[Career, Career]:
    return _rated(one, other, game, date), _rated(other, one, game, date)


def _rated(me: Duellist, rival: Duellist, game: str, date: int) -> Career:
    """Whoever made no move loses, and their rival gains nothing by it."""
    career, today = me.career, me.career.on(date)
    allowed = career.may_rate_against(rival.player, date) and rival.career.may_rate_against(me.player, date)
    if not allowed or (me.moved and not rival.moved):
        return career
    old, theirs = career.skill(game), rival.career.skill(game)
    new = _rate([old, theirs], [me.place, rival.place] if me.moved else [2, 1])[0]
    gain = max(new.mu - old.mu, 0) * _POINTS if theirs.races < PROVISIONAL_RACES else 0
    excess = max(today.from_provisional + gain - MOST_GAIN_FROM_PROVISIONAL, 0)
    new = replace(new, mu=new.mu - excess / _POINTS)
    duels = today.duels | {rival.player: today.duels.get(rival.player, 0) + 1}
    earlier = [it for it in career.progress if (it.game, it.date // DAY_SECONDS) != (game, today.day)]
    point = RatingPoint(game=game, date=max(date, today.day * DAY_SECONDS), rating=new.rating)
    return replace(
        career,
        skills=career.skills | {game: new},
        progress=(point, *earlier[: _POINTS_KEPT - 1]),
        latest=RatedDay(today.day, duels, today.from_provisional + gain - excess),
    )


def _rate(skills: list[Skill], ranks: list[int]) -> list[Skill]:
    teams = [[_MODEL.rating(skill.mu, skill.sigma)] for skill in skills]
    rated = _MODEL.rate(teams, ranks=[float(rank) for rank in ranks])
    return [Skill(new.mu, new.sigma, old.races + 1) for old, (new,) in zip(skills, rated, strict=True)]


def _tally(career: Career, blank: Totals, place: Placing, outright: bool) -> Career:
    which = attrgetter("game", "practice", "kind")
    old = next((it for it in career.tallies if which(it) == which(blank)), blank)
    solved = place.home == DECK_SIZE
    new = replace(
        old,
        played=old.played + 1,
        first=old.first + outright,
        solved=old.solved + solved,
        total_home=old.total_home + place.home,
        best_home=max(old.best_home, place.home),
        best_time=min(old.best_time or place.time, place.time) if solved else old.best_time,
    )
    return replace(career, tallies=(new, *(tally for tally in career.tallies if tally is not old)))


def _meet(career: Career, mine: Placing, theirs: Placing) -> Career:
    old = next(
        (record for record in career.rivals if record.rival == theirs.name), Rivalry(rival=theirs.name)
    )
    new = replace(
        old,
        won=old.won + (mine.place < theirs.place),
        tied=old.tied + (mine.place == theirs.place),
        lost=old.lost + (mine.place > theirs.place),
    )
    others = [record for record in career.rivals if record is not old]
    return replace(career, rivals=(new, *others[: _RIVALS_KEPT - 1]))
