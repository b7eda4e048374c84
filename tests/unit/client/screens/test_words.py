import re

from thieves_client.screens.words import time_of_day


def test_a_time_of_day_names_its_zone():
    assert re.fullmatch(r"\d\d:\d\d \S.*", time_of_day(1_900_000_000))
