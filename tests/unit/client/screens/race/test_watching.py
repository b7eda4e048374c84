import re

import pytest
from msgspec.structs import replace

from tests.unit.client.fake_shell import FakeShell
from thieves_client.screens.words import card_name
from thieves_protocol.messages.lobby import GetProfile
from thieves_protocol.messages.race import Commentary, Hurry, Place, Progress, Racer, Result
from thieves_protocol.notation import Move


def watching_a_round(**homes):
    """A spectator of duels, with the racers by table and then best first, as a server sends them."""
    shell = FakeShell()
    shell.hear(replace(shell.state.race, you=None, event="event"))
    racers = [
        Racer(seat=seat, name=name, status="racing", home=home, table=seat // 2, place=seat % 2 + 1)
        for seat, (name, home) in enumerate(homes.items())
    ]
    shell.hear(Progress(racers, len(racers)))
    return shell


def test_the_leader_is_the_whole_rounds():
    shell = watching_a_round(Ana=5, Bo=1, Cy=30, Di=20)
    assert shell.canvas().lines()[1].split()[:3] == ["Table", "2", "Cy"]


def test_the_leader_is_whom_the_server_names_also_once_they_have_finished():
    shell = watching_a_round(Ana=1, Bo=0, Cy=1, Di=0)
    ana, bo, cy, di = shell.state.progress.players
    shell.hear(Progress([ana, bo, replace(cy, status="done"), di], 4))
    shell.hear(Commentary("", leader=2))
    assert shell.canvas().lines()[1].split()[:3] == ["Table", "2", "Cy"]


def test_a_racer_who_has_ended_in_the_lead_watches_a_rival_until_they_ask_for_the_leader():
    shell = FakeShell()
    ana = Racer(seat=0, name="Ana", status="done", home=25, place=1)
    shell.hear(Progress([ana, Racer(seat=1, name="Bo", status="racing", home=14, place=2)], 2))
    shell.hear(Commentary("", leader=0))
    assert shell.canvas().lines()[1].split()[0] == "Bo"
    shell.press("l")
    assert shell.canvas().lines()[1].split()[0] == "Ana"


@pytest.mark.parametrize("game", ["forty-thieves", "lucas"])
@pytest.mark.parametrize("keys", ["", "c"])
def test_every_view_ranks_all_of_nine_racers_with_gaps_and_status(game, keys):
    shell = FakeShell(game)
    shell.hear(replace(shell.state.race, you=None))
    racers = [Racer(seat=n, name=f"P{n}", status="racing", home=30 - 2 * n, place=n + 1) for n in range(9)]
    shell.hear(Progress(racers, 9))
    shell.hear(Commentary("", leader=0, stuck=[8]))
    shell.press(*keys)
    rows = re.findall(r"(\d)[ ▸]P\d +(\d+) +([-+]\d+)( +stuck)?", shell.text())
    assert [row[:3] for row in rows] == [(str(n + 1), str(30 - 2 * n), f"{-2 * n or 2:+}") for n in range(9)]
    assert [bool(row[3]) for row in rows] == [False] * 8 + [True]


def test_a_chart_and_a_result_name_their_tables():
    shell = watching_a_round(A=9, B=1, C=2, D=0, E=8, F=0, G=7, H=0)
    shell.press("c")
    assert "Tables 1, 3, 4: the best 3 of 4" in shell.text()
    rows = shell.state.progress.players
    places = [Place(name=it.name, place=it.place, home=it.home, status="done", table=it.table) for it in rows]
    shell.hear(Result("race", places))
    assert re.findall(r"Table (\d) +1st (\w)", shell.text()) == list(zip("1234", "ACEG", strict=True))


def test_a_held_board_says_why_and_marks_its_last_move_even_for_a_racer_who_has_ended():
    shell = FakeShell()
    shell.hear(replace(shell.state.race, options=replace(shell.state.race.options, watch="fair")))
    shell.hear(
        Progress([Racer(seat=0, name="Ana", status="done"), Racer(seat=1, name="Bo", status="racing")], 2)
    )
    board = shell.state.board
    shell.hear(
        replace(board, seat=1, held="held for a reason", last=str(Move(2, 4)), card=board.columns[4][-1])
    )
    assert "Held for a reason." in shell.text()
    assert re.search(r"\n +3 +›5‹", shell.text())


def watching_moves(*moves, gap=1.0):
    """In Indian's first deal, columns 5 and 8 end in aces."""
    shell = FakeShell("indian", names=["Ana"])
    shell.hear(replace(shell.state.race, you=None))
    for move in moves:
        shell.clock += gap
        shell.play(move, False, None)
        shell.answer()
    return shell


@pytest.mark.parametrize("size", [(80, 24), (160, 50)])
@pytest.mark.parametrize("move", ["draw", "c5"])
def test_a_watched_card_travels_for_a_quarter_of_a_second(move, size):
    shell = watching_moves(move)
    name, began, frames = card_name(shell.state.boards[0].card), shell.clock, []
    for passed in (0, 0.12, 0.26, 9):
        shell.clock = began + passed
        frames.append(shell.canvas(*size))
    places = [
        {(y, it.start()) for y, line in enumerate(frame.lines()) for it in re.finditer(name, line)}
        for frame in frames
    ]
    assert [frame.moving for frame in frames] == [True, True, False, False]
    assert places[1] - places[0] - places[2]
    assert places[2] == places[3] != places[0]


def test_nothing_travels_after_moves_that_come_at_once_or_an_undo_or_a_gap():
    assert not watching_moves("draw", "draw", gap=0).canvas().moving
    assert not watching_moves("c5", "undo").canvas().moving
    shell = watching_moves("draw")
    shell.step += 1
    shell.clock += 1
    shell.play("draw", False, None)
    shell.answer()
    assert not shell.canvas().moving


def test_a_bot_is_marked_alike_however_little_room_its_name_has():
    shell = FakeShell("lucas")
    shell.hear(replace(shell.state.race, you=None))
    names = ["Medium (bot)", "Hard (bot)", "Ana", "Bo"]
    racers = [
        Racer(seat=n, name=name, status="racing", home=30 - n, place=n + 1, bot="easy" if n < 2 else "")
        for n, name in enumerate(names)
    ]
    shell.hear(Progress(racers, 4))
    assert re.search(r"Me\w*… ?\(bot\) 30.*Ha\w*…? ?\(bot\) 29", shell.text())


def test_a_name_leads_to_its_profile():
    shell = watching_a_round(Ana=5, Bo=1)
    shell.click(1, 2)
    assert shell.requests == [GetProfile("Ana")]


def test_each_label_of_the_chart_ends_its_own_line():
    homes = {"Ana": 10, "Bo": 1, "Cy": 40, "Di": 25}
    shell = watching_a_round(**homes)
    shell.press("c")
    canvas = shell.canvas()
    for name, home in homes.items():
        y, line = next(it for it in enumerate(canvas.lines()) if it[0] > 2 and f" {home} {name}" in it[1])
        x = line.index(f" {home} {name}")
        assert (line[x - 1], canvas.styles[y][x - 1].ink) == ("─", canvas.styles[y][x + 1].ink)


def test_a_spectators_help_lists_a_spectators_keys():
    shell = watching_a_round(Ana=5, Bo=1)
    shell.press("?")
    assert "follow the leader" in shell.text()
    assert "undo" not in shell.text().partition("Keys")[2]


def test_the_grid_fills_a_large_window_with_the_best_tables_side_by_side():
    homes = {f"P{seat}": (seat // 2) * 3 - seat % 2 + 1 for seat in range(14)}
    shell = watching_a_round(**homes)
    for seat in range(14):
        shell.hear(replace(shell.state.boards[0], seat=seat))
    captions = [re.findall(r"Table (\d)  (P\d+)", line) for line in shell.canvas(200, 54).lines()]
    assert [[table for table, _ in row] for row in captions if row] == [
        list("2233"),
        list("4455"),
        list("6677"),
    ]
    assert shell.text(200, 54).count("stock 64") == 12


def test_the_commentary_stays_and_is_about_the_table_on_the_screen():
    shell = watching_a_round(Ana=5, Bo=1, Cy=3, Di=2)
    shell.hear(Commentary("Of the round.", 0, tables={0: "Of the first.", 1: "Of the second."}))
    shell.clock += 60
    assert "Of the first." in shell.text()
    shell.press("left")
    assert "Of the second." in shell.text()
    shell.press("c")
    assert "Of the round." in shell.text()


def test_a_player_whose_rival_has_gone_is_told_how_the_wait_ends_and_then_offered_it():
    shell = FakeShell()
    racers = [Racer(seat=0, name="Ana", status="done"), Racer(seat=1, name="Bo", status="racing", away=True)]
    shell.hear(Progress(racers, 2))
    shell.press("enter")
    shell.tell("")
    assert "after two minutes" in " ".join(shell.text().split())
    shell.hear(replace(shell.state.race, can_hurry=True))
    assert "Enter ends the games" in " ".join(shell.text().split())
    shell.press("enter")
    assert shell.requests == [Hurry()]
