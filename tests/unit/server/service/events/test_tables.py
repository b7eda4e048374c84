"""Followers name a table, and are sent it whenever it changes."""

import asyncio
from unittest.mock import patch

from tests.support.cluster import simulated
from tests.unit.server.service.windows.players import challenge, play, until
from thieves_protocol.messages import race
from thieves_protocol.messages.tables import GetTables, ShowTable, Table
from thieves_protocol.times import DAY
from thieves_server.service.events import tables


def column(peer, heading):
    """By whom each row is about. It is empty if the latest table has no such column."""
    table = peer.state.latest(Table)
    found = [at for at, it in enumerate(table.columns) if it.heading == heading] if table else []
    return {row.about: row.cells[at].text or row.cells[at].note for at in found for row in table.rows}


@simulated
async def test_only_the_named_table_is_sent_and_it_keeps_up_with_the_deal(cluster):
    olga = await cluster.connect("Olga")
    ana, bob = await cluster.event(olga, "Ana", "Bob", format="knockout", deal="1")
    assert olga.state.event.tables == ["Standings", "This deal", "Bracket", "Log"]
    await olga.ask(ShowTable("Standings"))
    assert (olga.state.event.table, list(column(olga, "Player"))) == ("Standings", ["Ana", "Bob"])
    await olga.organise("start")
    await ana.until(lambda state: state.board)
    await ana.score()
    await olga.until(lambda _: column(olga, "This deal") == {"Ana": "1", "Bob": "0"})
    await olga.ask(ShowTable("Log"))
    await olga.organise("announce", text="tea")
    await olga.until(lambda state: state.latest(Table).rows[0].cells[-1].text == "announced: tea")
    await olga.ask(ShowTable("Bracket"))
    for peer in (ana, bob):
        await peer.ask(race.Done())
    await olga.until(lambda state: state.latest(Table).replays)
    assert not ana.all(Table)


@simulated
async def test_followers_share_one_building_of_a_table(cluster):
    olga = await cluster.connect("Olga")
    peers = await cluster.event(olga, "Ana", "Bob", "Cy")
    with patch.object(tables, "standings_table", wraps=tables.standings_table) as built:
        for peer in peers:
            await peer.ask(ShowTable("Standings"))
        await olga.organise("withdraw", "Cy")
        await asyncio.sleep(5)
    assert built.call_count == 2
    assert [len(peer.all(Table)) for peer in peers] == [2, 2, 2]


@simulated
async def test_a_leagues_scores_show_only_to_those_who_have_played(cluster):
    olga = await cluster.connect("Olga")
    ana, bob = await cluster.event(olga, "Ana", "Bob", rounds=1, window=DAY, deal="1")
    await olga.ask(ShowTable("Standings"))
    for peer in (ana, bob):
        await peer.ask(ShowTable("This deal"))
    await olga.organise("start")
    await play(ana, 1)
    await ana.until(lambda _: column(ana, "Home") == {"Ana": "1", "Bob": ""})
    await olga.until(
        lambda state: [it.cells[0].note for it in state.latest(Table).rows] == ["played", "yet to play"]
    )
    assert {it.heading for table in bob.all(Table)[1:] for it in table.columns if table.rows} == {"Player"}
    await play(bob, 1)
    await bob.until(lambda _: column(bob, "Home") == {"Ana": "1", "Bob": "1"})


@simulated
async def test_a_challenge_sends_its_table_unasked(cluster):
    ana, bob = await challenge(cluster, "Ana", "Bob")
    await play(ana, 1)
    await until(bob, lambda it: it.played == 1)
    assert (column(ana, "Home")["Ana"], column(bob, "Home"), len(column(bob, "Player"))) == ("1", {}, 2)


@simulated
async def test_tables_are_refused_by_wrong_names_and_to_someone_who_follows_nothing(cluster):
    olga, viv = await cluster.connect("Olga"), await cluster.connect("Viv")
    await cluster.event(olga, "Ana", format="swiss")
    event = olga.state.event.event
    assert await viv.refused(ShowTable("Standings")) == "bad-input"
    assert await viv.refused(GetTables("nonsense")) == "unknown"
    assert await olga.refused(ShowTable("Bracket")) == "bad-input"
    assert await olga.refused(GetTables(event, entrant=7)) == "bad-input"
