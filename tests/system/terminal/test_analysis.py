import pytest


@pytest.mark.ci_only
def test_a_refused_move_of_my_own_says_why_and_the_board_plays_on(solo):
    me = solo(deal=27)
    me.type("x " * 12)
    me.expect("STOCK 52")
    me.type("Qy")
    me.expect("v replay")
    me.type("v")
    me.expect("e try")
    me.type("e")
    me.expect("analysis")
    is_refused_and_plays_on(me)
    me.type("qv")
    me.expect("try it")
    me.type("t")
    me.expect("Find a better")
    is_refused_and_plays_on(me)


def is_refused_and_plays_on(me):
    for key, words in (("u", "othing to undo"), ("1", "K♥ has nowhere to go"), ("3", "4♦ from column 3")):
        me.type(key)
        me.expect(words)
