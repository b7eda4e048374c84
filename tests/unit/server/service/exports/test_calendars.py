"""The calendar feed, read back by another library than the one that writes it."""

from datetime import UTC
from zoneinfo import ZoneInfo

import vobject

from tests.support.cluster import simulated
from tests.unit.server.service.events.club import at, call, member, organiser, play_round, to_start
from thieves_protocol.messages import club, evenings, events, race, windows
from thieves_protocol.messages.exports import Export, GetFeed
from thieves_protocol.times import DAY, WEEK

BERLIN = ZoneInfo("Europe/Berlin")


def parsed(content):
    """By UID: the local start, the status and the sequence."""
    found = vobject.readOne(content.decode(), validate=True).contents.get("vevent", [])
    return {
        it.uid.value: (
            f"{it.dtstart.value.astimezone(BERLIN):%m-%d %H:%M}",
            it.status.value,
            int(it.sequence.value),
        )
        for it in found
    }


async def feed(cluster, path):
    return await cluster.nodes[0].backend.calendar_feed(path)


@simulated
async def test_a_series_keeps_its_local_time_and_its_uids_through_skips_moves_and_evenings(cluster):
    olga = await organiser(cluster, private=True)
    ben = await member(cluster, olga, "Ben")
    path = (await ben.ask(GetFeed())).path
    view = await call(olga, start="2031-03-18 19:30", zone="Europe/Berlin", every=WEEK, rounds=1)
    first = parsed(content := await feed(cluster, path))
    uids = list(first)
    assert [it[0] for it in first.values()][:4] == [
        "03-18 19:30",
        "03-25 19:30",
        "04-01 19:30",
        "04-08 19:30",
    ]
    hours = [it.dtstart.value.astimezone(UTC).hour for it in vobject.readOne(content.decode()).vevent_list]
    assert (hours[:4], len(first)) == ([18, 18, 17, 17], 14)
    assert parsed((await ben.ask(Export("ics", view.event))).content) == {uids[0]: first[uids[0]]}

    await olga.ask(evenings.ChangeSeries(view.event, "skip", "2031-03-25"))
    peers = await at(cluster, view, "Ana", "Cy")
    await to_start(cluster, view.starts_at)
    await play_round(peers)
    second = parsed(await feed(cluster, path))
    assert [second[it] for it in uids[:3]] == [
        ("03-18 19:30", "CONFIRMED", 1),
        ("03-25 19:30", "CANCELLED", 1),
        ("04-01 19:30", "CONFIRMED", 1),
    ]

    coming = olga.state.event.next_event
    await olga.ask(evenings.EditEvent(coming, start="2031-04-02 20:00"))
    third = parsed(await feed(cluster, path))
    assert [third[it] for it in uids[2:4]] == [
        ("04-02 20:00", "CONFIRMED", 2),
        ("04-09 20:00", "CONFIRMED", 2),
    ]
    await olga.ask(evenings.ChangeSeries(coming, "end"))
    last = parsed(await feed(cluster, path))
    assert {last[it][1:] for it in uids[2:]} == {("CANCELLED", 3)}


@simulated
async def test_it_has_far_dates_and_my_closing_dates_and_no_strangers_event(cluster):
    olga, eve = await organiser(cluster), await cluster.connect("Eve")
    ben, title = await member(cluster, olga, "Ben"), "Tea; cake, \\ END:VEVENT"
    await olga.ask(events.OpenEvent(title, race.Options(), start="2031-12-24 18:00", members=True))
    await call(eve, start="tomorrow 19:30", options={"public": True})
    await ben.ask(windows.OpenChallenge(within=3 * DAY))
    content = await feed(cluster, (await ben.ask(GetFeed())).path)
    assert [it.summary.value for it in vobject.readOne(content.decode()).vevent_list] == [
        "Ben's challenge closes",
        title,
    ]
    assert parsed(await feed(cluster, (await (await cluster.connect("Cy")).ask(GetFeed())).path)) == {}


@simulated
async def test_an_address_ends_when_it_is_replaced_or_its_name_is_reset(cluster):
    olga = await organiser(cluster, private=True)
    ben = await member(cluster, olga, "Ben")
    old = (await ben.ask(GetFeed())).path
    assert (await ben.ask(GetFeed())).path == old
    new = (await ben.ask(GetFeed(replace=True))).path
    assert (await feed(cluster, old), bool(await feed(cluster, new))) == (None, True)
    await olga.ask(club.ResetName("Ben"))
    for path in (new, new[:34] + "0" * 32 + ".ics", new[:34] + ".ics"):
        assert await feed(cluster, path) is None
