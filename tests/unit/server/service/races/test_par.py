import asyncio

import pytest
from msgspec import msgpack

from tests.support.cluster import InlinePool, simulated
from tests.unit.server.service.live.scenes import in_a_round, watching
from tests.unit.server.service.windows.players import begin, challenge, play
from thieves_protocol import codec
from thieves_protocol.messages.race import Cancel, Done, Hint, Hurry, Result, Resume
from thieves_server.domain.race.words import par_words
from thieves_server.service.races import par

MARKED = {"easy": 77771, "medium": 77772, "hard": 77773}


@pytest.fixture
def searches(monkeypatch):
    """Par is numbers that no message could hold by chance. This lists each search for it."""
    made = []
    monkeypatch.setattr(par, "par_of", lambda game, board: made.append(board) or MARKED)
    return made


@pytest.fixture
def slow(monkeypatch):
    """A search for par takes this list's number of seconds."""
    seconds = [5]

    async def execute(self, work, *arguments):
        await asyncio.sleep(seconds[0] if work is par.par_of else 0)
        return work(*arguments)

    monkeypatch.setattr(InlinePool, "_execute", execute)
    return seconds


def knows_par(peer):
    heard = b"".join(map(codec.encode, peer.heard))
    return any(form in heard for it in MARKED.values() for form in (msgpack.encode(it), b"%d" % it))


async def race_at(cluster, peer):
    return (await cluster.nodes[0].races.find(peer.state.race.race)).state


@simulated
async def test_par_is_what_the_bots_bring_home_in_a_real_race(cluster):
    (ana,) = await cluster.racing(
        "Ana", players=4, bots=("easy", "medium", "hard"), deal="7", limit=3_600_000
    )
    await ana.ask(Done())
    await ana.ask(Hurry())
    result = await ana.until(lambda state: state.result)
    assert result.par == {place.bot: place.home for place in result.places if place.bot}
    assert len(set(result.par.values())) == 3


@simulated
async def test_nothing_of_par_reaches_a_racer_or_a_spectator_during_the_race(cluster, searches):
    ana, bob = await cluster.racing("Ana", "Bob")
    viv = await watching(cluster, ana)
    await bob.ask(Done())
    await ana.score()
    await ana.ask(Resume(ana.state.race.race))
    await asyncio.sleep(5)
    assert (await race_at(cluster, ana)).par == MARKED
    assert not any(map(knows_par, (ana, bob, viv)))
    await ana.ask(Done())
    await asyncio.sleep(2)
    assert all(map(knows_par, (ana, bob, viv)))


@simulated
async def test_in_an_event_only_a_table_that_has_ended_learns_par(cluster, searches):
    olga, *players = await in_a_round(cluster, "Ana", "Bob", "Cy", "Dee")
    ended = [peer for peer in players if peer.state.me.table == 0]
    for peer in ended:
        await peer.ask(Done())
    await asyncio.sleep(5)
    assert [peer for peer in (olga, *players) if knows_par(peer)] == ended


@simulated
async def test_attempts_at_one_deal_share_a_search_and_each_learns_par_at_its_own_end(cluster, searches):
    ana, bob, cy = await challenge(cluster, "Ana", "Bob", "Cy")
    await begin(bob)
    await play(ana)
    await asyncio.sleep(5)
    assert (await race_at(cluster, bob)).par == MARKED
    assert [knows_par(peer) for peer in (ana, bob, cy)] == [True, False, False]
    assert len(searches) == 1


@simulated
async def test_a_result_and_the_settling_wait_for_a_slow_par(cluster, searches, slow):
    (ana,), heard = await cluster.racing("Ana"), []

    async def note(race):
        heard.append(race.par)

    cluster.nodes[0].lifecycle.on_closed.append(note)
    await ana.ask(Done())
    await asyncio.sleep(8)
    assert [it.par for it in ana.all(Result)] == heard == [MARKED]


@simulated
async def test_a_par_that_takes_too_long_holds_up_neither_hints_nor_the_result(cluster, slow):
    slow[0] = 100
    (ana,) = await cluster.racing("Ana")
    async with asyncio.timeout(1):
        await ana.ask(Hint())
    await ana.ask(Done())
    await ana.until(lambda state: state.result, seconds=12)
    await asyncio.sleep(100)
    assert [(it.par, it.par_words) for it in ana.all(Result)] == [({}, "")]


@simulated
async def test_another_node_finds_the_par_that_a_dead_one_was_seeking(cluster, searches, slow):
    (ana,) = await cluster.racing("Ana")
    await cluster.stop(cluster.nodes[0])
    await cluster.start()
    await asyncio.sleep(45)
    assert (await race_at(cluster, ana)).par == MARKED


@simulated
async def test_a_race_that_ends_has_its_lost_search_made_again_at_once(cluster, searches, slow):
    (ana,) = await cluster.racing("Ana")
    await cluster.stop(cluster.nodes[0])
    await cluster.start()
    back = await cluster.connect("Ana")
    await back.ask(Resume(ana.state.race.race))
    await back.ask(Done())
    assert (await back.until(lambda state: state.result, seconds=8)).par == MARKED


@simulated
async def test_an_open_race_is_seldom_looked_at_while_its_par_is_sought(cluster, slow, monkeypatch):
    slow[0] = 100
    await cluster.racing("Ana")
    looks, look = [], par.Pars.look_after
    monkeypatch.setattr(par.Pars, "look_after", lambda pars, log: looks.append(log) or look(pars, log))
    await asyncio.sleep(50)
    assert 1 <= len(looks) <= 3


@simulated
async def test_a_cancelled_race_has_no_par(cluster, searches):
    ana, _ = await cluster.racing("Ana", "Bob")
    await asyncio.sleep(2)
    await ana.ask(Cancel())
    assert searches
    assert (await race_at(cluster, ana)).par == {}


@pytest.mark.parametrize(
    ("home", "words"),
    [
        (None, ""),
        (21, " You were 1 short of the medium bot."),
        (22, " You matched the medium bot."),
        (30, " You beat the easy bot."),
        (40, " You matched the hard bot."),
        (41, " You beat them all."),
    ],
)
def test_par_in_words(home, words):
    scores = "Par: easy bot 27, medium bot 22, hard bot 40."
    assert par_words({"easy": 27, "medium": 22, "hard": 40}, home) == scores + words


@simulated
async def test_an_event_does_not_move_on_before_a_result_that_waits_for_par(cluster, slow):
    org = await cluster.connect("Org")
    players = await cluster.event(org, "Ana", "Bob", rounds=2, break_time=0)
    await org.organise("start")
    for peer in players:
        await peer.until(lambda state: state.board)
        await peer.ask(Done())
    first = players[0].state.race.race
    # Any action has the event look at its race.
    await org.organise("announce", text="Tea")
    await players[0].until(lambda state: state.race.race != first)
    assert [it.race for it in players[0].all(Result) if it.par][:1] == [first]
