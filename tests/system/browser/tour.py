"""A walk through every page, with something on each."""

import itertools
import re
import tempfile

from playwright.async_api import expect

from tests.support.events import all_done, do, hold, seated_in, standings_after
from tests.support.servers import Server
from tests.support.terminal import winning_game
from thieves_protocol.messages.club import AddMembers, MemberInvites
from thieves_protocol.messages.evenings import EnterEvent
from thieves_protocol.messages.events import OpenEvent
from thieves_protocol.messages.race import Done, Options, Ready, Say
from thieves_protocol.notation import STOCK
from thieves_protocol.times import WEEK

DEAL = 27


async def play_some(client, count):
    for move, _, _ in itertools.islice(winning_game(DEAL), count):
        await client.play(str(move))


async def invited(player, name, invite):
    client = await player(name, invite=invite)
    await client.accept()
    return client


async def racing_against(visit, player, visitor=None, **options):
    """A racer who uses the Python client and a newcomer at the page, both with their cards."""
    ana = await player("Ana")
    await ana.open_race(Options(countdown=0, **options))
    await ana.send(Ready())
    me = await visit(ana.invite(ana.state.race.join), **visitor or {})
    await me.give_name("Friend")
    await me.click("Ready")
    await me.has(STOCK, "64 cards")
    return ana, me


async def racing_pages(visit, player):
    """Yields each page's name, while the visitor is on it."""
    ana = await player("Ana")
    await ana.open_race(Options(deal=str(DEAL), countdown=0))
    me = await visit()
    await me.sees("Race at solitaire")
    yield "welcome", me
    await me.go(ana.invite(ana.state.race.join)[:-3])
    await me.sees("not whole")
    yield "trouble", me
    await me.go(ana.invite(ana.state.race.join))
    await me.sees("invited to race")
    yield "invite", me
    await me.give_name("Benedicta")
    await ana.until(lambda state: len(state.progress.players) == 2)
    await ana.send(Say("Good luck!"))
    await ana.send(Ready())
    await me.sees("Good luck!")
    yield "room", me
    await me.click("Ready")
    await ana.until(lambda state: state.board)
    await play_some(ana, 90)
    await me.has(STOCK, "64 cards")
    await me.play(itertools.islice(winning_game(DEAL), 14))
    yield "game", me
    await me.click("Rules")
    yield "rules", me
    await me.click("Close")
    await me.end_game()
    await me.sees("Your game has ended")
    yield "ended", me
    await ana.send(Done())
    await me.sees("You came 2nd")
    yield "result", me
    await me.click("Replay")
    await me.sees("The deal.")
    await me.page.get_by_label("Compare with").select_option(index=1)
    await me.sees("First divergence")
    await me.click("Last")
    yield "replay", me
    for page, route, words in (
        ("profile", f"/profile/{me.name}", "Replay"),
        ("leaderboard", "/leaderboard", "Nobody is rated"),
        ("devices", "/devices", "This device"),
        ("setup", "/new/friend", "Open the race"),
    ):
        await me.go(route)
        await me.sees(words)
        yield page, me
    await me.click("Open the race")
    await me.sees("Send this link")
    yield "hosting", me
    await me.go("/")
    await me.sees("Resume")
    yield "home", me
    await me.go("/quick/lucas")
    await me.sees("Looking for a rival")
    yield "queue", me
    await me.practise(game="lucas")
    await me.tap(STOCK)
    yield "lucas", me
    await me.click("Settings")
    yield "settings", me


async def event_pages(visit, player):
    organiser = await player("Olga")
    event = await hold(organiser, "knockout", deal=str(DEAL), watch="live")
    names = ["Ana", "Tom", "Priya", "Chen", "Maximiliane Oberhuber", "Dee", "Eli", "Fay"]
    players = [await invited(player, name, organiser.invite(event.join)) for name in names]
    me = await visit(f"{organiser.invite(event.join)}?view=wall", name="Viv")
    await me.sees("Scan to play")
    yield "wall", me
    await do(organiser, "start")
    for index, client in enumerate(await seated_in(1, organiser, players)):
        await play_some(client, 12 * index)
    await me.go(f"{organiser.invite(event.watch)}?view=scoreboard")
    await me.sees("Priya")
    yield "scoreboard", me
    await me.go(f"/watch/{organiser.invite(event.watch)}")
    await me.sees("Table 1")
    yield "grid", me
    await me.click("Leader")
    yield "leader", me
    await me.click("Chart")
    yield "chart", me
    await all_done(players)
    await standings_after(organiser, 1)
    await me.click("Standings")
    await me.sees("Points")
    yield "standings", me
    await me.click("Bracket")
    await me.sees("Semi-finals")
    yield "bracket", me
    await me.go(organiser.invite(event.organise))
    await me.click("Accept")
    await me.page.get_by_text("All actions").click()
    await me.page.get_by_text("One player").click()
    await me.page.get_by_label("Entrant").select_option(index=1)
    yield "organise", me
    await me.click("Change the settings")
    await me.page.get_by_label("Limit", exact=True).wait_for()
    yield "organise-form", me


async def own_clock_pages(visit, player):
    me = await visit("/new/challenge", name="Benedicta")
    await me.sees("Open for")
    yield "challenging", me
    await me.click("Open the challenge")
    await me.sees("Send this link")
    yield "challenge", me
    await me.go("/daily/forty-and-eight")
    await me.sees("Mon")
    await me.button("Ready").wait_for()
    yield "daily", me
    await me.click("Ready")
    await me.end_game()
    await me.sees("1 day running")
    await me.click("Copy these lines")
    await me.sees("Copied.")
    await me.page.get_by_role("link", name="0 cards home").wait_for()
    yield "daily-played", me
    await me.go("/")
    await me.sees("Played today")
    yield "turns", me


async def club_pages(visit, player):
    with tempfile.TemporaryDirectory() as folder, Server(folder, "--private") as server:
        async for page in _club_pages(visit, player, server):
            yield page


async def _club_pages(visit, player, server):
    organiser = await player("Olga", server, invite=server.invites["organiser"])
    listed = await organiser.ask(AddMembers(["Cleo Díaz", "Tom", "Dee", "Eli"]), MemberInvites)
    links = [organiser.invite(it.code) for it in listed.invites]
    plan = {"start": "tue 19:30", "zone": "Europe/Berlin", "every": WEEK, "members": True, "season": "Winter"}
    options = Options(players=8, countdown=0)
    await organiser.send(
        OpenEvent("Tuesday Club", options, "knockout", key=b"1", third_place=True, rated=True, **plan)
    )
    event = organiser.state.event
    others = [await player("Member", server, invite=link) for link in links[1:]]
    for other in others:
        await other.send(EnterEvent(event.event))

    me = await visit(server.invites["player"], server=server, timezone_id="Europe/Berlin", locale="en-GB")
    await me.page.get_by_label("Name").fill("cleo diaz")
    await me.page.keyboard.press("Enter")
    await me.sees("use your personal invite")
    await me.go(links[0])
    await me.click("Sign in as Cleo Díaz")
    await me.sees("Hello, Cleo Díaz")
    await me.sees(re.compile(r"Tue.* 19:30 CES?T · Weekly"))
    yield "coming", me
    await me.click("Check in")
    await me.sees("4 checked in. It starts Tue")
    await me.page.get_by_label("Say something").fill("Evening, all")
    await me.click("Send")
    await expect(me.page.get_by_role("log")).to_have_text("Cleo Díaz Evening, all")
    yield "check-in", me

    for round in (1, 2):
        await do(organiser, "start")
        await all_done(await seated_in(round, organiser, others))
        await me.end_game()
        await standings_after(organiser, round)
        # A page that has not yet heard of the result would offer to end this game again, and not the next.
        await me.button("Standings").wait_for()
    await me.click("Standings")
    await me.click("Bracket")
    await me.sees("Third place")
    yield "third-place", me
    await me.click("Season's table")
    await me.sees("A season of 1 event")
    await expect(me.page.get_by_role("row")).to_have_count(5)
    yield "season", me
    await me.go("/events")
    await me.sees("Past events")
    await me.sees("Seasons")
    await me.sees("Check in")
    yield "events", me
    await me.page.close()
