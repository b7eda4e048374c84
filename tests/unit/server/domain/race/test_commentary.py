import pytest
from msgspec.structs import replace

from tests.unit.server.domain.event.event_driver import EventDriver
from tests.unit.server.domain.race.race_driver import RaceDriver
from thieves_protocol.cards import make_card
from thieves_server.domain.event import deals
from thieves_server.domain.race import facts as f
from thieves_server.domain.race import views
from thieves_server.domain.race.commentary import Commentator
from thieves_server.domain.race.secrecy import Holdback
from thieves_server.domain.race.state import apply
from thieves_server.rules.board import Board
from thieves_server.rules.patience import Patience

KINGS = (bytes([make_card(13, 0)]),) * 10
QUEEN, FIVE = make_card(12, 0), make_card(5, 0)


def scored(order, names="AB", statuses=None, **options):
    """A race in which a card went home for each letter of `order`."""
    race = RaceDriver(names, **options).race
    seats = tuple(
        replace(
            seat,
            reached=tuple(at for at, letter in enumerate(order, 1) if letter == name),
            status=(statuses or {}).get(name, "racing"),
        )
        for name, seat in zip(names, race.seats, strict=True)
    )
    return replace(race, seats=seats)


def with_boards(race, *boards):
    seats = (replace(seat, patience=Patience(it)) for seat, it in zip(race.seats, boards, strict=True))
    return replace(race, seats=tuple(seats))


def board(waste, stock=()):
    return Board(KINGS, bytes(10), bytes(stock), bytes(waste))


def told(race):
    return Commentator(race).on_race({seat.who.table for seat in race.seats})


@pytest.mark.parametrize(
    ("order", "statuses", "words"),
    [
        ("", {}, "No card is home yet."),
        ("ABA", {}, "A leads by 1, with 2 home. B needs 2 more to lead."),
        ("ABBA", {}, "B leads by reaching 2 first. A needs 1 more to lead."),
        (
            "AAAAABBB",
            {},
            "A leads by 2, with 5 home. B needs 3 more to lead. B has sent the last 3 cards home.",
        ),
        ("BBBBAAAAABA", {}, "A leads by 1, with 6 home, from 4 behind. B needs 2 more to lead."),
        ("AAB", {"A": "done"}, "A leads by 1, with 2 home. B needs 2 more to win. A has finished."),
        ("AAB", {"B": "done"}, "A leads by 1, with 2 home. B has finished."),
        ("AAB", {"A": "forfeit"}, "B has won, with 1 card home. A has forfeited."),
        ("AAB", {"A": "done", "B": "done"}, "A won by 1, with 2 home."),
        ("", {"A": "done", "B": "done"}, "Nobody got a card home."),
    ],
)
def test_a_duel(order, statuses, words):
    assert told(scored(order, statuses=statuses)).text == words


def test_a_leader_who_has_finished_still_leads_and_is_chased_by_the_best_who_play_on():
    found = told(scored("CDCBBBABDC", "ABCDE", {"B": "done", "C": "done", "E": "done"}))
    assert found.leader == 1
    assert found.text == "B leads C by 1, with 4 home. D needs 3 more to lead. B and 2 others have finished."


def test_nobody_is_told_to_pass_a_leader_with_every_card_home():
    text = told(scored("A" * 104, "ABC", {"A": "won"})).text
    assert text == "A leads by 104, with 104 home. A has every card home."


@pytest.mark.parametrize("waste", ["all", "top"])
@pytest.mark.parametrize(("watch", "shown"), [("live", True), ("fair", False), ("after", False)])
def test_only_a_board_that_watchers_see_is_called_stuck(watch, shown, waste):
    race, rival = scored("A", watch=watch, waste=waste), board([FIVE], stock=[FIVE])
    stuck, free = (told(with_boards(race, board([top]), rival)) for top in (FIVE, QUEEN))
    assert (stuck != free, stuck.stuck, "A is stuck." in stuck.text) == (shown, [0] * shown, shown)


def test_a_fair_board_is_called_stuck_once_it_is_no_longer_held_but_never_in_a_pause():
    race = with_boards(scored("A", watch="fair"), board([FIVE]), board([QUEEN]))
    assert told(race).stuck == [0]
    assert told(replace(race, phase="paused")).stuck == []


def test_what_lies_under_the_top_of_the_waste_changes_no_word():
    race = scored("A", waste="top")
    one, other = (told(with_boards(race, board([it, FIVE]), board([QUEEN]))) for it in (FIVE, QUEEN))
    assert one == other
    assert one.stuck == [0]


def test_a_held_board_has_its_own_last_move_and_not_its_players():
    driver = RaceDriver(watch="fair")
    driver.play(0, "draw")
    driver.play(1, "draw")
    (live,) = views.watched_boards(driver.race, Holdback(), [0])
    driver.play(0, "draw")
    (held,) = views.watched_boards(driver.race, Holdback(), [0])
    assert held.held
    assert (held.last, held.card) == ("draw", live.card)


def test_a_match_among_friends_has_its_score():
    race = scored("A", statuses={"A": "done", "B": "done"}, deal=None, begin=False, best_of=3)
    race = replace(race, began=True, phase="over")
    assert told(race).text.endswith("A leads the match 1–0.")
    seats = (replace(race.seats[0], who=replace(race.seats[0].who, wins=1)), race.seats[1])
    second = replace(race, seats=seats, setup=replace(race.setup, game_number=2))
    assert told(second).text.endswith("A takes the match, 2–0.")


def before_and_after(driver, result):
    """The last sentence for each table of the next round, before its deal and after it."""
    driver.start()
    opened = apply(None, f.Opened(deals.setup(driver.event, driver.event.deal), None), 1)
    found = []
    for race in (opened, driver.play(result)):
        tables = sorted({seat.who.table for seat in race.seats})
        found.append([Commentator(race).on_table(it).text.rpartition(". ")[2] for it in tables])
    return found


def test_a_knockout_names_the_next_stage_the_title_and_third_place():
    driver = EventDriver("knockout", "ABCD")
    driver.event = replace(driver.event, plan=replace(driver.event.plan, third_place=True))
    assert before_and_after(driver, {"A": 1, "D": 2, "C": "absent"}) == [
        ["The winner goes to the final."] * 2,
        ["D goes to the final.", "B goes to the final."],
    ]
    assert before_and_after(driver, {"B": 3}) == [
        ["The winner takes the title.", "The winner takes third place."],
        ["B takes the title.", "It is level, so the higher seed takes third place."],
    ]


def test_a_swiss_round_counts_points():
    driver = EventDriver("swiss", "ABCD")
    assert before_and_after(driver, {"A": 5})[1] == ["A gets a point.", "A draw: half a point each."]
    before, after = before_and_after(driver, {"A": 1, "B": 2, "C": "forfeit", "D": "forfeit"})
    assert before[0] == "The winner gets a point."
    assert after == ["B gets a point.", "Both lose the match."]


def test_all_play_gives_a_point_for_each_player_beaten():
    found = before_and_after(EventDriver("all-play", "ABC"), {"C": 2})
    assert found == [["Each player beaten is worth a point."], ["C gets 2 points."]]


def test_an_events_match_is_not_decided_by_its_first_game():
    driver = EventDriver("knockout", "AB", best_of=3)
    driver.start()
    assert told(driver.play({"B": 1})).text.endswith("B leads the match 1–0. The winner takes the title.")
    assert told(driver.play({"B": 1})).text.endswith("home. B takes the title.")


def test_a_round_has_its_leader_and_its_closest_table():
    race = scored("CCCCDABAC", "ABCD", setup={"stakes": f.Stakes(True, 1)})
    seats = (replace(seat, who=replace(seat.who, table=n // 2)) for n, seat in enumerate(race.seats))
    found = told(replace(race, seats=tuple(seats)))
    assert (found.leader, found.text) == (
        2,
        "Still playing: 2 of 2 tables. C has most cards home: 5. Table 1 is closest: A leads 2–1."
        " The winners go to the final.",
    )


@pytest.mark.parametrize(
    ("scorers", "words"),
    [("CCCCDABAC", "The final is closest: A"), ("AAAABCDCA", "The match for third place is closest: C")],
)
def test_a_knockouts_last_tables_are_called_by_their_names(scorers, words):
    race = scored(scorers, "ABCD", setup={"stakes": f.Stakes(True, 0, third_place=1)})
    seats = (replace(seat, who=replace(seat.who, table=n // 2)) for n, seat in enumerate(race.seats))
    assert f"{words} leads 2–1." in told(replace(race, seats=tuple(seats))).text
