"""Which event a member checks in to."""

from thieves_client.model.evenings import next_for_me
from thieves_protocol.messages.events import EventListing


def listed(name, phase="check-in", **fields):
    return EventListing(event=name, name=name, format="swiss", phase=phase, date=0, **fields)


def test_the_next_event_is_the_one_that_i_play_in_and_otherwise_the_soonest_open_to_me():
    preferred = [
        listed("mine", "break", checked_in=True),
        listed("late", "playing", may_enter=True),
        listed("tonight", starts_at=10, checked_in=True),
        listed("next week", starts_at=20, may_enter=True),
    ]
    closed = [listed("past", "over", checked_in=True), listed("not mine", starts_at=5)]
    for index, wanted in enumerate(preferred):
        assert next_for_me([*closed, *reversed(preferred[index:])]) is wanted
    assert next_for_me(closed) is None
