import pytest
from msgspec import structs

from tests.unit.server.rules.boards import THIEVES, dealt
from thieves_protocol.errors import BadInput
from thieves_protocol.records import Record
from thieves_server.rules.records import numbered_deal, set_up, verify

DEAL = numbered_deal(THIEVES, 7)
WRITTEN_OUT = Record(game="forty-thieves", columns=DEAL["columns"], stock=DEAL["stock"])


def test_a_deal_that_is_written_out_is_the_same_deal():
    assert set_up(WRITTEN_OUT) == (THIEVES, dealt(THIEVES, 7))


@pytest.mark.parametrize(("move", "reason"), [("redeal", "has no redeal"), ("jump", "is not a move")])
def test_a_record_is_replayed_up_to_its_first_bad_move(move, reason):
    seen = verify(structs.replace(WRITTEN_OUT, moves=["draw", move, "draw"]))
    assert (seen["ok"], seen["at"], seen["stock"]) == (False, 1, 63)
    assert reason in seen["reason"]


@pytest.mark.parametrize(
    ("changes", "reason"),
    [
        ({"columns": None, "stock": None}, "needs a deal"),
        ({"stock": None}, "needs both"),
        ({"number": 8}, "disagree"),
        ({"seed": "abc"}, "64 hexadecimal digits"),
        ({"columns": DEAL["columns"][1:]}, "10 columns, not 9"),
        ({"stock": DEAL["stock"][1:]}, "two of each card"),
        ({"stock": ["1X"]}, "is not a card"),
        ({"hidden": [4] * 10}, "last card face up"),
    ],
)
def test_a_deal_that_cannot_be_read_is_refused_with_the_reason(changes, reason):
    with pytest.raises(BadInput, match=reason):
        verify(structs.replace(WRITTEN_OUT, **changes))
