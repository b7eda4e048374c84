from datetime import date, datetime

import pytest

from tests.unit.protocol.fuzz import damaged, survivors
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
        ("tonight 9:30", "03-25 21:30"),
        ("9.30 tonight", "03-25 21:30"),
        ("tonight at 9", "03-25 21:00"),
        ("tonight 21:30", "03-25 21:30"),
        ("tonight 12:30", "03-26 00:30"),
        ("tonight 1am", "03-26 01:00"),
        ("this evening at 7 o'clock", "03-25 19:00"),
        ("tomorrow evening 7:30", "03-26 19:30"),
        ("tomorrow 9:30", "03-26 09:30"),
        ("7:30 in the morning", "03-26 07:30"),
        ("fri night 8", "03-28 20:00"),
        ("sat afternoon 12:30", "03-29 12:30"),
        ("1930", "03-25 19:30"),
        ("0730", "03-26 07:30"),
        ("730pm", "03-25 19:30"),
        ("wed 1930 hrs", "03-26 19:30"),
        ("tue19:30", "03-25 19:30"),
        ("19h", "03-25 19:00"),
        ("19:30 Uhr", "03-25 19:30"),
        ("noon", "03-26 12:00"),
        ("12 noon tomorrow", "03-26 12:00"),
        ("midnight", "03-26 00:00"),
        ("fri midnight", "03-29 00:00"),
        ("fri 24:00", "03-29 00:00"),
        ("7:30pm tue", "03-25 19:30"),
        ("7:30\u202fp.m. on Wednesday", "03-26 19:30"),
        ("this fri 7pm", "03-28 19:00"),
        ("next tue 7pm", "04-01 19:00"),
        ("5 Apr 19:30", "04-05 19:30"),
        ("5 Apr 1930", "04-05 19:30"),
        ("Sat, April 5th, 2031 at 7 PM", "04-05 19:00"),
        ("7pm on the 5th of April", "04-05 19:00"),
        ("19:30 5 Apr", "04-05 19:30"),
        ("Apr 5 7pm", "04-05 19:00"),
        ("5.4.2031 19.30", "04-05 19:30"),
        ("25/04/2031 19:30", "04-25 19:30"),
        ("4/25 7pm", "04-25 19:00"),
        ("in 90 min", "03-25 19:30"),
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
        "tonight",
        "tonight 9am",
        "morning 19:30",
        "5 Apr",
        "5 Apr 2031",
        "25 Mar 17:00",
        "19:30 EST",
        "19:30 20:30",
        "19:75",
        "every tue 19:30",
        "in 999999999w",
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


@pytest.mark.parametrize(
    ("typed", "said"),
    [
        ("tue 7:30", "07:30 or 19:30"),
        ("4/5 19:30", "5 Apr 2031 or 4 May 2031"),
        ("next fri 19:30", "28 Mar 2031 or 4 Apr 2031"),
        ("fri 5 Apr 19:30", "is a Saturday"),
    ],
)
def test_a_start_that_could_be_two_is_refused_with_both(typed, said):
    with pytest.raises(BadInput, match=said):
        dates.parse_start(typed, BERLIN, NOW)


def test_a_date_with_no_year_is_the_next_one():
    assert dates.parse_start("5 Jan 19:30", BERLIN, NOW) == datetime(2032, 1, 5, 19, 30)
    days = [str(dates.parse_day(it, date(2031, 3, 25))) for it in ("1 Apr", "mon", "tue", "1 March 2031")]
    assert days == ["2031-04-01", "2031-03-31", "2031-03-25", "2031-03-01"]


def test_after_midnight_it_is_still_tonight():
    now = dates.instant(datetime(2031, 3, 26, 0, 10), BERLIN)
    assert dates.parse_start("tonight 1am", BERLIN, now) == datetime(2031, 3, 26, 1)


def test_a_damaged_start_is_read_or_refused():
    texts = damaged(["Sat, April 5th, 2031 at 7 PM", "tonight 9:30", "25/04/2031 1930", "in 2h"], 4_000)
    for start in survivors(lambda text: dates.parse_start(text, BERLIN, NOW), texts):
        assert dates.instant(start, BERLIN) >= NOW


@pytest.mark.parametrize(
    ("typed", "likely"),
    [
        ("EST", "America/New_York"),
        ("mst", "America/Denver or America/Phoenix"),
        ("GMT", "Europe/London"),
        ("CET", "Europe/Berlin"),
        ("IST", "Asia/Kolkata or Europe/Dublin"),
        ("Pacific Time", "America/Los_Angeles"),
        ("West", "Europe/Lisbon"),
        ("Victoria", "America/Vancouver"),
        ("Berln", "Europe/Berlin"),
        ("Etc/GMT+2", "Europe/Berlin"),
        ("UTC+2", "Europe/Berlin"),
    ],
)
def test_a_word_that_is_not_one_places_zone_is_refused_with_the_likely_ones(typed, likely):
    with pytest.raises(BadInput, match=likely):
        dates.parse_zone(typed)
