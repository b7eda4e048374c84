"""A profile's tables, and the leaderboard."""

from thieves_protocol.cards import DECK_SIZE
from thieves_protocol.messages.lobby import (
    AgainstPar,
    HeadToHead,
    PastRace,
    Profile,
    Rating,
    RatingPoint,
    Tally,
)
from thieves_protocol.messages.tables import Cell, Column, Table
from thieves_protocol.text import ordinal, titled
from thieves_protocol.times import clock_face

from .tables import Field, figures, places, tabulate

_KINDS = {"": "races", "challenge": "challenges", "daily": "daily races", "round": "league rounds"}
_SHORTEST_BAR = 8
_RATING: list[Field[Rating]] = [
    figures("Rating", lambda it: f"{it.rating}{'?' * it.provisional}", "strong"),
    figures("Races", lambda it: it.races),
]
_STATISTICS: list[Field[Tally]] = [
    (Column("Game"), lambda it: Cell(titled(it.game), note="practice" if it.practice else _KINDS[it.kind])),
    figures("Played", lambda it: it.played),
    figures("First", lambda it: None if it.practice or it.kind == "daily" else it.first),
    figures("Solved", lambda it: it.solved),
    figures("Mean", lambda it: f"{it.total_home / max(it.played, 1):.1f}"),
    figures("Best", lambda it: it.best_home),
    figures("Fastest", lambda it: clock_face(it.best_time) if it.solved else None),
]
_PAR: list[Field[AgainstPar]] = [
    (Column("Bot"), lambda it: Cell(it.level.title())),
    figures("Ahead", lambda it: it.ahead),
    figures("Level", lambda it: it.equal),
    figures("Behind", lambda it: it.behind),
    figures("Mean", lambda it: f"{it.margin / (it.ahead + it.equal + it.behind):+.1f}", "strong"),
]
_ABOUT_PAR = "Cards home beside each bot's on the same deals, leaving out practice."
_RIVALS: list[Field[HeadToHead]] = [
    (Column("Rival"), lambda it: Cell(it.rival, "name" if it.rival.endswith("(bot)") else "player")),
    figures("Won", lambda it: it.won),
    figures("Tied", lambda it: it.tied),
    figures("Lost", lambda it: it.lost),
]


def leaderboard_table(ratings: list[Rating]) -> Table:
    fields: list[Field[Rating]] = [
        places(lambda it: ratings.index(it) + 1),
        (Column("Player"), lambda it: Cell(it.name, "player")),
    ]
    empty = "Nobody is rated at this game yet: quick matches are rated."
    return tabulate("Ratings", ratings, fields + _RATING, empty, _provisional(ratings), lambda it: it.name)


def profile_tables(profile: Profile, mine: bool) -> list[Table]:
    """The history comes first."""
    ratings: list[Field[Rating]] = [(Column("Game"), lambda it: Cell(titled(it.game))), *_RATING]
    unrated = "No ratings yet: quick matches are rated."
    no_duels, hidden = ("No duels yet.", "") if mine else ("No duels with you.", "Only duels with you show.")
    return [
        _history(profile, mine),
        tabulate("Statistics", profile.tallies + profile.own_clock, _STATISTICS, "No finished games yet."),
        tabulate("Ratings", profile.ratings, ratings, unrated, _provisional(profile.ratings)),
        _progress(profile.progress, unrated),
        tabulate("Par", profile.par, _PAR, "No games with a par yet.", _ABOUT_PAR),
        tabulate("Rivals", profile.rivals, _RIVALS, no_duels, hidden, lambda it: it.rival),
    ]


def _history(profile: Profile, mine: bool) -> Table:
    own = {race.race: it for race in profile.history for it in race.places if it.name == profile.name}

    def game(race: PastRace) -> Cell:
        rivals = ", ".join(f"{it.name} {it.home}" for it in race.places if it.name != profile.name)
        about = [
            "practice" * race.practice,
            rivals or (race.number and f"deal {race.number}"),
            f"rated {own[race.race].rating_change:+}" if race.rated and race.race in own else "",
        ]
        return Cell(race.title or titled(race.game), note=" · ".join(filter(None, about)))

    def place(race: PastRace) -> str | None:
        number = own[race.race].place if race.race in own and not race.practice else 0
        return ordinal(number) if number else None

    fields: list[Field[PastRace]] = [
        (Column("Date"), lambda it: Cell(role="day", value=it.date)),
        (Column("Game"), game),
        figures("Place", place),
        figures("Home", lambda it: own[it.race].home if it.race in own else None, "strong"),
    ]
    note = "" if mine else "Only public races show in someone else's history."
    return tabulate(
        "History", profile.history, fields, note or "No finished games yet.", note, race=lambda it: it.race
    )


def _progress(points: list[RatingPoint], empty: str) -> Table:
    low, high = (pick((it.rating for it in points), default=0) for pick in (min, max))
    scale = (DECK_SIZE - _SHORTEST_BAR) / max(high - low, 200)
    fields: list[Field[RatingPoint]] = [
        (Column("Date"), lambda it: Cell(role="day", value=it.date)),
        (Column("Game"), lambda it: Cell(titled(it.game))),
        figures("Rating", lambda it: it.rating, "strong"),
        (Column(), lambda it: Cell(role="bar", value=_SHORTEST_BAR + round((it.rating - low) * scale))),
    ]
    return tabulate("Progress", points, fields, empty, "The rating at the end of each day on which it moved.")


def _provisional(ratings: list[Rating]) -> str:
    note = "A rating marked ? is provisional: it rests on only a few races."
    return note if any(it.provisional for it in ratings) else ""
