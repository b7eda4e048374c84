"""Rated duels on my own clock."""

import asyncio

import pytest

from tests.support.cluster import simulated
from tests.unit.server.service.windows.players import begin, play, until, view
from thieves_protocol.messages import lobby, news, race, windows
from thieves_protocol.times import DAY, MINUTE
from thieves_server.domain.careers import MOST_DUELS_A_DAY, Career, Skill
from thieves_server.service.windows.duels import MOST_WAITING
from thieves_server.store import key_of, stored


async def seek(cluster, name, node=None, address="127.0.0.1", **duel):
    peer = await cluster.connect(name, node, address=address)
    await peer.ask(windows.Duel(**duel))
    return peer


async def play_one(peer):
    """It makes a move, whatever the deal."""
    await begin(peer)
    await peer.play("draw")
    await peer.ask(race.Done())
    await until(peer, lambda it: it.turn == "played")
    return view(peer).window


async def ratings(peer):
    return {it.name: (it.rating, it.races) for it in (await peer.ask(lobby.GetLeaderboard())).ratings}


@simulated
async def test_two_who_are_never_online_together_are_rated_once_and_told(cluster):
    nodes = [await cluster.start(), await cluster.start()]
    ana = await seek(cluster, "Ana", nodes[0])
    await play(ana, cards=2)
    assert "You will be told when a rival" in view(ana).headline.text
    ana.cut()
    bob = await seek(cluster, "Bob", nodes[1])
    await play_one(bob)
    over = await until(bob, lambda it: it.phase == "over")
    assert [(it.name, it.rating_change > 0) for it in over.rows] == [("Ana", True), ("Bob", False)]
    assert (
        over.headline.text
        == f"Ana wins. Your rating is {over.rows[1].rating} ({over.rows[1].rating_change})."
    )
    ana = await cluster.connect("Ana")
    await ana.ask(news.FollowNews())
    await ana.until(lambda state: (it := state.latest(news.News)) and "the result is in" in str(it.items))
    assert await ratings(ana) == {it.name: (it.rating, 1) for it in over.rows}
    profile = await ana.ask(lobby.GetProfile())
    assert [(it.rated, it.places[0].rating) for it in profile.history] == [(True, over.rows[0].rating)]
    assert [(it.rival, it.won) for it in profile.rivals] == [("Bob", 1)]
    assert [(it.kind, it.played, it.first) for it in profile.own_clock] == [("challenge", 1, 1)]
    assert [it.rating for it in profile.progress] == [over.rows[0].rating]
    assert {it.level: over.rows[0].home - it.margin for it in profile.par} == over.par != {}


@simulated
async def test_until_my_game_ends_i_hear_the_same_whether_or_not_i_have_a_rival(cluster):
    def heard(peer):
        views = peer.all(windows.WindowView)
        begins_at = next(it.headline.date for it in views if it.headline.date)
        return [(it.title, it.entered, it.played, len(it.rows), it.closes_at - begins_at) for it in views]

    said = []
    for name in ("Anastasia", "Bob"):
        peer = await seek(cluster, name)
        await peer.ask(lobby.FollowLists(["turns", "mine"]))
        await begin(peer)
        await peer.play("draw")
        await peer.ask(lobby.GetProfile())
        assert await peer.refused(lobby.GetReplay(view(peer).window)) == "no-replay"
        assert [it.name for it in peer.state.progress.players] == [name]
        await asyncio.sleep(15)
        assert not [it for it in peer.heard if getattr(it, "par", None) or getattr(it, "par_words", None)]
        said.append((heard(peer), repr(peer.heard)))
        await peer.ask(race.Done())
        await until(peer, lambda it: it.turn == "played")
        await cluster.skip(DAY)
    assert said[0][0] == said[1][0]
    assert "Anastasia" not in said[1][1]
    assert {it.name for it in view(peer).rows} == {"Anastasia", "Bob"}


@simulated
async def test_a_deal_serves_two_however_many_reach_for_it(cluster):
    nodes = [await cluster.start(), await cluster.start()]
    window = await play_one(await seek(cluster, "Ana"))
    peers = [await cluster.connect(name, nodes[at % 2]) for at, name in enumerate(["Bo", "Cy", "Di", "Bo"])]
    await asyncio.gather(*(it.ask(windows.Duel()) for it in peers))
    assert [view(it).window for it in peers[:3]].count(window) == 1
    assert view(peers[0]).window == view(peers[3]).window


@pytest.mark.parametrize(
    ("second", "paired"),
    [("203.0.113.1", False), ("203.0.113.2", True)],
)
@simulated
async def test_two_from_one_address_are_never_paired(cluster, second, paired):
    window = await play_one(await seek(cluster, "Ana", address="203.0.113.1"))
    assert (view(await seek(cluster, "Bob", address=second)).window == window) == paired


@simulated
async def test_the_nearest_in_strength_is_met_and_a_far_one_only_after_days(cluster):
    node, opened = await cluster.start(), {}
    for name, mu in (("Strong", 40), ("Near", 26), ("Bob", 25), ("Cy", 25), ("Di", 25)):
        career = stored.encode(Career({"forty-thieves": Skill(mu)}))
        await node.store.commit({}, {key_of.career(stored.player_id(name)): career})
        if name == "Di":
            await play_one(await seek(cluster, "Ed"))
            await cluster.skip(5 * DAY)
        opened[name] = await play_one(await seek(cluster, name))
    assert opened["Bob"] == opened["Near"]
    assert opened["Cy"] != opened["Strong"] == opened["Di"]


@simulated
async def test_an_abandoned_attempt_begins_by_itself_and_loses_with_no_gain_to_its_rival(cluster):
    ana = await seek(cluster, "Ana")
    await play_one(ana)
    bob = await seek(cluster, "Bob")
    assert await bob.refused(windows.Decline(view(bob).window)) == "not-allowed"
    assert await ana.refused(windows.CloseChallenge(view(ana).window)) == "not-allowed"
    bob.cut()
    for _ in range(3):
        await cluster.skip(6 * MINUTE)
    over = await until(ana, lambda it: it.phase == "over")
    assert "Not rated, as your rival made no move" in over.headline.text
    await (bob := await cluster.connect("Bob")).ask(windows.FollowWindow(over.window))
    assert view(bob).headline.text.startswith("You made no move")
    assert [(name, rating < 1500) for name, (rating, _) in (await ratings(ana)).items()] == [("Bob", True)]


@simulated
async def test_only_a_few_of_mine_wait_and_each_ends_unrated_after_a_week(cluster):
    ana = await cluster.connect("Ana")
    for _ in range(MOST_WAITING):
        await ana.ask(windows.Duel())
        await play_one(ana)
    assert await ana.refused(windows.Duel()) == "too-many"
    await cluster.skip(7 * DAY + MINUTE)
    assert "No rival came" in (await until(ana, lambda it: it.phase == "over")).headline.text
    assert await ratings(ana) == {}
    assert [it.places[0].place for it in (await ana.ask(lobby.GetProfile())).history] == [0] * MOST_WAITING
    assert not [key for key in cluster.memory.records if key.startswith("duel-")]


@simulated
async def test_the_queue_offers_no_duel_to_someone_who_has_too_many_waiting(cluster):
    ana, offered = await cluster.connect("Ana"), []
    for _ in range(MOST_WAITING):
        await ana.ask(windows.Duel())
        await play_one(ana)
        await ana.ask(lobby.Queue())
        offered.append(ana.state.queued.may_duel)
    assert offered == [True] * (MOST_WAITING - 1) + [False]


@simulated
async def test_the_same_two_meet_only_so_often_in_a_day(cluster):
    met = []
    for _ in range(MOST_DUELS_A_DAY + 1):
        first = await play_one(await seek(cluster, "Ana"))
        met.append(await play_one(bob := await seek(cluster, "Bob")) == first)
        await asyncio.sleep(1)
    assert met == [True] * MOST_DUELS_A_DAY + [False]
    assert (await ratings(bob))["Ana"][1] == MOST_DUELS_A_DAY


@simulated
async def test_a_rival_who_has_played_cannot_make_themselves_known(cluster):
    ana = await seek(cluster, "Ana")
    window = await play_one(ana)
    await begin(bob := await seek(cluster, "Bob"))
    await until(ana, lambda it: "playing" in [row.turn for row in it.rows])
    assert not view(ana).may_challenge_back
    assert await ana.refused(windows.ChallengeBack(window)) == "not-over"
    assert await ana.refused(race.Watch(race=bob.state.race.race)) == "private"


@simulated
async def test_a_place_that_was_taken_just_before_a_crash_is_still_played(cluster):
    node = await cluster.start()
    await play_one(ana := await seek(cluster, "Ana"))
    await cluster.skip(DAY)

    async def crash(log):
        del node.windows.tell

    node.windows.tell = crash
    (await seek(cluster, "Bob")).cut()
    for _ in range(3):
        await cluster.skip(6 * MINUTE)
    await until(ana, lambda it: it.phase == "over")
    assert list(await ratings(ana)) == ["Bob"]


@simulated
async def test_the_offers_of_banned_players_hide_no_others(cluster):
    node = await cluster.start()
    for number in range(25):
        offer = stored.DuelOffer(f"w{number}", "banned", b"", 0)
        await node.store.commit(
            {}, {key_of.duel_offer("forty-thieves", 15, 0, offer.window): stored.encode(offer)}
        )
    ban = stored.Sanction("Eve", banned=True, withdrawn=True)
    await node.store.commit({}, {key_of.SANCTIONS: stored.encode({"banned": ban})})
    window = await play_one(await seek(cluster, "Ana"))
    assert view(await seek(cluster, "Bob")).window == window
