import pytest

from thieves_protocol.errors import BadInput
from thieves_server.rules.games import GAMES, find_game


@pytest.mark.parametrize(
    ("text", "name"),
    [
        ("FORTY THIEVES", "forty-thieves"),
        ("Napoleon at St. Helena", "forty-thieves"),
        ("roosevelt-at-san-juan", "forty-thieves"),
        ("big forty", "forty-thieves"),
        ("Forty & Eight", "forty-and-eight"),
        ("40&8", "forty-and-eight"),
        ("rank_and_file", "rank-and-file"),
    ],
)
def test_a_game_is_found_however_it_is_spelt(text, name):
    assert find_game(text) is GAMES[name]


@pytest.mark.parametrize("text", ["", "klondike", "\x1b[2J" * 10_000], ids=["empty", "other", "escapes"])
def test_an_unknown_game_lists_the_known_ones_in_one_plain_line(text):
    with pytest.raises(BadInput, match=r"unknown game.*forty-thieves.*indian") as error:
        find_game(text)
    assert str(error.value).isprintable()
