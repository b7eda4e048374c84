import pytest

from tests.unit.protocol.fuzz import damaged, survivors
from thieves_protocol.errors import BadInput
from thieves_protocol.times import DAY, MINUTE, SECOND, clock_face, parse_time, spell_time

SECONDS = {
    "0": 0,
    "90s": 90,
    "15 MIN": 900,
    "15:00 min": 900,
    "1:30h": 5400,
    "1.25h": 4500,
    "1:07:42": 4062,
    "1h30": 5400,
    "1,5h": 5400,
    "1 hour and 30 minutes": 5400,
    "2d 1s": 172_801,
}


@pytest.mark.parametrize(("text", "seconds"), SECONDS.items())
def test_a_time_is_read_as_people_write_it(text, seconds):
    assert parse_time(text) == parse_time(spell_time(seconds * SECOND)) == seconds * SECOND


def test_a_bare_number_needs_a_unit_to_be_implied():
    assert parse_time("15", MINUTE) == 15 * MINUTE
    with pytest.raises(BadInput):
        parse_time("15")


@pytest.mark.parametrize("text", ["", "-5m", "5x", "1m1h", "1m1m", "1:60", "nan", "1e9s", "1,000s", "5s 3"])
def test_anything_else_is_refused_with_examples(text):
    with pytest.raises(BadInput, match="90s, 15m"):
        parse_time(text)


def test_a_huge_time_is_refused():
    with pytest.raises(BadInput):
        parse_time("1" * 5_000_000 + "s")


def test_a_damaged_time_is_read_or_refused():
    for time in survivors(parse_time, damaged(list(SECONDS), 8_000)):
        assert isinstance(time, int) and time >= 0


def test_a_clock_shows_hours_only_when_it_has_some_and_stops_at_zero():
    assert list(map(clock_face, [-1, 462_999, 4_062_000])) == ["00:00", "07:42", "1:07:42"]


def test_a_clock_of_a_day_or_more_counts_days():
    assert list(map(clock_face, [DAY - 1, DAY, 7 * DAY - 26 * SECOND])) == ["23:59:59", "1d 0h", "6d 23h"]


@pytest.mark.parametrize(
    ("text", "bare", "spellings"),
    [
        ("48:00", DAY, "48h or 48m"),
        ("0:30", DAY, "30m or 30s"),
        ("24:00", None, "24h or 24m"),
        ("1:30", MINUTE, "1h30m or 1m30s"),
        ("1.30h", MINUTE, "1h30m or 1h18m"),
    ],
)
def test_a_time_that_could_mean_two_things_is_refused_with_both(text, bare, spellings):
    with pytest.raises(BadInput, match=f"write {spellings}$"):
        parse_time(text, bare)


def test_where_minutes_are_usual_a_colon_is_read_as_on_a_races_clock():
    assert [parse_time(it, MINUTE) // SECOND for it in ("15:00", "0:30", "90:00")] == [900, 30, 5400]
    assert parse_time("1:30", SECOND) == 90 * SECOND
