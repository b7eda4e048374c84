import hashlib
from collections import Counter

import pytest

from tests.unit.protocol.fuzz import damaged, survivors
from thieves_protocol.errors import BadInput
from thieves_protocol.shuffle import (
    MAX_DEAL_NUMBER,
    commitment,
    numbered_deck,
    parse_deal_number,
    parse_seed,
    secret_deck,
)

SEEDS = [number.to_bytes(32, "big") for number in range(1040)]


def test_every_deck_has_two_of_each_card():
    numbered = map(numbered_deck, [1, 31_999, 32_000, MAX_DEAL_NUMBER])
    for deck in (*numbered, *map(secret_deck, SEEDS[:20])):
        assert sorted(deck) == sorted([*range(52)] * 2)


def test_the_secret_shuffle_never_changes_because_saved_replays_depend_on_it():
    assert hashlib.sha256(secret_deck(SEEDS[0])).hexdigest()[:16] == "b7ff96b484adc889"
    assert commitment(SEEDS[0]).hex()[:16] == "5d88315a50e91763"


def test_the_secret_shuffle_favours_no_card_in_any_place():
    seen = Counter(pair for seed in SEEDS for pair in enumerate(secret_deck(seed)))
    expected = len(SEEDS) / 52
    chi_square = sum((seen[place, card] - expected) ** 2 for place in range(104) for card in range(52))
    # A fair shuffle gives about 5,300, give or take 100.
    assert 4_900 < chi_square / expected < 5_700


@pytest.mark.parametrize("value", [12345, "12345", " #12345", "12,345", "12 345"])
def test_a_deal_number_is_read_as_people_write_it(value):
    assert parse_deal_number(value) == 12345


@pytest.mark.parametrize(
    ("text", "number"),
    [
        *((text, 123) for text in ("#ms123", "ms123", "# 00123", "# MS 00123", "123L", "0" * 17 + "123")),
        ("ms31999", 31_999),
        ("#12.345", 12_345),
        ("12345-67890-12345-67890", 12345678901234567890),
        ("# 12345 – 67890 – 12345 – 67890", 12345678901234567890),
    ],
)
def test_a_deal_number_is_read_as_pysolfc_shows_or_takes_it(text, number):
    assert parse_deal_number(text) == number


@pytest.mark.parametrize("text", ["ms32000", "#ms 1,000,000"])
def test_a_long_ms_number_is_refused_because_it_is_another_deal(text):
    with pytest.raises(BadInput, match="is another deal than"):
        parse_deal_number(text)


@pytest.mark.parametrize("value", [0, "", "-1", "1.5", "1,5", "²", MAX_DEAL_NUMBER + 1, "9" * 50])
def test_anything_else_is_no_deal_number(value):
    with pytest.raises(BadInput, match="deal number"):
        parse_deal_number(value)


def test_a_seed_is_read_with_any_kind_of_space_around_it():
    assert parse_seed(f"\u00a0{SEEDS[9].hex()}\r\n") == SEEDS[9]


def test_a_damaged_deal_number_or_seed_is_read_or_refused():
    numbers = survivors(parse_deal_number, damaged(["1", "#12,345", str(MAX_DEAL_NUMBER)], 3_000))
    assert all(1 <= number <= MAX_DEAL_NUMBER for number in numbers)
    assert {len(seed) for seed in survivors(parse_seed, damaged(["aB" * 32], 3_000))} == {32}
