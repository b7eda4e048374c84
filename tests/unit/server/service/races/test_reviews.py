"""A review is found once, and its lessons can be tried."""

import pytest

from tests.support.cluster import simulated
from tests.unit.server.rules.boards import THIEVES
from tests.unit.server.solver.test_coach import easy_game
from thieves_protocol.errors import Refusal
from thieves_protocol.messages.lessons import TryLesson
from thieves_protocol.messages.lobby import Review, Reviewing
from thieves_protocol.records import Record, spell_record
from thieves_server.solver import review


@pytest.fixture(autouse=True)
def no_hindsight(monkeypatch):
    monkeypatch.setattr(review, "most_home", lambda *_: [])


def record(turns, **fields):
    moves = list(map(str, easy_game(THIEVES, 4, turns)[1]))
    return spell_record(Record(game="forty-thieves", number=4, moves=moves, **fields))


def progress(peer):
    return [reply.done for reply in peer.heard if isinstance(reply, Reviewing)]


@simulated
async def test_a_review_is_kept_for_whoever_asks_next(cluster):
    ana, bob = await cluster.connect("Ana"), await cluster.connect("Bob")
    first = await ana.ask(Review(record(12, player="Ana")))
    assert progress(ana) == sorted(set(progress(ana))) != []
    again = await bob.ask(Review(record(12)))
    assert (again.lessons, again.stages, again.summary) == (first.lessons, first.stages, first.summary)
    assert progress(bob) == []
    assert again.outcome.startswith("The game ended with") and "no win" in again.win_words
    assert (await bob.ask(Review(record(11)))).stages != first.stages


@simulated
async def test_a_lesson_can_be_tried(cluster):
    ana, game = await cluster.connect("Ana"), record(30)
    lesson = (await ana.ask(Review(game))).lessons[0]
    assert (await ana.ask(TryLesson(game, lesson.after, lesson.line))).found
    assert not (await ana.ask(TryLesson(game, lesson.after, lesson.played))).found
    with pytest.raises(Refusal, match="no lesson after move 999"):
        await ana.ask(TryLesson(game, 999, []))
