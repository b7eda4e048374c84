import asyncio

from tests.support.cluster import simulated, start_racing
from tests.unit.server.service.live.scenes import CLOGGED, in_a_round, kinds, seats_shown, settle, watching
from thieves_protocol.messages.race import Board, Chat, Commentary, Done, Focus, Forfeit, Leave, Say, Watch


@simulated
async def test_a_spectator_gets_the_view_the_boards_the_scores_the_chat_and_the_chart(cluster):
    ana, _ = await cluster.racing("Ana", "Bob")
    await ana.ask(Say("hello"))
    viv = await watching(cluster, ana)
    await asyncio.sleep(2)
    assert kinds(viv)[-7:] == ["RaceView", "Board", "Board", "Commentary", "Progress", "Chat", "Chart"]
    assert [(board.player, board.offers) for board in viv.all(Board)] == [("Ana", []), ("Bob", [])]


@simulated
async def test_quick_moves_reach_a_spectator_on_another_node_together_and_only_that_board_is_sent(cluster):
    ana, _ = await cluster.racing("Ana", "Bob")
    viv = await watching(cluster, ana, node=await cluster.start())
    await settle(viv)
    for _ in range(5):
        await ana.play("draw")
        await asyncio.sleep(0.01)
    await asyncio.sleep(0.1)
    assert [(board.seat, board.moves) for board in viv.all(Board)] == [(0, 1), (0, 5)]


@simulated
async def test_a_slow_spectator_skips_ahead_loses_no_chat_and_holds_up_nobody(cluster):
    ana, _ = await cluster.racing("Ana", "Bob")
    slow, quick = await watching(cluster, ana), await watching(cluster, ana, "Wes")
    await settle(slow, quick)
    slow.backlog = CLOGGED
    for text in "abc":
        await ana.play("draw")
        await ana.ask(Say(text))
        await asyncio.sleep(1)
    assert slow.heard == []
    assert [board.moves for board in quick.all(Board)] == [1, 2, 3]
    slow.backlog = 0
    await asyncio.sleep(0.2)
    assert [board.moves for board in slow.all(Board)] == [3]
    assert [line.text for line in slow.all(Chat)] == ["a", "b", "c"]


@simulated
async def test_a_spectator_is_cut_after_twenty_seconds_on_end_without_reading(cluster):
    ana, _ = await cluster.racing("Ana", "Bob")
    viv = await watching(cluster, ana)
    for backlog, seconds in [(CLOGGED, 10), (0, 1), (CLOGGED, 19)]:
        viv.backlog = backlog
        await ana.play("draw")
        await asyncio.sleep(seconds)
    assert not viv.closed
    await asyncio.sleep(2)
    assert viv.closed == "not reading"
    assert ana.state.progress.watchers == 0


@simulated
async def test_a_focus_narrows_the_boards_for_that_spectator_alone_until_it_is_emptied(cluster):
    ana, bob = await cluster.racing("Ana", "Bob")
    viv, wes = await watching(cluster, ana), await watching(cluster, ana, "Wes")
    await settle(viv, wes)
    await viv.ask(Focus([1, 99]))
    assert seats_shown(viv) == [1]
    await ana.play("draw")
    await bob.play("draw")
    await asyncio.sleep(1)
    assert (seats_shown(viv), seats_shown(wes)) == ([1, 1], [0, 1])
    await viv.ask(Focus([]))
    assert [board.moves for board in viv.state.boards.values()] == [1, 1]


@simulated
async def test_a_racer_who_is_still_playing_can_neither_watch_nor_focus_on_a_rival(cluster):
    ana, bob, cat = await cluster.racing("Ana", "Bob", "Cat")
    await cat.ask(Done())
    assert await (await cluster.connect("Ana")).refused(Watch(ana.state.race.watch)) == "own-race"
    await ana.ask(Focus([1]))
    await bob.play("draw")
    await bob.ask(Say("hello"))
    await asyncio.sleep(1)
    assert set(seats_shown(ana)) == {0}


@simulated
async def test_a_fair_board_is_held_until_everyone_still_racing_has_seen_its_cards(cluster):
    ana, bob = await cluster.racing("Ana", "Bob", watch="fair")
    viv = await watching(cluster, ana)

    async def shown():
        await asyncio.sleep(0.5)
        return viv.state.boards[0].moves, bool(viv.state.boards[0].held)

    for _ in range(3):
        await ana.play("draw")
    assert await shown() == (0, True)
    await bob.play("draw")
    assert await shown() == (1, True)
    await bob.ask(Done())
    assert await shown() == (3, False)


@simulated
async def test_a_racer_who_has_ended_gets_the_others_boards_and_the_watchers_chat(cluster):
    ana, bob = await cluster.racing("Ana", "Bob")
    viv = await watching(cluster, ana)
    await bob.ask(Say("good luck"))
    await viv.ask(Say("the ace is next"))
    await asyncio.sleep(1)
    assert [line.text for line in ana.all(Chat)] == ["good luck"]
    ana.heard.clear()
    await ana.ask(Done())
    await asyncio.sleep(1)
    await bob.play("draw")
    await asyncio.sleep(1)
    assert [(board.seat, board.moves) for board in ana.all(Board)] == [(1, 0), (1, 1)]
    assert [line.text for line in ana.state.chat] == ["good luck", "the ace is next"]
    assert [line.text for line in bob.state.chat] == ["good luck"]
    assert kinds(ana).count("Chart") == 1


@simulated
async def test_the_last_boards_come_before_the_result(cluster):
    ana, bob = await cluster.racing("Ana", "Bob")
    viv = await watching(cluster, ana)
    await ana.ask(Done())
    await settle(ana, viv)
    await bob.play("draw")
    await asyncio.sleep(0.01)
    await bob.play("draw")
    await bob.ask(Done())
    await asyncio.sleep(1)
    for peer in (ana, viv):
        assert peer.state.boards[1].moves == 2
        assert "Board" not in kinds(peer)[kinds(peer).index("Result") :]


@simulated
async def test_a_spectator_who_leaves_is_sent_nothing_more_and_is_no_longer_counted(cluster):
    ana, _ = await cluster.racing("Ana", "Bob")
    viv = await watching(cluster, ana)
    await ana.until(lambda state: state.progress.watchers == 1)
    await viv.ask(Leave())
    viv.heard.clear()
    await ana.play("draw")
    await asyncio.sleep(1)
    assert (viv.heard, ana.state.progress.watchers) == ([], 0)


@simulated
async def test_commentary_goes_to_spectators_and_to_those_who_have_ended_but_not_to_a_racer(cluster):
    ana, bob, cy = await cluster.racing("Ana", "Bob", "Cy")
    viv = await watching(cluster, ana)
    await bob.ask(Done())
    await settle(viv, bob)
    await cy.ask(Forfeit())
    await asyncio.sleep(2)
    lines = [[it.text for it in peer.all(Commentary)] for peer in (viv, bob, ana)]
    assert lines == [["No card is home yet. Bob has finished. Cy has forfeited."]] * 2 + [[]]


@simulated
async def test_commentary_greets_a_spectator_at_every_stage_on_any_node(cluster):
    ana, bob = await cluster.seated("Ana", "Bob", deal="1")

    async def on_arrival(name):
        return (await watching(cluster, ana, name, await cluster.start())).state.commentary.text

    assert await on_arrival("Viv") == "Waiting for Ana and Bob to get ready."
    await start_racing(ana, bob)
    await bob.score()
    assert await on_arrival("Wes") == "Bob leads by 1, with 1 home. Ana needs 2 more to lead."
    for peer in (ana, bob):
        await peer.ask(Done())
    assert await on_arrival("Xan") == "Bob won by 1, with 1 home."


@simulated
async def test_a_spectator_of_a_large_round_is_told_of_the_tables_in_focus_and_of_a_pause(cluster):
    olga, *_ = await in_a_round(cluster, *(f"P{n}" for n in range(18)), format="swiss")
    viv = await cluster.connect("Viv")
    await viv.ask(Watch(olga.state.event.watch))
    await viv.until(lambda state: state.commentary)
    assert viv.state.commentary.tables == {}
    await viv.ask(Focus([2, 3]))
    await olga.organise("pause")
    await asyncio.sleep(3)
    assert viv.state.commentary.tables == {1: "Paused. No card is home yet. The winner gets a point."}


@simulated
async def test_an_entrants_result_says_what_it_means_for_the_event(cluster):
    _, ana, bob = await in_a_round(cluster, "Ana", "Bob", format="knockout")
    await bob.ask(Forfeit())
    await ana.ask(Done())
    await bob.until(lambda state: state.result)
    assert bob.state.result.remark == "Ana takes the title."
