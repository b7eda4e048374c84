import pytest

from thieves_server.store.redis_primary import View, agreed

OLD, NEW = View("old", 1, False, 5), View("new", 2, False, 7)
OLD_DOWN = OLD._replace(sound_until=0)
LEADING = View("old", 2, True, 5)


@pytest.mark.parametrize(
    ("views", "expected"),
    [
        pytest.param([OLD, OLD, OLD], ("old", 5), id="all agree"),
        pytest.param([OLD, OLD], ("old", 5), id="one is gone"),
        pytest.param([OLD], ("", 0), id="two are gone"),
        pytest.param([], ("", 0), id="all are gone"),
        pytest.param([OLD, OLD, OLD_DOWN], ("old", 5), id="one cannot reach it"),
        pytest.param([OLD, OLD_DOWN, OLD_DOWN], ("old", 0), id="two cannot reach it"),
        pytest.param([OLD, OLD, LEADING], ("", 0), id="it has woken during a failover"),
        pytest.param([OLD, OLD, NEW], ("", 0), id="only one knows of the new one"),
        pytest.param([LEADING, NEW, NEW], ("new", 7), id="the leader is still moving replicas"),
    ],
)
def test_which_primary_three_sentinels_vouch_for(views, expected):
    assert agreed(views, 3) == expected
