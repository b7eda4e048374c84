"""A race and its result, in words that are true in any client."""

from thieves_protocol.cards import DECK_SIZE
from thieves_protocol.messages.lobby import Listing
from thieves_protocol.messages.race import Result, Sentence
from thieves_protocol.text import counted, ordinal
from thieves_protocol.times import MINUTE, clock_face, spell_time

from .deadlines import ready_by
from .state import Race

_NAMED = 2
_WATCHING = {
    "live": "Spectators see the boards live",
    "fair": "Spectators see only cards that every racer has seen",
    "after": "Spectators see the boards afterwards",
}


def detail(race: Race, grade: str, you: int | None) -> str:
    options, rated = race.options, race.policy.rated
    hoped = options.prefer_winnable and not race.setup.retry
    stakes = race.setup.stakes
    parts = [
        you is not None and not race.seats[you].ended and forfeit_news(race, you) and "You have won",
        race.setup.title,
        stakes and you is not None and race.seats[you].who.table == stakes.third_place and "For third place",
        race.policy.practice and "Practice",
        options.deal and f"Deal {options.deal}",
        options.best_of > 1 and f"Game {race.setup.game_number} of {options.best_of}",
        rated and "Rated",
        f"Winnable, {grade}" if grade else (rated or hoped) and "Random deal",
    ]
    return " · ".join(part for part in parts if part)


def terms(race: Race, grade: str) -> list[str]:
    options = race.options
    deal = "A secret deal, proven winnable" if options.winnable or grade else "A secret random deal"
    minutes, rest = divmod(options.limit, MINUTE)
    parts = [
        f"Deal {options.deal}" if options.deal else deal,
        f"Most cards home in {spell_time(options.limit) if rest else counted(minutes, 'minute')} wins",
        options.best_of > 1 and f"Best of {options.best_of}",
        options.take_back and "Cards may come back from home",
        options.waste == "top" and "Only the top of the waste shows",
        _WATCHING.get(options.watch or ""),
    ]
    return [part for part in parts if part]


def waiting(race: Race, you: int | None, note: str) -> Sentence:
    if race.phase != "waiting":
        return Sentence()
    unready = you is not None and race.seats[you].status == "waiting" and race.policy.waits_for_ready
    if not ready_by(race):
        text = f"{note[0].upper()}{note[1:]}." if note else awaited(race, you)
    elif race.setup.game_number > 1:
        text = "The next game starts in {left}, or when both are ready."
    elif unready:
        text = "Time left to get ready: {left}."
    else:
        text = "The race is called off if they are not ready in {left}."
    return Sentence(text, "warning" if note else "plain", "ready" if unready else "")


def awaited(race: Race, you: int | None = None) -> str:
    if missing := race.size - len(race.seats):
        return f"Waiting for {counted(missing, 'more player')}."
    unready = {index: seat.who.name for index, seat in enumerate(race.seats) if seat.status == "waiting"}
    if not (unready and race.deal and race.policy.waits_for_ready):
        return "Waiting for the deal."
    if you in unready:
        return "The race starts when everyone is ready."
    return f"Waiting for {listed(list(unready.values()))} to get ready."


def listed(names: list[str]) -> str:
    return " and ".join(names) if len(names) <= _NAMED else f"{names[0]} and {len(names) - 1} others"


def forfeit_news(race: Race, you: int) -> str:
    """For either side of a duel that a forfeit has decided, while the winner plays on."""
    if race.phase != "racing" or (rival := race.rival_of(you)) is None:
        return ""
    match race.seats[you].status, rival.status:
        case "racing", "forfeit":
            return f"you have won: {rival.who.name} forfeited. Finish the deal, or end your game now"
        case "forfeit", "racing":
            return f"you forfeited, so {rival.who.name} has won, and may finish the deal"
    return ""


def headline(race: Race, result: Result, you: int | None) -> Sentence:
    mine = next((place for place in result.places if place.seat == you), None)
    first = [place for place in result.places if place.place == 1]
    if mine and len(result.places) == 1 and race.policy.practice:
        if mine.home == DECK_SIZE:
            return Sentence(f"You won the deal in {clock_face(mine.time)}!", "good")
        return Sentence(f"Game over: {counted(mine.home, 'card')} home")
    if mine and first == [mine]:
        return Sentence("You win, with every card home!" if mine.home == DECK_SIZE else "You win!", "good")
    winner = f"{first[0].name} wins" if len(first) == 1 else "A tie"
    if result.places[0].table != result.places[-1].table:
        winner = "The deal is over"
    return Sentence(f"{winner}. You came {ordinal(mine.place)}." if mine and mine.place > 1 else winner)


def remark(race: Race, result: Result) -> str:
    if race.policy.rated and race.settled and all(place.rating is None for place in result.places):
        if race.counts_for_rating(result.places[0].table):
            return "No rating changes: these two have been rated enough today."
        return "No rating changes, because a player made no move."
    if race.options.best_of == 1 or race.setup.event:
        return ""
    score = ", ".join(f"{it.name} {it.wins}" for it in sorted(result.places, key=lambda it: -it.wins))
    ending = f"{result.match_winner} takes the match" if result.match_winner else "A level match"
    return f"{'Games so far' if result.more else ending}: {score}."


def par_words(par: dict[str, int], home: int | None) -> str:
    """Par, and how `home` compares with it. None is for someone who did not play."""
    if not par:
        return ""
    scores = f"Par: {', '.join(f'{level} bot {cards}' for level, cards in par.items())}."
    if home is None:
        return scores
    if home > max(par.values()):
        return f"{scores} You beat them all."
    # Of bots that are level, the stronger is named.
    reached = [level for level in reversed(par) if par[level] <= home]
    if not reached:
        nearest = min(par, key=par.__getitem__)
        return f"{scores} You were {par[nearest] - home} short of the {nearest} bot."
    best = max(reached, key=par.__getitem__)
    return f"{scores} You {'matched' if par[best] == home else 'beat'} the {best} bot."


def recap(result: Result) -> str:
    places = ", ".join(f"{ordinal(it.place)} {it.name} with {it.home} home" for it in result.places)
    return f"Last game: {places}."


def in_a_list(it: Listing, seated: int) -> str:
    deal = it.number and f"deal {it.number}"
    if it.practice:
        parts = ["practice", deal, *(f"{counted(racer.home, 'card')} home" for racer in it.players)]
    elif it.phase == "waiting":
        parts = [f"{seated} of {it.seats} seated", ", ".join(racer.name for racer in it.players), deal]
    else:
        more = f" +{seated - len(it.players)}" if seated > len(it.players) else ""
        parts = [", ".join(f"{racer.name} {racer.home}" for racer in it.players) + more, deal]
    return " · ".join(filter(None, [*parts, "rated" * it.rated]))
