import asyncio

import pytest

from tests.support.cluster import simulated, start_racing
from thieves_protocol.errors import Refusal
from thieves_protocol.messages import lobby, race
from thieves_protocol.records import Record, spell_record
from thieves_server.service.limits import RACE_COST


async def score_and_end(peer):
    await peer.until(lambda state: state.board)
    await peer.score()
    await peer.ask(race.Done())
    await asyncio.sleep(1)


@pytest.mark.parametrize("ghost", [False, True])
@pytest.mark.parametrize("deal", [{"number": "1"}, {"seed": "ab" * 32}], ids=["number", "seed"])
@simulated
async def test_a_game_from_a_replay_counts_in_no_record_and_the_next_deal_does(cluster, deal, ghost):
    ana = await cluster.connect("Ana")
    record = spell_record(Record(game="forty-thieves", moves=["draw"], **deal))
    await ana.ask(lobby.Retry(record, ghost=ghost))
    await score_and_end(ana)
    profile = await ana.ask(lobby.GetProfile())
    assert (profile.tallies, profile.history) == ([], [])
    assert (await ana.ask(lobby.GetReplay(ana.state.race.race))).records

    await ana.ask(race.Rematch())
    await score_and_end(ana)
    profile = await ana.ask(lobby.GetProfile())
    assert ([it.played for it in profile.tallies], len(profile.history)) == ([1], 1)


async def practising(cluster, **options):
    ana = await cluster.connect("Ana")
    await ana.ask(race.OpenRace(race.Options(players=1, **options)))
    await ana.until(lambda state: state.board)
    return ana


async def deal_again(peer, request):
    await peer.ask(request)
    await peer.until(lambda state: state.race.race != request.race and state.board)


@pytest.mark.parametrize("ended", [False, True])
@pytest.mark.parametrize("number", ["7", ""], ids=["numbered", "secret"])
@simulated
async def test_a_restart_keeps_the_cards_and_the_options(cluster, number, ended):
    ana = await practising(cluster, deal=number, waste="top", take_back=True)
    first, columns = ana.state.race, ana.state.board.columns
    await ana.play("draw")
    if ended:
        await ana.ask(race.Done())
    await deal_again(ana, race.DealAgain(first.race, same=True))
    assert (ana.state.race.options, ana.state.board.columns) == (first.options, columns)
    await score_and_end(ana)
    assert (await ana.ask(lobby.ListRaces(mine=True))).races == []
    # A secret deal that is played again counts in no record.
    assert len((await ana.ask(lobby.GetProfile())).history) == (2 if number else 1)


@pytest.mark.parametrize("secret", [False, True])
@simulated
async def test_a_new_deal_has_a_number_unless_it_is_to_be_winnable(cluster, secret):
    ana = await practising(cluster, prefer_winnable=secret, deal="" if secret else "7")
    columns = ana.state.board.columns
    await deal_again(ana, race.DealAgain(ana.state.race.race))
    assert ana.state.board.columns != columns
    assert bool(ana.state.race.options.deal) != secret


@simulated
async def test_dealing_again_twice_with_one_key_deals_once(cluster):
    ana = await practising(cluster, deal="7")
    request = race.DealAgain(ana.state.race.race, key=b"key")
    await deal_again(ana, request)
    second = ana.state.race.race
    await deal_again(ana, request)
    assert (ana.state.race.race, ana.state.race.phase) == (second, "racing")


@simulated
async def test_only_my_own_practice_can_be_dealt_again(cluster):
    ana = await practising(cluster)
    bob, _ = await cluster.racing("Bob", "Cy")
    assert await bob.refused(race.DealAgain(ana.state.race.race, same=True)) == "no-seat"
    assert await bob.refused(race.DealAgain(bob.state.race.race, same=True)) == "not-allowed"
    assert (ana.state.me.status, bob.state.me.status) == ("racing", "racing")


def indian(*moves):
    """In its first deal, column 5 ends in an ace."""
    return spell_record(Record(game="indian", number=1, moves=list(moves)))


@simulated
async def test_a_retry_begins_after_its_moves_however_often_it_is_sent(cluster):
    ana = await cluster.connect("Ana")
    request = lobby.Retry(indian("c5>f", *["draw"] * 54), key=b"once", played=True)
    await ana.ask(request)
    await ana.until(lambda state: state.board)
    assert {it.step for it in ana.heard if isinstance(it, race.Board)} == {55}
    assert (ana.state.board.home, ana.state.board.stock, ana.state.board.undo) == (1, 20, 55)
    await ana.ask(race.Play("undo", 55))
    await ana.ask(request)
    assert (ana.state.board.step, ana.state.board.stock) == (56, 21)


@simulated
async def test_a_retry_plays_no_moves_unless_asked_and_none_that_is_illegal(cluster):
    ana = await cluster.connect("Ana")
    with pytest.raises(Refusal, match="has no redeal"):
        await ana.ask(lobby.Retry(indian("draw", "redeal"), played=True))
    await ana.ask(lobby.Retry(indian("draw")))
    await ana.until(lambda state: state.board)
    assert ana.state.board.step == 0


@simulated
async def test_a_retry_with_an_illegal_move_opens_no_game(cluster):
    ana = await cluster.connect("Ana")
    assert await ana.refused(lobby.Retry(indian("draw", "redeal"), played=True)) == "bad-input"
    assert (await ana.ask(lobby.ListRaces(mine=True))).races == []


@pytest.mark.parametrize("players", [1, 2])
@simulated
async def test_the_key_of_another_game_does_not_lead_a_retrys_moves_into_it(cluster, players):
    ana, bob = await cluster.connect("Ana"), await cluster.connect("Bob")
    await ana.ask(race.OpenRace(race.Options(game="indian", players=players, deal="1"), key=b"key"))
    if players == 2:
        await bob.ask(race.Join(ana.state.race.join))
        await start_racing(ana, bob)
    await ana.until(lambda state: state.board)
    first = await cluster.nodes[0].races.find(ana.state.race.race)
    await ana.ask(lobby.Retry(indian("draw", "draw"), key=b"key", played=True))
    assert [seat.step for seat in first.state.seats] == [0] * players
    await ana.until(lambda state: state.race.race != first.id and state.board.step == 2)


def units_spent(cluster):
    limits, spent = cluster.nodes[0].limits, []
    spend = limits.spend_on_game
    limits.spend_on_game = lambda player, units: (spent.append(units), spend(player, units))
    return spent


@simulated
async def test_the_moves_that_a_retry_begins_after_are_paid_for_whatever_its_key(cluster):
    ana = await cluster.connect("Ana")
    spent = units_spent(cluster)
    for draws in (1, 50, 50):
        await ana.ask(lobby.Retry(indian(*["draw"] * draws), key=b"key", played=True))
    assert spent == [spent[0], spent[0] + 5]


@simulated
async def test_a_restart_does_not_pay_the_solver_again(cluster):
    ana = await practising(cluster, prefer_winnable=True)
    spent = units_spent(cluster)
    await deal_again(ana, race.DealAgain(ana.state.race.race, same=True))
    assert spent == [RACE_COST]


@simulated
async def test_a_restart_keeps_the_ghost(cluster):
    ana = await cluster.connect("Ana")
    await ana.ask(lobby.Retry(indian("c5>f"), ghost=True))
    await ana.until(lambda state: state.board)
    await deal_again(ana, race.DealAgain(ana.state.race.race, same=True))
    assert sorted(it.ghost for it in ana.state.progress.players) == [False, True]
