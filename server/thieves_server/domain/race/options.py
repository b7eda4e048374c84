"""Checking what someone asks a race to be."""

from msgspec.structs import replace

from thieves_protocol.errors import BadInput
from thieves_protocol.messages.race import Options, WatchMode
from thieves_protocol.messages.windows import LONGEST_WINDOW
from thieves_protocol.shuffle import parse_deal_number
from thieves_protocol.text import quoted
from thieves_protocol.times import DAY, MINUTE, SECOND, spell_time

from ...rules.games import find_game
from ...solver.bots import LEVELS
from ...solver.search import SOLVABLE, require_solver
from ..shapes import recast
from .facts import Occupant, Terms

MOST_SEATS = 16
LONGEST_MATCH = 15
LONGEST_LIMIT = DAY
LONGEST_COUNTDOWN = 5 * MINUTE
SHORTEST_WINDOW = 5 * SECOND


def check_options(options: Options, usual_watch: WatchMode = "live") -> Terms:
    """The options as they are stored: names spelt our way, and nothing left open. Raises ThievesError."""
    game = find_game(options.game)
    bots = tuple(map(check_level, options.bots))
    if not 1 <= options.players <= MOST_SEATS:
        raise BadInput(f"a race seats 2 to {MOST_SEATS} players; for more, hold an event")
    if len(bots) >= options.players:
        raise BadInput(f"{len(bots)} bots leave you no seat in a race for {options.players}")
    if not SECOND <= options.limit <= LONGEST_LIMIT:
        raise BadInput(f"the time limit must be between 1s and {spell_time(LONGEST_LIMIT)}")
    if not 0 <= options.countdown <= LONGEST_COUNTDOWN:
        raise BadInput(f"the countdown can be at most {spell_time(LONGEST_COUNTDOWN)}")
    if options.best_of not in range(1, LONGEST_MATCH + 1, 2):
        raise BadInput(f"best of N needs an odd N, at most {LONGEST_MATCH}")
    if options.best_of > 1 and options.players != 2:
        raise BadInput("best of N is for two players")
    if options.deal and options.best_of > 1:
        raise BadInput("best of N deals afresh for each game, so it cannot use a numbered deal")
    if options.deal and options.winnable:
        raise BadInput("choose a numbered deal or a winnable one, not both")
    if options.winnable:
        require_solver(game)
    deal = options.deal and str(parse_deal_number(options.deal))
    watch = options.watch or usual_watch
    terms = replace(recast(options, Terms), game=game.name, bots=bots, deal=deal, watch=watch)
    if deal or options.winnable or game.name not in SOLVABLE:
        terms = replace(terms, prefer_winnable=False)
    return replace(terms, countdown=0, public=False) if terms.players == 1 else terms


def check_window(length: int) -> int:
    """For how long a deal is open, in milliseconds. Raises BadInput."""
    if not SHORTEST_WINDOW <= length <= LONGEST_WINDOW:
        raise BadInput(
            f"a deal can be open for {spell_time(SHORTEST_WINDOW)} to {spell_time(LONGEST_WINDOW)}"
        )
    return length


def check_level(text: str) -> str:
    """A bot's level, by name or by number from 1."""
    level = {str(number): name for number, name in enumerate(LEVELS, 1)}.get(
        text.strip(), text.strip().lower()
    )
    if level not in LEVELS:
        raise BadInput(f"unknown bot level {quoted(text)}: choose from {', '.join(LEVELS)}")
    return level


def bot_occupants(levels: tuple[str, ...]) -> tuple[Occupant, ...]:
    """People cannot take a name that ends like these do."""
    occupants = []
    for index, level in enumerate(levels):
        number = f" {levels[: index + 1].count(level)}" if levels.count(level) > 1 else ""
        occupants.append(Occupant("", f"{level.title()}{number} (bot)", bot=level))
    return tuple(occupants)
