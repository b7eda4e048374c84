from datetime import datetime

import pytest

from thieves_protocol import dates
from thieves_protocol.errors import BadInput
from thieves_protocol.times import DAY, HOUR, WEEK, parse_time

BERLIN = "Europe/Berlin"
NOW = dates.instant(datetime(2031, 3, 25, 18), BERLIN)  # a Tuesday


@pytest.mark.parametrize(
    ("typed", "meant"),
    [
        ("19:30", "03-25 19:30"),
        ("17.30", "03-26 17:30"),
        (" Tue 19:30", "03-25 19:30"),
        ("tues. 7:30 AM", "04-01 07:30"),
        ("Thursdays at 7pm", "03-27 19:00"),
        ("tomorrow 12am", "03-26 00:00"),
        ("at 19h30", "03-25 19:30"),
        ("2031-04-25 19:30:00", "04-25 19:30"),
        ("2031-4-5T09:05", "04-05 09:05"),
    ],
)
def test_starts_are_read_as_people_type_them(typed, meant):
    assert f"{dates.parse_start(typed, BERLIN, NOW):%m-%d %H:%M}" == meant


@pytest.mark.parametrize(
    "typed",
    [
        "",
        "19",
        "25:00",
        "13pm",
        "t 19:30",
        "someday 19:30",
        "today 17:00",
        "2031-02-30 19:30",
        "9999-01-01 10:00",
        "1" * 999,
    ],
)
def test_anything_else_is_refused(typed):
    with pytest.raises(BadInput):
        dates.parse_start(typed, BERLIN, NOW)


def test_zones_go_by_their_name_or_their_city():
    assert list(map(dates.parse_zone, ["europe/berlin", "New York", "utc"])) == [
        BERLIN,
        "America/New_York",
        "UTC",
    ]
    with pytest.raises(BadInput, match="not a time zone"):
        dates.parse_zone("../../etc/passwd")


def test_daily_repeats_keep_their_local_time_for_years_even_one_that_the_clocks_skip():
    at, times = NOW, []
    for _ in range(800):
        at = dates.next_repeat("2031-03-26T02:30:00", BERLIN, DAY, at)
        times.append(dates.spell_start(at, BERLIN).split()[-2])
    assert (times.count("02:30"), times.count("03:30")) == (797, 3)


def test_shorter_repeats_are_evenly_spaced_and_a_week_can_be_typed():
    assert dates.next_repeat("2031-03-25T18:00:00", BERLIN, 5 * HOUR, NOW + 200 * 3600) == NOW + 205 * 3600
    assert parse_time("1w") == parse_time("1 week") == WEEK
