"""Which event a member checks in to."""

from thieves_client.model.event_lists import next_for_me
from thieves_protocol.messages.events import EventListing

HOUR = 3600
NOW = 1000 * HOUR


def listed(name, phase="check-in", **fields):
    return EventListing(event=name, name=name, format="swiss", phase=phase, date=0, **fields)


def test_the_next_event_is_the_one_that_i_play_in_and_otherwise_the_nearest_open_to_me():
    preferred = [
        listed("mine", "break", round=1, starts_at=NOW - 3 * HOUR, checked_in=True),
        listed("just begun", "playing", round=1, starts_at=NOW - HOUR, may_enter=True),
        listed("tonight", starts_at=NOW + 2 * HOUR, checked_in=True),
        listed("next week", starts_at=NOW + 168 * HOUR, may_enter=True),
        listed("a long league", "playing", round=5, checked_in=True),
    ]
    closed = [listed("past", "over", starts_at=NOW, checked_in=True), listed("not mine", starts_at=NOW)]
    for index, wanted in enumerate(preferred):
        assert next_for_me([*closed, *reversed(preferred[index:])], NOW) is wanted
    assert next_for_me(closed, NOW) is None
