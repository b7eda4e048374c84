"""The games. To add one, add a row."""

import re
from enum import Enum
from functools import cache, cached_property

from msgspec import Struct, structs

from thieves_protocol.cards import is_red, rank_of, suit_of
from thieves_protocol.errors import BadInput
from thieves_protocol.text import quoted


class Build(Enum):
    SUIT = "in the same suit"
    COLOUR = "in alternate colours"
    OTHER_SUIT = "in any other suit"

    def allows(self, card: int, onto: int) -> bool:
        if rank_of(card) + 1 != rank_of(onto):
            return False
        if self is Build.COLOUR:
            return is_red(card) != is_red(onto)
        return (suit_of(card) == suit_of(onto)) == (self is Build.SUIT)


class Game(Struct, frozen=True, dict=True):
    title: str
    columns: int
    depth: int
    face_down: int
    build: Build
    runs: bool
    passes: int
    aliases: tuple[str, ...] = ()
    take_back: bool = False

    @cached_property
    def name(self) -> str:
        return _slug(self.title)

    @cached_property
    def parents(self) -> tuple[bytes, ...]:
        """For each card, the cards that it may be built on."""
        return _parents(self.build)

    @cached_property
    def children(self) -> tuple[bytes, ...]:
        """For each card, the cards that may be built on it; and last, none for no card."""
        return tuple(bytes(card for card in range(52) if onto in self.parents[card]) for onto in range(53))


def _slug(text: str) -> str:
    words = re.findall(r"[^\W_]+", text.lower().replace("&", " and "))
    return "-".join({"40": "forty", "8": "eight", "10": "ten", "saint": "st"}.get(w, w) for w in words)


@cache
def _parents(build: Build) -> tuple[bytes, ...]:
    return tuple(bytes(onto for onto in range(52) if build.allows(card, onto)) for card in range(52))


_THIEVES_ALIASES = ("Napoleon at St Helena", "Roosevelt at San Juan", "Big Forty")

# fmt: off
GAMES = {game.name: game for game in (
    #    title                      columns, depth, face down, build, runs move, passes
    Game("Forty Thieves",           10, 4, 0, Build.SUIT,       False, 1, _THIEVES_ALIASES),
    Game("Forty and Eight",          8, 5, 0, Build.SUIT,       False, 2),
    Game("Josephine",               10, 4, 0, Build.SUIT,       True,  1),
    Game("Forty and Eight Classic",  8, 4, 0, Build.SUIT,       False, 2),
    Game("Limited",                 12, 3, 0, Build.SUIT,       False, 1),
    Game("Lucas",                   13, 4, 0, Build.SUIT,       True,  1),
    Game("Maria",                    9, 4, 0, Build.COLOUR,     False, 1),
    Game("Streets",                 10, 4, 0, Build.COLOUR,     False, 1),
    Game("Number Ten",              10, 4, 2, Build.COLOUR,     True,  1),
    Game("Rank and File",           10, 4, 3, Build.COLOUR,     True,  1),
    Game("Indian",                  10, 3, 1, Build.OTHER_SUIT, False, 1),
)}
# fmt: on

_BY_SPELLING = {
    _slug(spelling).replace("-", ""): game
    for game in GAMES.values()
    for spelling in (game.title, *game.aliases)
}
_WITH_TAKE_BACK = {name: structs.replace(game, take_back=True) for name, game in GAMES.items()}


def find_game(text: str, take_back: bool = False) -> Game:
    """The game of this name, however it is capitalised or spaced. Raises BadInput."""
    game = _BY_SPELLING.get(_slug(text[:100]).replace("-", ""))
    if game is None:
        raise BadInput(f"unknown game {quoted(text)}: choose from {', '.join(GAMES)}")
    return _WITH_TAKE_BACK[game.name] if take_back else game


def describe(game: Game) -> tuple[str, ...]:
    """The rules, in sentences for a help screen."""
    sentences = [
        "Send all 104 cards home: eight piles, built up by suit from ace to king.",
        f"Build down on the columns, {game.build.value}. Any card may fill an empty column.",
        "A run of any length moves as one."
        if game.runs
        else "Cards move one at a time; each empty column doubles the run that you can shift.",
        "Draw one card at a time; the top of the waste can be played.",
        "The stock is turned only once." if game.passes == 1 else "When the stock is empty, redeal once.",
        "A card may be taken back from home." if game.take_back else "A card that is home stays there.",
    ]
    if game.face_down:
        sentences.append("A face-down card turns over when it is uncovered.")
    return tuple(sentences)
