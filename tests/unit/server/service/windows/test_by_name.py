"""Challenging by name, declining and blocking, and what a challenge says of itself."""

from tests.support.cluster import simulated
from tests.unit.server.service.windows.players import begin, challenge, play, until, view
from thieves_protocol.messages import lobby, news, race, windows


async def told(peer, words):
    await peer.ask(news.FollowNews())
    await peer.until(lambda state: (it := state.latest(news.News)) and words in str(it.items))


@simulated
async def test_someone_is_challenged_with_no_link_and_asking_again_adds_nothing(cluster):
    ana, bob = await cluster.connect("Ana"), await cluster.connect("Bob")
    for key in (b"1", b"2"):
        await ana.ask(windows.OpenChallenge(key=key, to="bob"))
    await told(bob, "Ana has challenged you")
    assert await ana.refused(windows.OpenChallenge(race.Options(game="lucas"), to="Bob")) == "too-many"
    (turn,) = (await bob.ask(windows.GetTurns())).turns
    await bob.ask(windows.FollowWindow(turn.window))
    assert view(bob).may_decline
    await play(bob)
    await play(ana)
    assert len((await until(bob, lambda it: it.phase == "over")).rows) == 2
    assert await ana.refused(windows.OpenChallenge(to="Ana")) == "bad-input"
    assert await ana.refused(windows.OpenChallenge(to="Nobody")) == "unknown"


@simulated
async def test_a_challenge_is_declined_and_its_sender_blocked_until_they_are_unblocked(cluster):
    ana, bob = await cluster.connect("Ana"), await cluster.connect("Bob")
    await ana.ask(windows.OpenChallenge(to="Bob"))
    await play(ana, cards=1)
    await bob.ask(windows.Decline(view(ana).window, block=True))
    assert (await until(ana, lambda it: it.phase == "over")).headline.text.startswith("Nobody took it.")
    assert view(ana).note == "Bob declined"
    await told(ana, "Bob has declined")
    assert (await bob.ask(windows.GetTurns())).turns == []
    assert await ana.refused(windows.OpenChallenge(to="Bob")) == "not-allowed"
    await ana.ask(windows.ChallengeBack(view(ana).window))
    assert [it.name for it in view(ana).rows] == ["Ana"]
    assert (await bob.ask(lobby.GetProfile("Ana"))).blocked
    await bob.ask(lobby.Block("Ana", blocked=False))
    await ana.ask(windows.OpenChallenge(to="Bob"))


@simulated
async def test_blocking_from_a_profile_declines_the_challenge_that_waits(cluster):
    ana, bob = await cluster.connect("Ana"), await cluster.connect("Bob")
    await ana.ask(windows.OpenChallenge(to="Bob"))
    await bob.ask(lobby.Block("ana"))
    assert (await bob.ask(windows.GetTurns())).turns == []
    await until(ana, lambda it: it.phase == "over")


@simulated
async def test_a_challenge_can_be_called_off_until_someone_has_begun(cluster):
    ana, bob = await challenge(cluster, "Ana", "Bob")
    await ana.ask(windows.CloseChallenge(view(ana).window))
    await until(bob, lambda it: it.phase == "over")


@simulated
async def test_challenging_back_never_leads_to_a_return_that_is_over(cluster):
    ana, bob = await challenge(cluster, "Ana", "Bob")
    first, seen = view(ana).window, set()
    for _ in range(3):
        seen.add(view(ana).window)
        for peer in (ana, bob):
            await play(peer)
        await until(ana, lambda it: it.phase == "over")
        for peer in (ana, bob):
            await peer.ask(windows.ChallengeBack(first))
    assert (len(seen), view(ana).phase) == (3, "open")


@simulated
async def test_a_numbered_deal_is_not_called_secret_and_a_running_attempt_is_listed_once(cluster):
    (ana,) = await challenge(cluster, "Ana", deal="7")
    assert view(ana).terms[0] == "Deal 7"
    await begin(ana)
    await ana.ask(lobby.FollowLists(["mine", "turns"]))
    lists = ana.all(lobby.Lists)
    assert [len(it.mine.races) for it in lists if it.mine] == [0]
    assert [len(it.turns.turns) for it in lists if it.turns] == [1]


@simulated
async def test_a_forfeited_daily_is_not_shared_as_a_score(cluster):
    ana = await cluster.connect("Ana")
    await ana.ask(windows.Daily())
    await begin(ana)
    await ana.ask(race.Forfeit())
    assert (await until(ana, lambda it: it.turn == "played")).share == ""
