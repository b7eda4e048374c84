"""Winnable deals, bots, hints and reviews, through a server."""

import asyncio

import pytest

from tests.support.races import a_win, finish, racing, refusal, result_of, seated, start, watching
from tests.support.servers import redis_in_ci_only
from thieves_protocol.messages.lobby import GetProfile, GetReplay, Retry, Review, Reviewing, Trace
from thieves_protocol.messages.race import Done, Hint, Hurry, Options
from thieves_protocol.records import Record, spell_record
from thieves_server.rules.records import verify


@redis_in_ci_only
async def test_a_winnable_race_waits_for_its_deal_and_shows_the_line_afterwards(
    start_server, either_store, connect
):
    server, seeds = start_server(redis=either_store), set()
    for names in (("Ana", "Bob"), ("Cy", "Dee")):
        one, other = await seated(connect, server, names, game="forty-and-eight", winnable=True)
        assert one.heard[0].note == "finding a winnable deal"
        await start(one, other)
        assert one.state.race.grade in ("easy", "medium", "hard")
        result = await finish(one, other)
        line = (await one.send(GetReplay(result.race))).records[-1]
        assert (line.solution, verify(line)["home"], one.state.verified) == (True, 104, True)
        seeds.add(result.seed)
    assert len(seeds) == 2


@pytest.mark.ci_only
async def test_a_bot_is_labelled_unrated_and_carries_on_after_a_restart(start_server, either_store, connect):
    server = start_server("--bot-pace", "0.5", redis=either_store)
    (ana,) = await racing(connect, server, ("Ana",), players=2, bots=("easy",), game="indian")
    viv = await watching(connect, server, ana)
    await viv.until(lambda state: state.boards[1].moves)
    server.kill()
    server.flags = ["--bot-pace", "0"]
    await asyncio.to_thread(server.start)
    await ana.send(Done())
    bot = next(place for place in (await result_of(ana)).places if place.bot)
    assert (bot.name, bot.rating, bot.status in ("done", "won")) == ("Easy (bot)", None, True)
    record = next(
        record for record in (await ana.send(GetReplay(ana.state.race.race))).records if record.moves
    )
    assert verify(record).items() >= {"ok": True, "stock": 0, "home": bot.home}.items()
    assert (await ana.send(GetProfile())).ratings == []


async def test_hurried_bots_play_only_what_they_had_time_left_for(server, connect):
    (ana,) = await racing(connect, server, ("Ana",), players=2, bots=("easy",), limit=60_000)
    assert (await refusal(ana.send(Hurry()))).code == "not-over"
    await ana.send(Done())
    await ana.send(Hurry())
    await result_of(ana)
    assert ana.state.race.elapsed < 60_000
    moves = max(len(record.moves) for record in (await ana.send(GetReplay(ana.state.race.race))).records)
    assert 0 < moves < 60


async def test_hints_are_legal_and_for_practice_only(server, connect):
    ana, _ = await racing(connect, server)
    assert (await refusal(ana.send(Hint()))).code == "no-hints"
    await ana.open_race(Options(players=1))
    board = await ana.until(lambda state: state.board)
    assert (await ana.send(Hint())).move in board.offers


async def test_a_review_gives_a_line_that_wins_and_the_deal_can_be_tried_again(server, connect):
    number, moves = a_win()
    record = Record(game="forty-and-eight", number=number, moves=moves[:-8])
    ana = await connect(server, "Ana")
    review = await ana.send(Review(spell_record(record)))
    assert any(isinstance(reply, Reviewing) for reply in ana.heard)
    record.moves = moves[: review.winnable_until] + review.line
    assert verify(record)["home"] == 104
    boards = (await ana.send(Trace(spell_record(record)))).boards
    assert (len(boards), boards[-1].home) == (len(record.moves) + 1, 104)
    await ana.send(Retry(spell_record(record)))
    assert (await ana.until(lambda state: state.board)).columns == boards[0].columns


async def test_a_review_gives_a_better_line_at_a_game_with_no_solver(server, connect):
    record = Record(game="lucas", number=1, moves=["draw"] * 3)
    ana = await connect(server, "Ana")
    review = await ana.send(Review(spell_record(record)))
    assert any(isinstance(reply, Reviewing) for reply in ana.heard)
    assert [(stage.after, stage.home, stage.found) for stage in review.stages] == [
        (after, 0, 104) for after in range(4)
    ]
    (slip,) = review.slips
    assert (slip.after, slip.until, slip.found, slip.fell_to) == (3, 3, 104, 0)
    assert (review.winnable_until, review.line) == (3, slip.line)
    record.moves += slip.line
    assert verify(record)["home"] == 104
