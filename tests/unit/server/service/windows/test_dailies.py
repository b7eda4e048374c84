import asyncio

from tests.support.cluster import simulated
from tests.unit.server.service.windows.players import (
    begin,
    play,
    view,
)
from thieves_protocol.messages import lobby, windows
from thieves_protocol.times import DAY, HOUR, SECOND


async def at_daily(cluster, name, node=None, **fields):
    peer = await cluster.connect(name, node)
    await peer.ask(windows.Daily(**fields))
    return peer


@simulated
async def test_two_nodes_that_make_the_days_deal_at_once_make_one(cluster):
    nodes = [await cluster.start(), await cluster.start()]
    ana, bob = await asyncio.gather(at_daily(cluster, "Ana", nodes[0]), at_daily(cluster, "Bob", nodes[1]))
    for peer in (ana, bob):
        await begin(peer)
    assert ana.state.board.columns == bob.state.board.columns
    other = await at_daily(cluster, "Ana", game="forty-and-eight")
    assert view(other).window != view(ana).window
    assert await other.refused(windows.Daily("rank-and-file")) == "no-solver"


@simulated
async def test_a_month_of_dailies_across_restarts_keeps_streaks_and_reveals_each_day_after_it(cluster):
    streaks, seeds = [], set()
    await cluster.start()
    await cluster.skip(26 * DAY)
    for day in range(1, 29):
        if day != 10:
            ana = await at_daily(cluster, "Ana")
            await play(ana)
            assert (view(ana).day, view(ana).seed) == (f"2031-02-{day:02}", b"")
            assert await ana.refused(lobby.GetReplay(view(ana).window)) == "no-replay"
            streaks.append(view(ana).streak)
        if day % 7 == 0:
            await cluster.stop(cluster.nodes[0])
            await cluster.start()
        to_midnight = DAY - cluster.nodes[0].runtime.clock.date() * SECOND % DAY
        await cluster.skip(to_midnight - 2 * SECOND)
        await cluster.skip(12 * HOUR)
        if day != 10:
            past = await at_daily(cluster, "Ana", day=f"2031-2-{day}")
            seeds.add((await past.ask(lobby.GetReplay(view(past).window))).records[0].seed)
    assert (streaks, len(seeds)) == ([*range(1, 10), *range(1, 19)], 27)
    calendar = await past.ask(windows.GetCalendar(month="2031-02"))
    assert ([day.played for day in calendar.days], calendar.streak) == ([True] * 27, 18)
    assert await past.refused(windows.Daily(day="2031-02-10")) == "unknown"
    assert await past.refused(windows.Daily(day="2031-02-30")) == "bad-input"


@simulated
async def test_an_outage_at_midnight_extends_the_day_once(cluster):
    day = view(await at_daily(cluster, "Ana")).day
    for expected in ("open", "over"):
        await cluster.stop(cluster.nodes[0])
        await cluster.skip(13 * HOUR, outage=True)
        await cluster.start()
        await asyncio.sleep(2)
        assert view(await at_daily(cluster, "Ana", day=day)).phase == expected


@simulated
async def test_a_large_table_gives_the_best_and_my_true_place_and_its_log_does_not_grow(cluster):
    for number in range(25):
        peer = await at_daily(cluster, f"Player {number}")
        assert view(peer).rows == []
        await play(peer, 1, think=number)
    assert [row.place for row in view(peer).rows] == [*range(1, 21), 25]
    assert (view(peer).played, len(cluster.memory.logs[f"window:{view(peer).window}"])) == (25, 2)
    assert view(peer).share.splitlines()[1].endswith("1/104 home in 00:24")


@simulated
async def test_the_table_is_sent_again_to_those_who_have_played_if_it_has_changed(cluster):
    nodes = [await cluster.start(), await cluster.start()]
    ana, bob, cy = [await at_daily(cluster, name, nodes[name == "Bob"]) for name in ("Ana", "Bob", "Cy")]
    await play(ana)
    cy.heard.clear()
    await play(bob)
    await asyncio.sleep(31)
    assert len(view(ana).rows) == 2
    assert not cy.heard
    ana.heard.clear()
    await asyncio.sleep(100)
    assert not ana.heard


@simulated
async def test_playing_on_each_of_my_own_days_keeps_my_streak(cluster):
    clock = (await cluster.start()).runtime.clock
    await cluster.skip(DAY - clock.date() * SECOND % DAY + 8 * HOUR)  # midnight in Los Angeles
    streaks = []
    # Monday 15:00, Tuesday 17:00, Wednesday 15:00 (the same race), Thursday 17:00, and then Saturday.
    for hours in (15, 26, 22, 26, 48):
        await cluster.skip(hours * HOUR)
        if view(ana := await at_daily(cluster, "Ana", utc_offset=-480)).turn == "waiting":
            await play(ana)
        streaks.append(view(ana).streak)
    assert streaks == [1, 2, 2, 3, 1]
