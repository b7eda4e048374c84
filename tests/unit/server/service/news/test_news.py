"""What players are told, wherever they are."""

import asyncio

from tests.support.cluster import simulated
from tests.unit.server.service.events.club import (
    at,
    attendance,
    call,
    member,
    organiser,
    play_round,
    to_start,
)
from tests.unit.server.service.news.readers import following, news
from thieves_protocol.dates import spell_start
from thieves_protocol.messages import evenings, events, race, windows
from thieves_protocol.messages.club import RenameMember
from thieves_protocol.messages.exports import GetFeed
from thieves_protocol.messages.news import News, SeeNews
from thieves_protocol.times import DAY, MINUTE, WEEK


@simulated
async def test_someone_who_checks_in_and_then_practises_is_told_of_her_round_on_any_node(cluster):
    olga = await organiser(cluster)
    view = await call(olga, format="swiss", rounds=2)
    _, ben = await at(cluster, view, "Ana", "Ben")
    ana = await following(await cluster.connect("Ana", await cluster.start()))
    await ana.ask(race.OpenRace(race.Options(players=1)))
    practice = ana.state.race.race
    await olga.organise("start")
    await olga.organise("announce", text="Tea is {title}")
    assert sorted(await news(ana)) == ["Club, from Olga: Tea is {title}", "Club: round 1 has begun."]
    assert ana.state.race.race == practice

    await ana.ask(evenings.EnterEvent(ana.state.latest(News).items[0].about))
    await play_round([ana, ben])
    assert await news(ana) == ["Club, from Olga: Tea is {title}", "Club: the results of round 1 are in."]


@simulated
async def test_news_waits_for_a_closed_page_and_once_seen_is_gone_from_every_device(cluster):
    olga = await organiser(cluster)
    await at(cluster, await call(olga), "Ana", "Ben")
    await olga.organise("start")
    await asyncio.sleep(1)
    phone, laptop = [await following(await cluster.connect("Ana")) for _ in range(2)]
    assert await news(phone) == await news(laptop) == ["Club: round 1 has begun."]
    await phone.ask(SeeNews(phone.state.latest(News).items[0].item))
    assert await news(laptop) == []

    await cluster.stop(cluster.nodes[0])
    olga, ana = await organiser(cluster), await following(await cluster.connect("Ana"))
    (listed,) = (await olga.ask(events.ListEvents())).events
    await olga.ask(events.Organise(listed.event, "pause"))
    assert await news(ana) == []


@simulated
async def test_members_hear_that_an_evening_starts_soon_and_nothing_of_a_rehearsal(cluster):
    olga = await organiser(cluster, private=True)
    ben = await following(await member(cluster, olga, "Ben"))
    view = await call(olga, start="tomorrow 19:30")
    await to_start(cluster, view.starts_at - 31 * 60)
    assert await news(ben) == []
    await cluster.skip(2 * MINUTE)
    assert await news(ben) == ["Club starts soon."]

    trial = await call(olga, rehearsal=True, options={"bots": ["easy", "easy"]})
    await olga.ask(events.AddEntrants(trial.event, ["Ben"], check_in=True))
    await olga.organise("start")
    assert await news(ben) == ["Club starts soon."]
    assert [it.event for it in (await ben.ask(events.ListEvents())).events] == [view.event]
    assert await ben.refused(evenings.EnterEvent(trial.event)) == "not-allowed"
    assert await ben.refused(events.FollowEvent(trial.event)) == "private"


@simulated
async def test_a_member_whom_the_organiser_entered_by_name_is_told_of_the_round(cluster):
    olga = await organiser(cluster, private=True)
    ben, view = await following(await member(cluster, olga, "Ben")), await call(olga)
    await olga.ask(events.AddEntrants(view.event, ["ben", "Cy"], check_in=True))
    await olga.organise("start")
    assert await news(ben) == ["Club: round 1 has begun."]


@simulated
async def test_whoever_checked_in_to_a_date_that_is_skipped_is_told(cluster):
    olga = await organiser(cluster)
    view = await call(olga, start="tomorrow 19:30", every=WEEK)
    (ana,) = await at(cluster, view, "Ana")
    await (await following(ana)).ask(race.Leave())
    await olga.ask(evenings.ChangeSeries(view.event, "skip"))
    await cluster.skip(DAY)
    later = await following(await cluster.connect("Ana"))
    assert await news(later) == [
        "Club on Tue 7 Jan 2031, 19:30 UTC is called off: the organiser is skipping this date."
    ]


@simulated
async def test_a_league_round_opens_is_about_to_close_and_has_a_result(cluster):
    olga = await organiser(cluster)
    ana, ben = await at(cluster, await call(olga, format="swiss", rounds=2, window=4 * DAY), "Ana", "Ben")
    for peer in (ana, ben):
        await following(peer)
    await olga.organise("start")
    assert await news(ana) == ["Club: round 1 is open."]
    assert ana.state.window.headline.text == "Your turn against Ben: play when you choose."
    assert (await ana.ask(windows.GetTurns())).turns[0].rival == "Ben"
    await ana.ask(windows.Begin(ana.state.window.window))
    await play_round([ana])
    await cluster.skip(3 * DAY + MINUTE)
    assert await news(ben) == ["Club, round 1 of 2 closes soon, and you have yet to play."]
    assert await news(ana) == ["Club: round 1 is open."]
    await to_start(cluster, ana.state.window.closes_at)
    assert await news(ana) == await news(ben) == ["Club: the results of round 1 are in."]


@simulated
async def test_a_rival_who_joins_again_and_again_is_news_once(cluster):
    ana, ben = await following(await cluster.connect("Ana")), await cluster.connect("Ben")
    await ana.ask(race.OpenRace(race.Options()))
    for turn in range(8):
        await ben.ask(race.Join(ana.state.race.join))
        await ben.ask(race.Leave())
        if not turn:
            assert await news(ana) == ["Ben has joined your race."]
            await ana.ask(SeeNews(ana.state.latest(News).items[0].item))
    assert await news(ana) == []


@simulated
async def test_a_challenge_is_taken_up_decided_and_returned(cluster):
    ana, ben = [await following(await cluster.connect(name)) for name in ("Ana", "Ben")]
    await ana.ask(windows.OpenChallenge(race.Options(countdown=0)))
    first = ana.state.window
    await ben.ask(race.Join(first.join))
    assert await news(ana) == ["Ben has taken up your challenge."]
    for peer in (ana, ben):
        await peer.ask(windows.Begin(first.window))
    await play_round([ana, ben])
    await ben.ask(windows.ChallengeBack(first.window))
    assert await news(ana) == ["Ana's challenge: the result is in.", "Ben has challenged you."]
    assert await news(ben) == ["Ana's challenge: the result is in."]


@simulated
async def test_an_inbox_is_bounded_and_keeps_the_newest(cluster):
    olga = await organiser(cluster)
    (ana,) = await at(cluster, await call(olga), "Ana")
    for number in range(100):
        await olga.organise("announce", text=f"Line {number}")
        await asyncio.sleep(3)
    told = await news(await following(ana))
    assert (len(told), told[-1]) == (30, "Club, from Olga: Line 99")


@simulated
async def test_nobody_but_the_club_speaks_to_members_who_have_not_entered(cluster):
    olga, eve = await organiser(cluster), await cluster.connect("Eve")
    ben = await following(await member(cluster, olga, "Ben"))
    view = await call(eve, start="in 20m", members=True)
    await eve.ask(events.AddEntrants(view.event, ["Ben", "Cy"], check_in=True))
    await eve.organise("announce", text="Come to mine")
    assert await news(ben) == []
    assert b"VEVENT" not in await cluster.nodes[0].backend.calendar_feed((await ben.ask(GetFeed())).path)
    await olga.ask(RenameMember("Ben", "Benjamin"))
    assert await attendance(eve, view.event) == {"Ben": "in", "Cy": "in"}


@simulated
async def test_an_evening_that_is_moved_or_cancelled_no_longer_starts_soon(cluster):
    olga = await organiser(cluster, private=True)
    view = await call(olga, start="in 20m")
    await asyncio.sleep(1)
    ben = await following(await member(cluster, olga, "Ben"))
    await at(cluster, view, "Ana")
    assert await news(ben) == ["Club starts soon."]
    await olga.ask(evenings.EditEvent(view.event, start="in 3d"))
    assert await news(ben) == [
        f"Club on {spell_start(olga.state.event.starts_at, 'UTC')} has a new timetable."
    ]
    await olga.organise("finish")
    assert [it.endswith(" is called off.") for it in await news(ben)] == [True]


@simulated
async def test_a_result_is_still_news_when_the_next_round_has_opened(cluster):
    olga = await organiser(cluster)
    peers = await at(cluster, await call(olga, rounds=2, break_time=0), "Ana", "Ben")
    await olga.organise("start")
    await play_round(peers)
    assert await news(await following(peers[0])) == [
        "Club: the results of round 1 are in.",
        "Club: round 2 has begun.",
    ]


@simulated
async def test_a_no_show_is_told_and_no_longer_called_to_the_round(cluster):
    olga = await organiser(cluster)
    ana, *_ = await at(cluster, await call(olga), "Ana", "Ben", "Cy")
    await (await following(ana)).ask(race.Leave())
    await olga.organise("start")
    assert await news(ana) == ["Club: round 1 has begun."]
    await olga.organise("no-show", "Ana")
    assert await news(ana) == ["Club: you are marked as absent. Check in to play again."]
