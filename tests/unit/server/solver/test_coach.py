"""Lessons come from what the player had seen, and what is said of them is true."""

import re
from collections import Counter
from functools import cache
from itertools import accumulate, pairwise

import pytest
from msgspec import structs

from tests.unit.server.rules.boards import THIEVES, board_of, copies, dealt, with_unseen_reordered
from tests.unit.server.solver.tables import bot_turns
from thieves_protocol.cards import parse_card
from thieves_protocol.notation import DRAW, REDEAL, parse_move
from thieves_server.rules.games import GAMES
from thieves_server.rules.moves import IllegalMove, play, shift
from thieves_server.solver.coach import Coach
from thieves_server.solver.lessons import lesson_of, summary, verdict, without_lessons
from thieves_server.solver.moments import left_behind, moments
from thieves_server.solver.playouts import shuffled
from thieves_server.solver.reasons import advantages
from thieves_server.solver.sight import as_seen

CARD = r"(?:10|[2-9AJQK])[♣♦♥♠]"


def easy_game(game, number, turns=None):
    plans = [moves for _, moves in bot_turns(game, dealt(game, number), "easy")]
    moves = [move for plan in plans[:turns] for move in plan]
    return list(accumulate(moves, shift, initial=dealt(game, number))), moves


def lessons_of(game, boards, moves):
    found = Coach(game, boards, moves)
    while not found.finished:
        found.step()
    return [lesson_of(game, trial) for trial in found.lessons()]


@cache
def a_lesson():
    boards, moves = easy_game(THIEVES, 4, 30)
    lesson = max(lessons_of(THIEVES, boards, moves), key=lambda it: it.gain)
    return boards[lesson.after], lesson


def covers(board, card):
    """How many cards lie on each copy of it in the columns."""
    return [len(pile) - at - 1 for pile in board.columns for at, it in enumerate(pile) if it == card]


def is_true(phrase, start, ours, theirs):
    """Reads a reason as a player would, and looks at the boards."""
    if column := re.search(r" \((\d+).. column\)", phrase):
        phrase = phrase.replace(column[0], "")
        assert parse_card(re.search(CARD, phrase)[0]) in start.columns[int(column[1]) - 1]
    cards = [parse_card(name) for name in re.findall(CARD, phrase)]
    numbers = [int(it) for it in re.findall(r"\d+", re.sub(CARD, "", phrase))]
    sent = Counter(ours.cards_home) - Counter(theirs.cards_home)
    spaces = [board.columns.count(b"") for board in (start, ours, theirs)]
    match re.sub(rf"the {CARD}((,| and) {CARD})*|\d+ more cards?|\d+ cards(?= out)", "X", phrase).split():
        case ["leaves", _, "columns", "empty", "instead", *_]:
            return numbers == spaces[1:]
        case [verb, _, "column" | "columns", "empty"]:
            more = spaces[1] - spaces[2] == (numbers or [1])[0]
            return more and (verb == "keeps") == (spaces[1] <= spaces[0])
        case ["turns", *_]:
            return sum(ours.hidden) < min(sum(start.hidden), sum(theirs.hidden))
        case ["gets", "X", "out", *_]:
            gone = Counter(theirs.waste) - Counter(ours.waste)
            return Counter(cards) == gone if cards else numbers == [gone.total()]
        case ["sends", "X", "home"] | ["ends", "with", "X", "home"]:
            return Counter(cards) == sent if cards else numbers == [ours.home - theirs.home]
        case ["frees", "X,", "which", "then", *_]:
            return cards[0] in sent and max(covers(theirs, cards[0])) > 0
        case ["frees", "X,", "which", *rest] | ["keeps", "X", "uncovered,", "which", *rest]:
            needed = cards[0] % 13 in ours.foundations[cards[0] // 13 * 2 :][:2]
            return (
                0 in covers(ours, cards[0]) and max(covers(theirs, cards[0])) and needed == ("home" in rest)
            )
        case ["leaves", _, _, "on", "X", "instead", *_]:
            return numbers[0] in covers(ours, cards[0]) and numbers[1] in covers(theirs, cards[0])
        case ["keeps", "X", "uncovered", "for", *_]:
            return 0 in covers(ours, cards[0]) and max(covers(theirs, cards[0])) > 0
        case ["piles", "less", *_]:
            return min(covers(ours, cards[0])) < max(covers(theirs, cards[0])) > min(covers(start, cards[0]))
        case ["keeps", "X", "in", "play", *_]:
            return 0 in covers(ours, cards[0]) and theirs.cards_home.count(cards[0]) > ours.cards_home.count(
                cards[0]
            )
        case ["builds" | "keeps", "X", "on", "X"]:
            return any((cards[1], cards[0]) in pairwise(pile) for pile in ours.columns)
    raise AssertionError(f"no such reason: {phrase}")


@pytest.mark.parametrize(
    "name", [it if it == THIEVES.name else pytest.param(it, marks=pytest.mark.ci_only) for it in GAMES]
)
def test_moments_are_short_playable_and_explained_truly(name):
    game, phrases = GAMES[name], 0
    for number in (1, 2):
        boards, moves = easy_game(game, number)
        for after, _, start, played, better in moments(game, boards, moves):
            assert start == as_seen(boards[after])
            assert played.moves == moves[after : after + len(played.moves)]
            assert len(better.moves) <= 8
            assert better.shown[0] != played.shown[0]
            assert not {DRAW, REDEAL} & set(better.moves)
            real = list(
                accumulate(better.moves, lambda it, move: play(game, it, move), initial=boards[after])
            )
            assert all(it.hidden == start.hidden for it in real[:-1])
            for it in advantages(game, start, better.end, played.end):
                assert is_true(it.phrase, start, better.end, played.end), it.phrase
                phrases += 1
    assert phrases > 5


def first_findings(game, boards, moves):
    """Each moment that one step has tried, proven or not, with its gain on each shuffle."""
    trials = Coach(game, boards, moves).step()._trials
    return [(lesson_of(game, trial), trial.gains) for trial in trials if trial.gains]


@pytest.mark.ci_only
@pytest.mark.parametrize("name", GAMES)
def test_reordering_unseen_cards_changes_nothing_that_the_coach_finds(name):
    game = GAMES[name]
    for number in range(2, 8):
        boards, moves = easy_game(game, number, 45)
        found = first_findings(game, boards, moves)
        if any(any(gains) for _, gains in found):
            break
    assert any(any(gains) for _, gains in found)
    end = with_unseen_reordered(boards[-1], 1)
    assert end != boards[-1]
    piles = zip(boards[0].columns, end.columns, end.hidden, strict=True)
    columns = tuple(new[:hidden] + old[hidden:] for old, new, hidden in piles)
    other = structs.replace(boards[0], columns=columns, stock=boards[0].stock[: -len(end.stock)] + end.stock)
    assert first_findings(game, list(accumulate(moves, shift, initial=other)), moves) == found


@pytest.mark.parametrize("name", ["forty-thieves", "rank-and-file"])
def test_a_shuffle_deals_just_the_unseen_cards(name):
    board = easy_game(GAMES[name], 1, 20)[0][-1]
    deals = [shuffled(as_seen(board), number) for number in range(5)]
    assert len(set(deals)) == 5
    assert all(as_seen(it) == as_seen(board) and copies(it) == copies(board) for it in deals)


@pytest.mark.parametrize(
    ("start", "better", "played", "reason"),
    [
        (board_of("9H 5S", spaces=1), "", "c1>c2", "keeps a column empty"),
        (board_of("5S", "6S"), "c1>c2", "", "leaves a column empty"),
        (board_of("9D 2H 5S", "9H 6S"), "c1>c2", "", "frees the 2♥, which is needed soon"),
        (board_of("9D AH 5S", "9H 6S"), "c1>c2 c1>f", "", "frees the A♥, which then goes home"),
        (
            board_of("JS", waste="TS", stock="2D"),
            "w>c1",
            "",
            "gets the 10♠ out of the waste before a draw buries it",
        ),
        (board_of("9D QS", waste="JS"), "", "w>c1", "keeps the Q♠ uncovered for a later move"),
        (board_of("9D 2S", spades=(1, 0)), "", "c1>f", "keeps the 2♠ in play to build on"),
        (board_of("9D 5S", "9H 6S", hidden=[1]), "c1>c2", "", "turns over a face-down card"),
    ],
)
def test_the_first_reason_is_the_one_that_a_player_would_give(start, better, played, reason):
    ours, theirs = (
        [*accumulate(map(parse_move, it.split()), shift, initial=start)][-1] for it in (better, played)
    )
    assert advantages(THIEVES, start, ours, theirs)[0].phrase == reason


def said_of(game, board, level=None, turns=None):
    """Without a level, of a game of nothing but draws."""
    plans = [moves for _, moves in bot_turns(game, board, level)] if level else [[DRAW]] * len(board.stock)
    moves = [move for plan in plans[:turns] for move in plan]
    return without_lessons(game, list(accumulate(moves, shift, initial=board)), moves)


def test_a_game_with_no_lesson_is_praised_only_if_it_is_long_enough_and_useful_moves_were_made():
    assert "played well" in said_of(THIEVES, dealt(THIEVES, 1), "hard")
    assert "too short" in said_of(THIEVES, dealt(THIEVES, 1), "hard", turns=2)
    game = GAMES["rank-and-file"]
    assert said_of(game, dealt(game, 7)).endswith("a line that turns over a face-down card.")


def test_a_game_that_has_lessons_is_not_searched_for_something_else_to_say(monkeypatch):
    monkeypatch.delattr("thieves_server.solver.lessons.without_lessons")
    assert summary(THIEVES, *easy_game(THIEVES, 1, 2), 2).startswith("2 lessons")


@pytest.mark.parametrize(("line", "left"), [("", 2), ("c1>f", 1), ("c1>f c1>f", 0)])
def test_cards_that_were_left_at_the_end_are_named_instead_of_praised(line, left):
    moves = list(map(parse_move, line.split()))
    boards = list(accumulate(moves, shift, initial=board_of("9D 2S AS")))
    assert left_behind(THIEVES, boards, moves) == left
    assert ("could have gone home" in without_lessons(THIEVES, boards, moves)) == bool(left)


def test_a_try_is_found_if_it_is_the_lesson_and_not_if_it_is_the_game():
    board, lesson = a_lesson()
    assert verdict(THIEVES, board, lesson, [*lesson.line, "draw", "draw"]).found
    assert not verdict(THIEVES, board, lesson, lesson.played).found
    with pytest.raises(IllegalMove):
        verdict(THIEVES, board, lesson, ["c1>c1"])


def test_another_try_is_judged_by_what_it_gains():
    board, lesson = a_lesson()
    # With the lines changed about, the true lesson and the game's move are each a third line.
    harmless = structs.replace(lesson, line=lesson.played, gain=1.0)
    assert "works too" in verdict(THIEVES, board, harmless, lesson.line).words
    assert not verdict(THIEVES, board, structs.replace(lesson, played=lesson.line), lesson.played).found
