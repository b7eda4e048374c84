"""What a player's races add up to: ratings, totals and head-to-head records."""

from msgspec import Struct
from msgspec.structs import replace
from openskill.models import PlackettLuce

from thieves_protocol.cards import DECK_SIZE

from .race.ranking import Placing, by_table, places
from .race.state import Race
from .shapes import Stored

PROVISIONAL_RACES = 10
_RIVALS_KEPT = 200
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
        return round(1500 + 40 * (self.mu - _MODEL.mu))

    def shown(self, name: str, game: str) -> LeaderboardRow:
        provisional = self.races < PROVISIONAL_RACES
        return LeaderboardRow(
            name=name, game=game, rating=self.rating, races=self.races, provisional=provisional
        )


class Career(Struct, frozen=True):
    skills: dict[str, Skill] = {}
    tallies: tuple[Totals, ...] = ()
    rivals: tuple[Rivalry, ...] = ()

    def skill(self, game: str) -> Skill:
        return self.skills.get(game, Skill())


def add_race(careers: dict[int, Career], race: Race) -> dict[int, Career]:
    """The careers of the people in a finished race, by seat, with that race added."""
    game = race.game.name
    after = dict(careers)
    for table in by_table(places(race)):
        for place in table:
            if place.seat in careers and place.status != "absent":
                outright = place.place == 1 and len(table) > 1 and table[1].place > 1
                career = _tally(
                    careers[place.seat], Totals(game=game, practice=race.policy.practice), place, outright
                )
                rivals = [other for other in table if other is not place] if len(table) == 2 else []
                after[place.seat] = _meet(career, place, rivals[0]) if rivals else career
        if race.counts_for_rating(table[0].table):
            skills = _rate(
                [careers[place.seat].skill(game) for place in table], [place.place for place in table]
            )
            for place, skill in zip(table, skills, strict=True):
                after[place.seat] = replace(
                    after[place.seat], skills=careers[place.seat].skills | {game: skill}
                )
    return after


def _rate(skills: list[Skill], ranks: list[int]) -> list[Skill]:
    teams = [[_MODEL.rating(skill.mu, skill.sigma)] for skill in skills]
    rated = _MODEL.rate(teams, ranks=[float(rank) for rank in ranks])
    return [Skill(new.mu, new.sigma, old.races + 1) for old, (new,) in zip(skills, rated, strict=True)]


def _tally(career: Career, blank: Totals, place: Placing, outright: bool) -> Career:
    old = next((t for t in career.tallies if (t.game, t.practice) == (blank.game, blank.practice)), blank)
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
