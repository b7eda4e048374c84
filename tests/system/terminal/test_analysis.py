import pytest


@pytest.mark.ci_only
def test_a_refused_move_of_my_own_says_why_and_the_board_plays_on(solo):
    me = replay_of_twelve_draws(solo)
    me.type("e")
    me.expect("analysis")
    is_refused_and_plays_on(me)
    me.type("qv")
    me.expect("try it")
    me.type("t")
    me.expect("Find a better")
    is_refused_and_plays_on(me)


@pytest.mark.ci_only
def test_playing_from_a_replay_takes_over_the_screen_of_the_game_that_ended(solo):
    me = replay_of_twelve_draws(solo)
    me.type("Ge")
    me.expect("0 moves from move 12")
    me.type(" ")
    me.expect("1 move from move 12")
    me.type("h")
    me.expect("hint")
    me.expect("STOCK 51")
    me.type("uu")
    me.expect("STOCK 53")


def is_refused_and_plays_on(me):
    for key, words in (("u", "othing to undo"), ("1", "K♥ has nowhere to go"), ("3", "4♦ from column 3")):
        me.type(key)
        me.expect(words)


def replay_of_twelve_draws(solo):
    me = solo(deal=27)
    me.type("x " * 12)
    me.expect("STOCK 52")
    me.type("Qy")
    me.expect("v replay")
    me.type("v")
    me.expect("e try")
    return me
