"""What the page needs to run a club: rosters, the form, and what the console leads with."""

import asyncio

from tests.support.cluster import simulated
from tests.unit.server.service.events.club import at, attendance, call, listed, member, organiser, play_round
from thieves_protocol.messages import club, events, race, windows
from thieves_protocol.messages.actions import Act, Actions, CreateEvent, DraftEvent, Needs
from thieves_protocol.messages.exports import Export
from thieves_protocol.messages.lobby import FollowLists, Lists
from thieves_protocol.messages.session import Peek
from thieves_protocol.messages.tables import ShowTable, Table
from thieves_protocol.times import DAY

ROSTER = b"Alias;Link;Mail\r\nAna;x;ana@example.org\r\nBen;y;ben@example.org\r\n"


async def read(peer, data, **choices):
    await peer.ask(club.RosterPiece(0, data[:10]))
    await peer.ask(club.RosterPiece(min(len(data), 10), data[10:]))
    return await peer.ask(club.ReadRoster(len(data), **choices))


@simulated
async def test_a_roster_is_read_in_pieces_and_nothing_of_it_is_stored(cluster):
    olga = await organiser(cluster)
    await member(cluster, olga, "Ben")
    found = await read(olga, ROSTER, columns=["Alias"])
    assert (found.names, found.headings) == (["Ana", "Ben"], ["Link 2", "Mail"])
    assert found.others == [["x", "ana@example.org"], ["y", "ben@example.org"]]
    assert found.remarks[-1] == "the club has 1 name of these already: for them nothing changes"
    assert [it.name for it in (await olga.ask(club.ListMembers())).members] == ["Ben"]
    assert b"example.org" not in repr(vars(cluster.memory)).encode()
    assert await olga.refused(club.ReadRoster(len(ROSTER))) == "stale"


@simulated
async def test_a_roster_that_cannot_be_read_says_why_and_offers_its_columns(cluster):
    olga = await organiser(cluster)
    found = await read(olga, b"Wer,Wo\nAna,1\nBen,2\n")
    assert (found.names, found.columns, "{column}" in found.problem) == ([], ["Wer", "Wo"], True)
    assert "document" in (await read(olga, b"%PDF-1.7 and so on")).problem
    assert await olga.refused(club.RosterPiece(5, b"out of turn")) == "stale"
    for offset in range(0, club.MAX_ROSTER_BYTES, 32768):
        await olga.ask(club.RosterPiece(offset, bytes(32768)))
        await asyncio.sleep(2)
    assert await olga.refused(club.RosterPiece(club.MAX_ROSTER_BYTES, b"x")) == "bad-input"


@simulated
async def test_a_club_welcomes_by_its_name_and_its_members_are_followed(cluster):
    olga = await organiser(cluster, private=True)
    await olga.ask(FollowLists(["members"]))
    await olga.ask(club.NameClub("  Tuesday   Club "))
    (invite,) = (await olga.ask(club.AddMembers(["Ben"]))).invites
    assert (await (await cluster.greeted()).ask(Peek(invite.code))).club == "Tuesday Club"
    await olga.until(lambda state: state.latest(Lists).members.members)
    assert (await cluster.connect("Ben", code=invite.code)).welcome.club == "Tuesday Club"
    await olga.until(lambda state: state.latest(Lists).members.members[0].devices == 1, seconds=3)


@simulated
async def test_the_form_says_how_long_it_takes_and_a_title_is_enough(cluster):
    ana = await cluster.connect("Ana")
    form = await ana.ask(DraftEvent())
    assert {"season", "rated"}.isdisjoint(it.name for it in form.fields + form.more)
    assert all(it.value in it.choices for it in form.fields + form.more if it.kind == "choice")
    swiss = {"format": "swiss", "rounds": "4", "limit": "12m", "break_time": "3m"}
    assert (await ana.ask(DraftEvent(swiss))).length == "With 8 players: 4 rounds, in at most 1 hour."
    league = {"format": "round-robin", "window": "7d"}
    assert (
        await ana.ask(DraftEvent(league))
    ).length == "With 8 players: 7 rounds, in at most 49 days, and your breaks."
    assert "has passed" in (await ana.ask(DraftEvent({"start": "2020-01-01 19:30"}, "UTC"))).problem
    made = [(await ana.ask(CreateEvent({"name": "Night"}, key=b"tap"))).event for _ in range(2)]
    assert made == [it.event for it in await listed(ana)] * 2
    assert await ana.refused(CreateEvent({})) == "bad-input"


@simulated
async def test_every_choice_of_the_form_makes_an_event(cluster):
    olga = await organiser(cluster, max_rate=10_000)
    form = await olga.ask(DraftEvent())
    for field in form.fields:
        for choice in field.choices:
            values = {"start": "2031-04-25 19:30", field.name: choice}
            assert (await olga.ask(DraftEvent(values, "Europe/Berlin"))).problem == "", values


@simulated
async def test_the_console_leads_with_who_is_missing_who_plays_and_the_next_step(cluster):
    async def needs():
        await asyncio.sleep(12)
        return olga.state.latest(Needs).lines

    olga = await organiser(cluster)
    view = await call(olga, format="swiss", rounds=2)
    await olga.ask(events.AddEntrants(view.event, ["Dee"]))
    assert (await needs())[0] == "Not checked in: Dee."
    assert "needs two" in olga.state.latest(Actions).actions[0].blocked
    ana, ben, cy = await at(cluster, view, "Ana", "Ben", "Cy")
    assert await needs() == ["Not checked in: Dee.", "Next: start round 1."]
    assert not olga.state.latest(Actions).actions[0].blocked
    await olga.ask(events.AddEntrants(view.event, ["Dee"], check_in=True))
    await olga.organise("start")
    await asyncio.sleep(1)
    await play_round([ana, cy])
    assert await needs() == [
        "Not at their table: Dee.",
        "Still playing: table 1 (Ben).",
        "Next: nothing. Round 1 ends by itself.",
    ]
    assert ben.state.latest(Needs) is None


@simulated
async def test_events_are_listed_soonest_first(cluster):
    olga = await organiser(cluster)
    days = [9, 3, 7, 1, 5]
    for day in days:
        await call(olga, start=f"2031-02-0{day} 19:30")
    starts = [it.starts_at for it in await listed(olga)]
    assert (starts, len(starts)) == (sorted(starts), len(days))


@simulated
async def test_a_league_calls_a_bye_a_bye_shows_a_correction_and_dates_its_log(cluster):
    olga = await organiser(cluster)
    peers = await at(cluster, await call(olga, format="swiss", rounds=2, window=DAY), "Ana", "Ben", "Cy")
    await olga.organise("start")
    await asyncio.sleep(1)
    (bye,) = [it for it in peers if not it.state.window.turn]
    assert bye.state.event.advice.text == "You have a bye in this round."
    first, second = [it for it in peers if it is not bye]
    window = first.state.window.window
    for peer in (first, second):
        await peer.ask(windows.Begin(window))
    await play_round([first, second], [second.welcome.name])
    await olga.organise("correct", second.welcome.name, result="win", text="A mix-up")
    await asyncio.sleep(1)
    later = await cluster.connect(first.welcome.name)
    await later.ask(windows.FollowWindow(window, seat=False))
    for peer in (second, later):
        assert peer.state.window.headline.text == "This round's results have been corrected."
        assert peer.state.window.note.endswith("A mix-up")
    await olga.ask(ShowTable("Log"))
    assert [it.role for it in olga.state.latest(Table).rows[0].cells[:2]] == ["day", "time"]


@simulated
async def test_a_season_is_exported_with_names_as_text(cluster):
    olga = await organiser(cluster)
    peers = await at(cluster, await call(olga, rounds=1, season="Spring / <1>"), "=Ana", "<b>")
    await olga.organise("start")
    await play_round(peers, ["<b>"])
    file = await olga.ask(Export("csv", season="spring / <1>", zone="Pacific/Kiritimati"))
    assert file.name == "Spring-1.csv"
    assert file.content.decode("utf-8-sig").splitlines() == [
        "Place,Name,Points,Events,2031-01-07 Club",
        "1,'=Ana,1,1,1",
        "2,<b>,0,1,0",
    ]
    page = (await olga.ask(Export("html", season="Spring / <1>"))).content.decode()
    assert ("&lt;b&gt;" in page, "<b>" in page, "2031-01-06" in page) == (True, False, True)


@simulated
async def test_a_correction_goes_with_the_deal_that_is_voided(cluster):
    olga = await organiser(cluster)
    peers = await at(cluster, await call(olga, format="swiss", rounds=2), "Ana", "Ben")
    await olga.organise("start")
    await play_round(peers)
    await olga.organise("correct", "Ana", result="win", text="A mix-up")
    await olga.until(lambda state: state.event.correction.endswith("A mix-up"))
    await olga.organise("void", race=olga.state.event.race, text="A power cut")
    await olga.until(lambda state: state.event.phase == "playing" and not state.event.correction)


@simulated
async def test_a_rename_leaves_a_seat_that_was_only_borrowed(cluster):
    olga = await organiser(cluster)
    ben, view = await member(cluster, olga, "Ben"), await call(olga)
    await at(cluster, view, "Ana")
    await ben.ask(race.Join((await olga.ask(events.MoveSeat(view.event, "Ana"))).passes[0].code))
    await olga.ask(club.RenameMember("Ben", "Benjamin"))
    assert await attendance(olga, view.event) == {"Ana": "in"}


@simulated
async def test_two_organisers_neither_skip_two_dates_nor_overwrite_each_other_unawares(cluster):
    olga = await organiser(cluster)
    view = await call(olga, rounds=3, start="tomorrow 19:30", every=7 * DAY)
    await at(cluster, view, "Ana", "Ben")
    await olga.ask(Act(view.event, "edit", values={"rounds": "4"}, was={"rounds": "3"}))
    assert await olga.refused(Act(view.event, "edit", values={"rounds": "2"}, was={"rounds": "3"})) == "stale"
    await olga.organise("start")
    await asyncio.sleep(2)
    skip = next(it for it in olga.state.latest(Actions).actions if it.name == "skip")
    assert "2031-01-14" in skip.fields[0].help
    await olga.ask(Act(view.event, "skip", values=skip.sends))
    assert await olga.refused(Act(view.event, "skip", values=skip.sends)) == "bad-input"
