from tests.support.cluster import simulated
from thieves_protocol.messages import events, lobby
from thieves_protocol.times import DAY
from thieves_server.app.migration import upgrade_from
from thieves_server.domain.careers import LeaderboardRow
from thieves_server.store import key_of, stored


@simulated
async def test_format_1_records_are_rewritten_once_however_often_it_runs(cluster):
    olga = await cluster.connect("Olga")
    await cluster.event(olga, public=True)
    id, records = olga.state.event.event, cluster.memory.records
    await cluster.stop(node := cluster.nodes[0])
    cluster.memory.due.clear()
    records[key_of.live_event(stored.player_id("Olga"), id)] = stored.encode(True)
    for name, rating, races in (("New", 1700, 2), ("Old", 1400, 30)):
        row = LeaderboardRow(
            name=name, game="forty-thieves", rating=rating, races=races, provisional=races < 10
        )
        records[f"leaderboard/forty-thieves/{500_000 - rating:06}/{name}"] = stored.encode(row)
    for _ in range(2):
        await upgrade_from(1, node.store)
    viv = await cluster.connect("Viv")
    assert [row.name for row in (await viv.ask(lobby.GetLeaderboard())).ratings] == ["Old", "New"]
    assert [event.event for event in (await viv.ask(events.ListEvents())).events] == [id]
    await cluster.skip(60 * DAY)
    assert f"event:{id}" in cluster.memory.packed


@simulated
async def test_what_a_crash_left_half_made_uses_up_no_limit(cluster):
    node, olga = await cluster.start(max_open_races=2), await cluster.connect("Olga")
    await cluster.event(olga)
    cluster.memory.records[key_of.live_event(stored.player_id("Olga"), "a")] = stored.encode(
        stored.LiveEvent(False)
    )
    await upgrade_from(2, node.store)
    await cluster.event(olga)
    assert sum(key.startswith(key_of.LIVE_EVENTS) for key in cluster.memory.records) == 2
