import pytest

from tests.unit.client.fake_shell import FakeShell


@pytest.mark.parametrize(
    ("pause", "beat", "most"), [(0.5, 0.03, 3), (0.5, 0.083, 4), (0.03, 0.03, 4), (0, 0, 10)]
)
def test_holding_space_does_not_empty_the_stock(pause, beat, most):
    shell = FakeShell()
    shell.press("space")
    shell.press("space", gap=pause)
    shell.press(*["space"] * 100, gap=beat)
    assert len(shell.plays) == most
    shell.press("space", gap=0.2)
    assert len(shell.plays) == most + 1


@pytest.mark.parametrize("beat", [0.07, 0.12, 0.3])
def test_quick_taps_all_count(beat):
    shell = FakeShell()
    shell.press(*["space"] * 20, gap=beat)
    assert len(shell.plays) == 20


@pytest.mark.parametrize("delay", [0.02, 0.06])
def test_taps_all_count_though_the_first_was_held_up(delay):
    shell = FakeShell()
    shell.press("space")
    shell.press("space", gap=0.4 + delay)
    shell.press("space", gap=0.1 - delay)
    shell.press(*["space"] * 10, gap=0.1)
    assert len(shell.plays) == 13
