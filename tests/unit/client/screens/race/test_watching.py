from msgspec.structs import replace

from tests.unit.client.fake_shell import FakeShell
from thieves_protocol.messages.race import Chart, Progress, Racer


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
    assert shell.canvas().lines()[1].split()[0] == "Cy"


def test_of_leaders_at_different_tables_the_one_who_got_there_first_is_followed():
    shell = watching_a_round(Ana=1, Bo=0, Cy=1, Di=0)
    shell.hear(Chart({0: (900,), 2: (400,)}))
    assert shell.canvas().lines()[1].split()[0] == "Cy"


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
