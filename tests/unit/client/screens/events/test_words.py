import re

from thieves_client.screens.events.words import attendance, time_of_day
from thieves_protocol.messages.events import Standing, Standings


def test_nobody_is_still_expected_once_an_event_is_over():
    row = Standing(entrant=0, name="Ana", attendance="expected")
    words = [attendance(row, Standings("event", [row], final=final)) for final in (False, True)]
    assert words == ["not here", "absent"]


def test_a_time_of_day_names_its_zone():
    assert re.fullmatch(r"\d\d:\d\d \S.*", time_of_day(1_900_000_000))
