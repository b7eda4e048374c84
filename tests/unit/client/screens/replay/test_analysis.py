from msgspec.structs import replace

from tests.unit.client.screens.replay.replay_shell import GAME, ReplayShell
from thieves_client.screens.replay.screen import replay_of
from thieves_protocol.errors import Refusal
from thieves_protocol.messages.lessons import Lesson, Tried
from thieves_protocol.messages.lobby import Replay, Review, Reviewed

LESSON = Lesson(
    after=1,
    line=["c8>f"],
    gain=2.0,
    reason="It frees a column.",
    played=["draw"],
    title="Before draw 1: 2 more cards",
    line_words="The other ace home",
    played_words="You drew",
)


def at_the_lesson():
    shell = ReplayShell(review=True)
    assert isinstance(shell.reply(Reviewed(lessons=[LESSON], summary="One moment to learn from.")), Review)
    return shell


def test_a_columns_key_begins_an_analysis_and_the_game_stays_as_it_was():
    shell = ReplayShell(move=1)
    shell.press("8", "space", "space", "u")
    assert "2 moves from move 1" in shell.explored() and "2/104" in shell.text()
    shell.press("esc")
    assert "move 1/60" in shell.text() and "1/104" in shell.text()
    assert not shell.plays


def test_the_analysis_board_has_the_games_help():
    shell = ReplayShell()
    shell.press("enter", "?")
    assert "Rules" in shell.text() and "redo" in shell.text()


def test_a_click_on_a_card_begins_one_too():
    shell = ReplayShell()
    y, row = next((y, row) for y, row in enumerate(shell.text().splitlines()) if y > 4 and " A" in row)
    shell.click(y, row.index(" A") + 1)
    assert "home from column" in shell.explored()


def test_a_refused_move_drops_those_typed_after_it_though_my_race_is_over():
    shell = ReplayShell()
    shell.state.race.phase = "over"
    shell.press("enter", "u", "5")
    assert "nothing to undo (1 later key dropped)" in shell.explored() and "0/104" in shell.text()


def test_a_move_that_came_too_fast_is_sent_again():
    shell = ReplayShell()
    shell.press("5")
    for rest in (1, 2, 4):
        shell.reply(Refusal("too-fast", "slow down"))
        seconds, again = shell.resting.pop()
        assert (shell.asked, seconds) == ([], rest)
        again()
    assert "1 move from" in shell.explored()


def test_a_comparison_names_the_turn_and_goes_there():
    lena = replace(GAME, player="Lena", moves=["draw", "draw", "c5>f", "c8>f", "draw"])
    shell = ReplayShell(GAME, lena, player="lena", other="Ana")
    assert "The race turned at draw 2: Lena led from there." in shell.text()
    assert "e try" in shell.text() and "c compare" in shell.text()
    shell.press("t")
    assert "move 4/5  draw 2" in shell.text()


def test_a_lessons_answer_is_covered_until_it_is_asked_for():
    shell = at_the_lesson()
    for words in ("One moment to learn from.", LESSON.title, LESSON.played_words, "Hindsight"):
        assert words in shell.text()
    assert LESSON.line_words not in shell.text() and LESSON.reason in shell.text()
    shell.press("s")
    assert LESSON.line_words in shell.text() and LESSON.reason in shell.text()
    shell.press("s")
    assert "1/104" in shell.explored()
    shell.press("right")
    assert "2/104" in shell.explored()


def test_a_try_is_judged_at_a_draw_and_can_be_made_again():
    shell = at_the_lesson()
    shell.press("t", "space")
    assert "STOCK 74" in shell.explored()
    assert shell.reply(Tried(False, "Not this time.")).line == ["draw"]
    assert "Not this time." in shell.text() and LESSON.reason not in shell.text()
    shell.press("t", "8", "d")
    shell.explored()
    request = shell.reply(Tried(True, "You found it."))
    assert (request.after, request.line) == (1, ["c8>f"])
    assert "You found it." in shell.text() and LESSON.reason in shell.text()
    shell.press("q")
    assert LESSON.line_words in shell.text()


def test_the_verdict_on_a_move_that_was_taken_back_is_not_shown():
    shell = at_the_lesson()
    shell.press("t", "space")
    shell.explored()
    shell.press("u")
    shell.explored()
    shell.reply(Tried(False, "Not this time."))
    assert "Find a better move" in shell.text()


def test_a_profile_opens_that_players_game_under_the_name_of_its_day():
    shell = ReplayShell()
    shell.push(replay_of(shell, "0123456789ab", "Magdalena"))
    shell.reply(Replay([GAME, replace(GAME, player="Lena", moves=["draw"])], {"Magdalena": "Lena"}))
    assert "▸ Lena" in shell.text()


def test_giving_up_on_a_replay_does_not_leave_the_race_beneath():
    shell = ReplayShell()
    shell.push(replay_of(shell, "0123456789ab"))
    shell.press("esc")
    assert (shell.screens[-1], shell.requests) == (shell.replay, [])
