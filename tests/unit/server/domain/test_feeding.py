from thieves_server.domain.careers import (
    MOST_DUELS_A_DAY,
    MOST_GAIN_FROM_PROVISIONAL,
    Career,
    Duellist,
    Skill,
    after_duel,
)

GAME, DAY = "forty-thieves", 24 * 3600


def beat(career, rival, date=DAY, skill=Skill()):  # noqa: B008
    return after_duel(Duellist("me", career, 1), Duellist(rival, Career({GAME: skill}), 2), GAME, date)[0]


def test_fresh_names_give_only_so_much_in_a_day_and_settled_ones_are_not_limited():
    career = Career()
    for number in range(30):
        career = beat(career, f"fresh {number}")
    assert career.skill(GAME).rating == 1500 + MOST_GAIN_FROM_PROVISIONAL
    for more in (beat(career, "fresh", 2 * DAY), beat(career, "old hand", skill=Skill(races=10))):
        assert more.skill(GAME).rating > career.skill(GAME).rating
    assert beat(career, "fresh", 0).skill(GAME).rating == career.skill(GAME).rating


def test_the_same_two_are_rated_only_so_often_in_a_day():
    career = Career()
    for date in [DAY] * 9 + [2 * DAY]:
        career = beat(career, "friend", date)
    assert career.skill(GAME).races == MOST_DUELS_A_DAY + 1
    assert [it.date for it in career.progress] == [2 * DAY, DAY]
