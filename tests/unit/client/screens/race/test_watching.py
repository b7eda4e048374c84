import re

from msgspec.structs import replace

from tests.unit.client.fake_shell import FakeShell
from thieves_protocol.messages.race import Chart, Commentary, Hurry, Progress, Racer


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


def test_of_leaders_at_different_tables_the_one_who_got_there_first_is_followed():
    shell = watching_a_round(Ana=1, Bo=0, Cy=1, Di=0)
    shell.hear(Chart({0: (900,), 2: (400,)}))
    assert shell.canvas().lines()[1].split()[:3] == ["Table", "2", "Cy"]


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


def test_the_commentary_borrows_a_small_windows_status_line_and_stays_in_a_large_one():
    shell = watching_a_round(Ana=5, Bo=1)
    shell.hear(Commentary("Bo forfeits."))
    assert "Bo forfeits." in shell.text()
    shell.clock += 60
    assert ["Bo forfeits." in shell.text(*size) for size in ((80, 24), (120, 36))] == [False, True]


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
