from msgspec.structs import replace

from tests.unit.client.screens.replay.replay_shell import GAME, Practice, ReplayShell
from thieves_protocol.errors import Refusal
from thieves_protocol.messages.base import Ok
from thieves_protocol.messages.lobby import Retry, Review, Reviewed, Reviewing, Slip, Stage
from thieves_protocol.records import Record, parse_record
from thieves_server.domain.race.replays import walk
from thieves_server.solver.lessons import outcome, slip_words, win_words

REVIEW = Reviewed(
    stages=[
        Stage(after=0, home=0, found=40),
        Stage(after=30, home=1, found=9),
        Stage(after=60, home=1, found=2),
    ],
    slips=[
        Slip(after=1, until=2, found=40, fell_to=20, line=["c8>f", "draw"]),
        Slip(after=55, until=59, found=9, fell_to=2, line=["c8>f"]),
        Slip(after=60, until=60, found=2, fell_to=1, line=["c8>f"]),
    ],
)
REVIEW = replace(
    REVIEW,
    slips=[replace(slip, words=slip_words(slip)) for slip in REVIEW.slips],
    outcome=outcome(REVIEW.stages),
    win_words=win_words(None),
)


def reviewed(review=REVIEW, record=GAME):
    shell = ReplayShell(record)
    shell.press("v")
    shell.reply(review)
    return shell


def test_a_game_without_a_solver_is_reviewed_with_a_progress_bar():
    shell = ReplayShell()
    assert "v review" in shell.text()
    shell.press("v")
    shell.replay.hear(Reviewing(1, 4))
    assert "25%" in shell.text()
    request = shell.reply(REVIEW)
    assert isinstance(request, Review)


def test_the_chart_and_three_slips_fit_the_smallest_terminal():
    text = reviewed().text()
    for words in (
        "The game ended with 1 card home. The most found from the deal is 40.",
        "the solver sees the stock",
        "▸ 1 After move 2, the most found fell from 40 to 20.",
        "2 After moves 56-59, the most found fell from 9 to 2.",
        "3 Stopped at move 60 with 1 home: a line to 2 was found.",
        "There may still be one.",
    ):
        assert words in text
    top, *_, bottom = text.splitlines()[7:13]
    assert (top.split(), bottom.split()) == (["40", "░░"], ["░" + "█" * 70])


def test_a_better_line_starts_before_its_slip_and_is_listed_once():
    shell = reviewed()
    shell.press("enter")
    assert "move 1/3" in shell.text() and "A line from here to 40 cards home." in shell.text()
    shell.press("right")
    assert "home from column 8" in shell.text()
    shell.press("v", "enter", "tab", "tab", "tab")
    assert "/60" in shell.text() and not shell.asked


def test_a_refused_review_is_told_on_the_replay():
    shell = reviewed(Refusal("busy", "the server has too much to work out"))
    assert shell.screens[-1] is shell.replay and "too much to work out" in shell.text()


def test_a_game_of_no_moves_and_no_slips_is_drawn():
    shell = reviewed(
        Reviewed(stages=[Stage(after=0, home=0, found=0)]), Record(game="indian", number=1, moves=[])
    )
    shell.press("enter", "h")
    assert "no better line" in shell.text()


def test_a_review_that_ends_under_another_screen_waits_for_it():
    shell = ReplayShell()
    shell.press("v", "?")
    shell.reply(REVIEW)
    assert "most found" not in shell.text()
    shell.press("esc")
    shell.replay.tick()
    assert "most found" in shell.text()


def test_playing_from_a_slip_asks_for_a_game_that_begins_at_its_board():
    shell = reviewed()
    shell.press("down", "h")
    request = shell.reply(Ok())
    assert isinstance(request, Retry) and request.played
    assert walk(parse_record(request.record))[1][-1] == walk(GAME)[1][55]
    assert isinstance(shell.screens[-1], Practice)
