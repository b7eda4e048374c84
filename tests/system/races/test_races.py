"""Races between real clients and a real server."""

import asyncio

import pytest

from tests.support.races import (
    a_win,
    accept,
    finish,
    racing,
    refusal,
    result_of,
    score,
    seated,
    start,
    watching,
)
from tests.support.servers import redis_in_ci_only
from thieves_protocol.invites import Invite
from thieves_protocol.messages.lobby import GetProfile, GetReplay, ListRaces
from thieves_protocol.messages.race import (
    Board,
    Cancel,
    Done,
    Forfeit,
    Join,
    Leave,
    Options,
    Ready,
    Rematch,
    Resume,
    Start,
)
from thieves_protocol.records import parse_record, spell_record
from thieves_protocol.shuffle import commitment
from thieves_protocol.times import MINUTE
from thieves_server.rules.records import verify


def ranks(result):
    return [(place.name, place.place, place.status) for place in result.places]


async def test_a_whole_win_across_two_nodes(start_server, redis, connect):
    number, moves = a_win()
    nodes = [start_server(redis=redis), start_server(redis=redis)]
    ana, bob = await racing(connect, nodes, game="forty-and-eight", deal=number)
    assert ana.state.board.columns == bob.state.board.columns
    await asyncio.gather(*map(ana.play, moves[:-1]), *(bob.play("draw") for _ in range(30)))
    await bob.until(lambda state: state.progress.players[0].home == 103)
    await ana.play(moves[-1])
    for client in (ana, bob):
        assert ranks(await result_of(client)) == [("Ana", 1, "won"), ("Bob", 2, "done")]
        assert client.state.verified
        assert {board.seat for board in client.heard if isinstance(board, Board)} == {client.state.race.you}
    assert (await refusal(bob.play("draw"))).code == "over"


async def test_a_secret_deal_is_promised_first_and_revealed_last(start_server, either_store, connect):
    server = start_server(redis=either_store)
    ana, bob = await seated(connect, server, countdown=5 * MINUTE)
    await ana.send(Ready())
    assert (await refusal(ana.play("draw"))).code == "not-started"
    await bob.send(Ready())
    promised = bob.state.race
    await server.put_forward(5 * MINUTE)
    for client in (ana, bob):
        await client.until(lambda state: state.board)
    assert promised.phase == "countdown"
    assert bob.state.race.starts_at >= promised.starts_at
    assert (await refusal(ana.send(GetReplay(promised.race)))).code == "no-replay"
    await score(bob)
    result = await finish(ana, bob)
    assert ranks(result) == [("Bob", 1, "done"), ("Ana", 2, "done")]
    assert commitment(result.seed) == promised.commitment
    assert ana.state.verified
    assert bob.state.verified


@redis_in_ci_only
async def test_the_limit_passes_with_no_finisher(start_server, either_store, connect):
    server = start_server(redis=either_store)
    ana, *others = await racing(connect, server, ("Ana", "Bob", "Cy"), limit=5 * MINUTE, deal="3")
    await score(ana)
    await server.put_forward(5 * MINUTE)
    for client in (ana, *others):
        assert ranks(await result_of(client)) == [("Ana", 1, "done"), ("Bob", 2, "done"), ("Cy", 2, "done")]


async def test_a_stray_key_ends_nothing_and_a_refusal_drops_what_was_typed_ahead(server, connect):
    ana, _ = await racing(connect, server)
    for stray in ("q", "Q", "y", "", "\x1b", "c99>f", "redeal", "undo"):
        assert (await refusal(ana.play(stray))).reason
    answers = await asyncio.gather(*map(ana.play, ("draw", "redeal", "draw", "draw")), return_exceptions=True)
    assert [getattr(answer, "code", "ok") for answer in answers] == ["ok", "illegal", "stale", "stale"]
    assert (await ana.play("draw")).moves == 2
    assert ana.state.me.status == "racing"


async def test_forfeit_ranks_last_whatever_the_score(server, connect):
    ana, bob = await racing(connect, server)
    await score(ana)
    await ana.send(Forfeit())
    assert ranks(await finish(bob)) == [("Bob", 1, "done"), ("Ana", 2, "forfeit")]


async def test_a_cancelled_race_is_heard_of_by_all_and_never_reopens(start_server, either_store, connect):
    server = start_server(redis=either_store)
    ana, bob, cy = await racing(connect, server, ("Ana", "Bob", "Cy"))
    viv, race = await watching(connect, server, ana), ana.state.race
    await cy.close()
    assert (await refusal(bob.send(Cancel()))).code == "not-opener"
    await ana.send(Cancel())
    cy = await connect(server, "Cy")
    await cy.send(Resume(race.race))
    for client in (ana, bob, cy, viv):
        assert await client.until(lambda state: state.race.note) == "Ana called it off"
    for attempt in (bob.play("draw"), bob.send(Ready()), bob.send(Rematch()), viv.send(Join(race.join))):
        assert (await refusal(attempt)).code == "cancelled"


async def test_bad_invites_names_and_options_each_get_a_reason(server, connect, tmp_path):
    ana, bob = await racing(connect, server)
    race, cy = ana.state.race, await connect(server, "Cy")
    wrong = Invite(ana.welcome.address, b"12345678")
    for attempt, words in [
        (accept(connect, server, "Cy", wrong), "does not know that invite"),
        (accept(connect, server, "Cy", ana.invite(race.join)), "full"),
        (cy.send(Join(race.watch)), "takes no seat"),
        (cy.send(Resume(race.race)), "no seat"),
        (cy.send(Resume("0" * 12)), "no such race"),
        (connect(server, "ＡＮＡ", home=tmp_path / "elsewhere"), "is taken"),
        (connect(server, "Hard (Bot)"), "only a bot's name"),
        (cy.open_race(Options(game="klondike")), "unknown game"),
        (cy.open_race(Options(players=17)), "2 to 16"),
        (cy.open_race(Options(best_of=2)), "odd"),
        (cy.open_race(Options(game="lucas", winnable=True)), "no solver"),
    ]:
        assert words in (await refusal(attempt)).reason
    assert (await ana.play("draw")).moves == 1
    await finish(ana, bob)
    assert "expired" in (await refusal(cy.send(Join(race.join)))).reason


async def test_a_seat_given_up_in_the_waiting_room_goes_to_someone_else(server, connect):
    ana, bob, cy = await seated(connect, server, ("Ana", "Bob", "Cy"), players=4)
    invite = ana.invite(ana.state.race.join)
    await ana.send(Leave())
    assert (await ana.send(ListRaces(mine=True))).races == []
    await bob.until(lambda state: state.race.opener)
    dee = await accept(connect, server, "Dee", invite)
    await bob.send(Start())
    await start(bob, cy, dee)
    assert [(await client.play("draw")).seat for client in (bob, cy, dee)] == [0, 1, 2]


async def test_a_rematch_has_a_fresh_deal_and_takes_the_spectators_along(start_server, either_store, connect):
    server = start_server(redis=either_store)
    ana, bob = await racing(connect, server, game="josephine")
    viv, first = await watching(connect, server, ana), ana.state.board
    assert (await refusal(ana.send(Rematch()))).code == "not-over"
    await finish(ana, bob)
    await bob.send(Rematch())
    await ana.until(lambda state: any(racer.rematch for racer in state.progress.players))
    await ana.send(Rematch())
    board = await ana.until(lambda state: state.board)
    assert (await bob.until(lambda state: state.board)).columns == board.columns != first.columns
    assert ana.state.race.game.name == "josephine"
    await viv.until(lambda state: state.race.race == ana.state.race.race and len(state.boards) == 2)


async def test_best_of_three_ends_when_one_cannot_be_caught(start_server, either_store, connect):
    ana, bob = await racing(connect, start_server(redis=either_store), best_of=3)
    await score(bob)
    first = await finish(ana, bob)
    assert (first.more, first.match_winner) == (True, "")
    for client in (ana, bob):
        await client.until(lambda state: state.race.game_number == 2)
    await start(ana, bob)
    await score(bob)
    second = await finish(ana, bob)
    assert (second.more, second.match_winner, second.places[0].wins) == (False, "Bob", 2)
    assert first.seed != second.seed


async def test_a_replay_passes_verify_and_the_result_enters_the_history(start_server, either_store, connect):
    server = start_server(redis=either_store)
    ana, bob = await racing(connect, server)
    await score(ana)
    await ana.play("undo")
    await score(ana)
    result = await finish(ana, bob)
    records = (await bob.send(GetReplay(result.race.upper()))).records
    assert [(record.player, len(record.moves)) for record in records] == [
        ("Ana", ana.state.board.moves),
        ("Bob", 0),
    ]
    assert verify(parse_record(spell_record(records[0]))).items() >= {"ok": True, "home": 1}.items()
    while not (profile := await ana.send(GetProfile())).history:
        await asyncio.sleep(0.05)
    assert [(past.race, past.places) for past in profile.history] == [(result.race, result.places)]
    assert [(rival.rival, rival.won, rival.lost) for rival in profile.rivals] == [("Bob", 1, 0)]
    assert (await bob.send(GetProfile("ana"))).history == []


@pytest.mark.parametrize("game", ["forty-thieves", "rank-and-file"])
async def test_practice_deals_at_once_undoes_draws_and_can_be_resumed(server, connect, game):
    ana = await connect(server, "Ana")
    await ana.open_race(Options(game=game, players=1, deal="7"))
    dealt = await ana.until(lambda state: state.board)
    await ana.play("draw")
    assert (await ana.play("undo")).offers == dealt.offers
    drawn = await ana.play("redo")
    await ana.close()
    ana = await connect(server, "Ana")
    (game,) = (await ana.send(ListRaces(mine=True))).races
    await ana.send(Resume(game.race))
    assert (ana.state.board.waste, ana.state.race.ends_at) == (drawn.waste, 0)
    await ana.send(Done())
    assert (await result_of(ana)).number == "7"
