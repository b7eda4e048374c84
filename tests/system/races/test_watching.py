"""Spectators and chat."""

import asyncio

import pytest

from tests.support.races import finish, racing, refusal, result_of, score, seated, start, watching
from thieves_protocol.messages.lobby import ListRaces
from thieves_protocol.messages.race import Board, Done, Focus, Join, Say, Watch


def said(client):
    return [line.text for line in client.state.chat]


async def test_a_spectator_on_another_node_joins_midway_and_is_counted(start_server, redis, connect):
    here, there = start_server(redis=redis), start_server(redis=redis)
    ana, bob = await racing(connect, here)
    await score(ana)
    viv = await watching(connect, there, ana)
    assert [board.player for board in viv.state.boards.values()] == ["Ana", "Bob"]
    assert (viv.state.boards[0].waste, len(viv.state.chart.seats[0])) == (ana.state.board.waste, 1)
    assert (viv.state.race.join, viv.state.boards[0].offers) == (b"", [])
    await ana.until(lambda state: state.progress.watchers == 1)
    drawn = await bob.play("draw")
    await viv.until(lambda state: state.boards[1].waste == drawn.waste)
    assert (await refusal(viv.play("draw"))).code == "no-seat"
    hers, watched = await finish(ana, bob), await result_of(viv)
    assert (hers.places, hers.seed, hers.number) == (watched.places, watched.seed, watched.number)
    assert (hers.headline.text, watched.headline.text) == ("You win!", "Ana wins")


async def test_only_public_races_are_listed_and_open_by_their_id(start_server, either_store, connect):
    server = start_server(redis=either_store)
    private, _ = await racing(connect, server, ("Cy", "Dee"))
    ana, bob = await racing(connect, server, public=True)
    viv = await connect(server, "Viv")
    (listed,) = (await viv.send(ListRaces())).races
    assert [racer.name for racer in listed.players] == ["Ana", "Bob"]
    assert (await refusal(viv.send(Watch(race=private.state.race.race)))).code == "private"
    await viv.send(Watch(race=listed.race))
    assert len(viv.state.boards) == 2
    await finish(ana, bob)
    assert (await viv.send(ListRaces())).races == []


async def test_fair_holds_a_board_at_the_first_card_that_a_racer_has_not_seen(server, connect):
    ana, bob = await racing(connect, server, watch="fair")
    viv = await watching(connect, server, ana)
    for _ in range(3):
        await ana.play("draw")
    await bob.play("draw")
    await viv.until(lambda state: state.boards[1].moves == 1 and state.boards[0].moves == 1)
    assert "held at move 1" in viv.state.boards[0].held
    assert max(len(board.waste) for board in viv.heard if isinstance(board, Board)) == 1
    await bob.send(Done())
    for client in (viv, bob):
        await client.until(lambda state: 0 in state.boards and len(state.boards[0].waste) == 3)


async def test_after_shows_scores_at_once_and_boards_when_the_deal_is_over(server, connect):
    ana, bob = await racing(connect, server, watch="after")
    viv = await watching(connect, server, ana)
    await score(ana)
    await viv.until(lambda state: state.progress.players[0].home == 1)
    assert {(board.columns, board.held) for board in viv.heard if isinstance(board, Board)} == {
        ((), "held until the deal is over")
    }
    await finish(ana, bob)
    await result_of(viv)
    assert viv.state.boards[0].columns == ana.state.board.columns


async def test_a_racer_who_ended_first_has_the_last_board_before_the_result(server, connect):
    ana, bob = await racing(connect, server)
    await ana.send(Done())
    await asyncio.gather(*(bob.play("draw") for _ in range(3)), bob.send(Done()))
    result = await result_of(ana)
    boards = [reply for reply in ana.heard[: ana.heard.index(result)] if isinstance(reply, Board)]
    assert (boards[-1].player, boards[-1].moves) == ("Bob", 3)


async def test_a_racer_cannot_watch_their_own_race(server, connect):
    (ana,) = await seated(connect, server, ("Ana",), players=2)
    race = ana.state.race
    assert (await refusal(watching(connect, server, ana, "Ana"))).code == "own-race"
    early, bob = await watching(connect, server, ana, "Bob"), await connect(server, "Bob")
    await bob.send(Join(race.join))
    assert (await refusal(early.until(lambda _: False))).code == "own-race"
    await start(ana, bob)
    assert (await refusal(bob.send(Watch(race.watch)))).code == "own-race"
    assert (await bob.play("draw")).moves == 1


async def test_focus_narrows_the_boards(server, connect):
    ana, bob = await racing(connect, server)
    viv = await watching(connect, server, ana)
    await viv.send(Focus([1]))
    await ana.play("draw")
    await bob.play("draw")
    await viv.until(lambda state: state.boards[1].moves == 1)
    assert viv.state.boards[0].moves == 0
    await viv.send(Focus([]))
    assert viv.state.boards[0].moves == 1


async def test_racers_read_the_spectators_chat_only_once_they_have_ended(start_server, either_store, connect):
    server = start_server(redis=either_store)
    ana, bob = await seated(connect, server)
    await ana.send(Say("good luck"))
    await start(ana, bob)
    viv = await watching(connect, server, ana)
    await viv.send(Say("an ace is next"))
    await ana.send(Done())
    assert said(ana) == ["good luck", "an ace is next"]
    await ana.send(Say("then a two"))
    await bob.send(Say("quiet here"))
    assert said(bob) == ["good luck", "quiet here"]
    await viv.until(lambda state: len(state.chat) == 4)
    await finish(bob)
    assert sorted(said(bob)) == sorted(said(viv))


async def test_chat_is_rate_limited_and_can_be_muted(server, connect):
    ana, bob = await seated(connect, server)
    with pytest.raises(Exception, match="too fast"):
        for _ in range(40):
            await ana.send(Say("again"))
    assert "at most 300" in (await refusal(bob.send(Say("x" * 301)))).reason
    await asyncio.to_thread(server.command, "mute", "bob")
    assert (await refusal(bob.send(Say("hello")))).code == "muted"
    await asyncio.to_thread(server.command, "unmute", "bob")
    await bob.send(Say("hello"))
    assert said(bob)[-1] == "hello"


async def test_controls_in_names_and_chat_are_never_sent_on(server, connect):
    hostile = "a\x1b[2J\x9b\r\n\u202e\u2066b\x07"
    ana, bob = await seated(connect, server, (hostile, "Bob"))
    await ana.send(Say(hostile))
    (line,) = await bob.until(lambda state: state.chat)
    assert line.name == line.text == "a[2J b"
