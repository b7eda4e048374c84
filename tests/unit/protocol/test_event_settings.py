"""An event's settings as people type them."""

import pytest

from thieves_protocol.dates import instant, parse_start
from thieves_protocol.errors import BadInput
from thieves_protocol.event_settings import SETTINGS, edit_request, parse_repeat, read_settings
from thieves_protocol.messages.evenings import EditEvent
from thieves_protocol.messages.events import EventView
from thieves_protocol.messages.race import Options
from thieves_protocol.times import DAY, WEEK

READ = {it.flag: it.read for it in SETTINGS}


def view(**fields):
    return EventView("e", "Club", "swiss", Options(players=9, limit=5000), "check-in", **fields)


def test_a_repeat_is_read_as_people_type_it():
    assert set(map(parse_repeat, ["1w", "7d", "week", "Weekly", " every week", "7 days"])) == {WEEK}
    assert list(map(parse_repeat, ["daily", "day", "fortnightly", "2 weeks"])) == [
        DAY,
        DAY,
        2 * WEEK,
        2 * WEEK,
    ]


@pytest.mark.parametrize(
    ("flag", "typed"),
    [("every", "7"), ("every", "monthly"), ("rounds", "²"), ("rounds", "9" * 5000), ("players", "0")],
)
def test_what_cannot_be_read_is_refused(flag, typed):
    with pytest.raises(BadInput):
        READ[flag](typed)


def test_none_takes_a_setting_away():
    assert [READ[flag]("None") for flag in ("start", "every", "season", "break")] == ["", 0, "", -1]


def test_every_setting_that_a_server_can_change_has_a_flag():
    changeable = {*EditEvent.__struct_fields__, *Options.__struct_fields__} - {
        "id",
        "event",
        "options",
        "bots",
        "prefer_winnable",
    }
    assert {it.field for it in SETTINGS} == changeable


@pytest.mark.parametrize(
    ("word", "options"), [("usually", (False, True)), ("yes", (True, False)), ("no", (False, False))]
)
def test_one_setting_says_how_much_a_winnable_deal_is_wanted(word, options):
    now = view()
    now.options = Options(prefer_winnable=word != "usually", winnable=word == "usually")
    now.options = edit_request(now, read_settings({"winnable": word}), "").options
    assert (now.options.winnable, now.options.prefer_winnable) == options
    assert next(it.as_field(now).value for it in SETTINGS if it.field == "winnable") == word


def test_every_setting_is_shown_in_a_form_that_is_read_back():
    now = view(starts_at=1_934_904_600, zone="Europe/Berlin", every=WEEK, break_time=0, rated=True)
    now.options = Options(watch="fair")
    read = read_settings({it.field: it.as_field(now).value for it in SETTINGS})
    assert instant(parse_start(read.pop("start"), now.zone, 1_900_000_000), now.zone) == now.starts_at
    assert read == {name: getattr(now.options, name, getattr(now, name, None)) for name in read}


def test_one_race_option_leaves_the_others_as_they_are():
    request = edit_request(view(), {"best_of": 3, "rounds": 2}, "")
    assert request == EditEvent("e", options=Options(players=9, limit=5000, best_of=3), rounds=2)


def test_a_new_start_keeps_the_events_zone_or_takes_mine():
    assert edit_request(view(), {"start": "19:30"}, "Asia/Tokyo").zone == "Asia/Tokyo"
    assert (
        edit_request(view(starts_at=1, zone="Europe/Berlin"), {"start": "19:30"}, "Asia/Tokyo").zone is None
    )
    with pytest.raises(BadInput, match="has none"):
        edit_request(view(), {"zone": "UTC"}, "")
    with pytest.raises(BadInput, match="has no name"):
        edit_request(view(), {"start": "19:30"}, "")


@pytest.mark.parametrize("field", ["every", "window", "break_time", "limit"])
def test_a_span_that_could_be_hours_or_minutes_is_refused_with_both(field):
    setting = next(it for it in SETTINGS if it.field == field)
    with pytest.raises(BadInput, match="24h or 24m"):
        setting.read("24:00")
