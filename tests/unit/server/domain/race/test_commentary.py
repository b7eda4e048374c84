from msgspec.structs import replace

from thieves_protocol.messages.race import Racer
from thieves_server.domain.race.commentary import commentary


def duels(**homes):
    """By table and then best first."""
    return [
        Racer(
            seat="ABCD".index(name[0]), name=name, status="racing", home=home, table=n // 2, place=n % 2 + 1
        )
        for n, (name, home) in enumerate(homes.items())
    ]


def test_a_new_leader_is_told_of_with_the_table_only_if_there_are_several():
    before, now = duels(Ana=5, Bo=1, Cy=3, Di=2), duels(Ana=6, Bo=1, Di=4, Cy=3)
    assert commentary(before, now) == "Di takes the lead at table 2, 4 to 3."
    assert commentary(duels(Ana=0, Bo=0), duels(Ana=1, Bo=0)) == "Ana takes the lead, 1 to 0."


def test_someone_alone_leads_nobody():
    assert commentary(duels(Ana=0), duels(Ana=1)) == ""


def test_a_finish_comes_before_a_change_of_lead():
    bo, ana = duels(Bo=2, Ana=1)
    line = commentary(duels(Ana=1, Bo=0), [bo, replace(ana, status="done")])
    assert line == "Ana finishes with 1 card home. Bo takes the lead, 2 to 1."
