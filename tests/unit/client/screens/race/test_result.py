import pytest
from msgspec.structs import replace

from tests.unit.client.fake_shell import FakeShell
from thieves_protocol.messages.race import Place, Progress, Racer, Ready, Rematch, Result, Sentence

PAR = "Par: easy bot 104, medium bot 104, hard bot 104. You matched the medium bot."


def ended(step="", **result):
    shell = FakeShell()
    shell.hear(replace(shell.state.race, phase="over", rematch=Sentence(code=step)))
    places = [
        Place(name=name, place=1, home=0, status="done", seat=at) for at, name in enumerate(["Ana", "Bo"])
    ]
    shell.hear(Result("race", places, headline=Sentence("A tie"), par_words=PAR, **result))
    return shell


@pytest.mark.parametrize(
    ("step", "answers"), [("offer", ["yes"]), ("accept", ["yes", "no"]), ("withdraw", ["no"]), ("", [])]
)
def test_only_the_answers_that_are_open_have_keys(step, answers):
    shell = ended(step)
    shell.press("r", "x")
    assert shell.requests == [Rematch(answer) for answer in answers]


def test_a_games_result_stays_up_while_the_players_get_ready_for_the_next():
    shell = ended(more=True)
    waiting = Sentence("The next game starts in {left}.", code="ready")
    second = replace(shell.state.race, race="next", phase="waiting", game_number=2)
    shell.hear(replace(second, ready_by=10_000, waiting=waiting))
    shell.hear(Progress([Racer(seat=0, name="Ana", status="waiting")], 2))
    for words in ("A tie", PAR, "The next game starts in 10 seconds"):
        assert words in shell.text()
    shell.press("enter")
    assert shell.requests == [Ready()]


def test_news_of_a_forfeit_outlasts_my_next_move():
    shell = FakeShell()
    shell.hear(replace(shell.state.race, note="you have won: Bo forfeited"))
    shell.press("space")
    shell.answer()
    assert "You have won: Bo forfeited." in shell.text()


def test_a_long_par_is_not_cut_short():
    shell = ended()
    words = "Par: easy bot 100, medium bot 102, hard bot 104. You were 100 short of the easy bot."
    shell.hear(replace(shell.state.result, par_words=words))
    assert words in " ".join(shell.text().split())
