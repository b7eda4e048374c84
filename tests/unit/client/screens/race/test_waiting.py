import segno
from msgspec.structs import replace

from tests.unit.client.fake_shell import FakeShell
from thieves_protocol.messages.lobby import Queue
from thieves_protocol.messages.race import FreeSeat, Progress, Racer, Sentence, Start


def waiting(**view):
    """Ana opened the race and is ready, Bo is ready, and Cy has gone."""
    shell = FakeShell(names=("Ana", "Bo", "Cy"))
    held_up = Sentence("Waiting for Cy (away) to get ready.", "warning")
    codes = {"join": b"\1" * 8, "watch": b"\2" * 8, "waiting": held_up}
    shell.hear(replace(shell.state.race, **{"phase": "waiting", "opener": True} | codes | view))
    racers = [Racer(seat=seat, name=name, status="ready") for seat, name in enumerate(["Ana", "Bo"])]
    shell.hear(Progress([*racers, Racer(seat=2, name="Cy", status="waiting", away=True)], 3))
    return shell


def said(shell):
    return " ".join(shell.text().split())


def test_the_opener_is_told_who_is_away_and_can_start_without_them_or_free_their_seat():
    shell = waiting()
    assert "Waiting for Cy (away) to get ready. Press s to start without those who are away" in said(shell)
    shell.press("s", "f")
    assert "2 Free the seat of Cy (away)" in said(shell)
    shell.press("2")
    assert shell.requests == [Start(), FreeSeat(2, "Cy")]


def test_the_others_are_told_how_the_wait_ends():
    assert "away for two minutes is replaced" in said(waiting(opener=False))
    shell = waiting(opener=False, rated=True, ready_by=30_000, waiting=Sentence("Called off in {left}."))
    assert "Called off in 30 seconds. n not ready" in said(shell)
    shell.clock += 12
    assert "in 18 seconds" in said(shell)


def test_whoever_is_awaited_is_told_the_key_and_a_name_is_never_taken_for_the_clock():
    shell = waiting(waiting=Sentence("Waiting for {left} to get ready.", code="ready"))
    assert "Waiting for {left} to get ready. Press Enter when you are ready." in said(shell)


def test_one_key_leads_from_a_called_off_quick_match_back_to_the_queue():
    shell = waiting(phase="cancelled", rated=True)
    shell.press("enter")
    assert shell.requests == [Queue("forty-thieves")]


def test_the_longest_invites_and_links_show_whole_beside_the_seats():
    shell = waiting()
    screen = "".join(line.strip() for line in shell.canvas().lines())
    for code in (shell.state.race.join, shell.state.race.watch):
        assert shell.link(code) in screen
        assert f" {shell.invite(code)}" in screen
    assert "Cy" in shell.text().partition("Players 3 of 3")[2].partition("Waiting")[0]


def test_the_qr_code_of_the_longest_lan_link_fits_80_by_24():
    shell = waiting()
    shell.press("#")
    wanted = segno.make_qr(shell.link(shell.state.race.join), error="L").matrix
    lines = [line for line in shell.canvas().lines()[:-1] if line]
    left = min(len(line) - len(line.lstrip()) for line in lines)
    halves = [
        [cell in dark for cell in line.ljust(80)[left : left + len(wanted)]]
        for line in lines
        for dark in ("▀█", "▄█")
    ]
    assert halves[: len(wanted)] == [[bool(it) for it in row] for row in wanted]


def test_a_qr_code_that_does_not_fit_says_what_it_needs():
    shell = waiting()
    shell.settings.ascii = True
    shell.press("#")
    assert "needs a window of 90x46" in shell.text()
    assert any(style.reverse for row in shell.canvas(90, 46).styles for style in row)


def test_cancelling_is_offered_only_until_there_is_a_score():
    for home in (0, 1):
        shell = FakeShell()
        shell.hear(replace(shell.state.race, opener=True))
        racers = [
            Racer(seat=0, name="Ana", status="racing"),
            Racer(seat=1, name="Bo", status="racing", home=home),
        ]
        shell.hear(Progress(racers, 2))
        shell.press("Q")
        assert ("cancel the race" in shell.text(120, 36)) == (not home)
