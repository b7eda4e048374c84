"""A club is run from its organiser's link, on a phone. Each step yields a page to look at."""

import csv
import datetime
import io
import re
import tempfile
from pathlib import Path

from playwright.async_api import expect

from tests.support.events import all_done, dealt, standings_after
from tests.support.servers import Server
from thieves_protocol.messages.evenings import EnterEvent
from thieves_protocol.notation import STOCK

ROSTER = "Spitzname;E-Mail;Beitrag\r\nCleo Díaz;cleo@example.org;=1+1\r\n"
ROSTER += "Tom;tom@example.org;5\r\nDee;dee@example.org;5\r\n"


async def organising_pages(visit, player):
    with tempfile.TemporaryDirectory() as folder, Server(folder, "--private") as server:
        olga = await visit(
            server.invites["organiser"], server=server, timezone_id="Europe/Berlin", locale="en-GB"
        )
        await olga.give_name("Olga")
        links = {}
        async for page in _setting_up(olga, links):
            yield page
        cleo = await visit(links.pop("Cleo Díaz"), server=server, locale="en-GB")
        others = {name: await player("Member", server, invite=invite) for name, invite in links.items()}
        async for page in _two_evenings(olga, cleo, others):
            yield page
        lost = await visit(server=server)
        async for page in _getting_back_in(olga, cleo, lost):
            yield page
        assert "example.org" not in server.log
        assert not [
            it for it in server.data.rglob("*") if it.is_file() and b"@example.org" in it.read_bytes()
        ]
        for visitor in (olga, cleo, lost):
            await visitor.page.close()


async def saved(visitor, button):
    async with visitor.page.expect_download() as download:
        await visitor.click(button)
    return Path(await (await download.value).path()).read_text("utf-8-sig")


async def _setting_up(olga, links):
    page = olga.page
    await olga.sees("5 steps to go")
    await olga.sees("thieves-server reset")
    yield "guide", olga
    await olga.click("Show my link")
    await olga.sees("It is shown only now")
    await olga.click("Close")
    await olga.click("Name it")
    await page.get_by_label("The club's name").fill("Tuesday Club")
    await olga.click("Save")
    await olga.sees("3 steps to go")

    await olga.click("Organise")
    await olga.sees("Let someone in")
    yield "organise", olga
    await olga.click("Members")
    await page.get_by_label("Names").fill("Eli\nFay \n\nGus")
    yield "members-typed", olga
    await olga.click("Add")
    await olga.button("Add 3 members").dblclick()
    await olga.sees("3 links")
    await olga.click("Done")
    file = {"name": "members.csv", "mimeType": "text/csv", "buffer": ROSTER.encode("cp1252")}
    await page.get_by_label("Or upload a roster").set_input_files(file)
    await page.get_by_label("Column of names").select_option("Spitzname")
    await expect(page.get_by_role("list", name="Found")).to_have_text("Cleo DíazTomDee")
    await olga.sees("“Encoding” overrides that")
    yield "roster", olga
    await olga.click("Add 3 members")
    await olga.sees("Hand out the links")
    yield "hand-out", olga
    rows = list(csv.DictReader(io.StringIO(await saved(olga, "Save for a mail merge"))))
    assert [rows[0][it] for it in ("Name", "E-Mail", "Beitrag")] == ["Cleo Díaz", "cleo@example.org", "'=1+1"]
    await olga.click("Done")
    await olga.click("Hand out 6 links")
    await olga.click("Print cards")
    await expect(olga.button("Print")).to_be_enabled()
    yield "cards", olga
    for card in await page.locator(".member-cards li").all():
        links[await card.locator("h2").inner_text()] = (await card.locator("small").inner_text()).split("#")[
            1
        ]
    del links["Gus"]
    await olga.click("Back")
    await olga.click("Done")


async def _two_evenings(olga, cleo, others):
    page = olga.page
    await cleo.sees("Welcome to Tuesday Club")
    yield "welcome", cleo
    await cleo.click("Sign in as Cleo Díaz")
    await olga.sees("6 members, of whom 5 signed in")
    yield "members", olga
    await olga.click("Manage Gus")
    yield "member", olga
    await olga.click("Remove")
    await olga.sees("Their results stay")
    await olga.click("Remove")
    await olga.sees("5 members, of whom 5 signed in")

    await olga.go("/organise")
    await olga.click("New event")
    await page.get_by_label("Title").fill("Club night")
    await page.get_by_label("Starts by itself at").fill("2020-01-07T19:30")
    for label, choice in (("Repeats", "Weekly"), ("Format", "Swiss"), ("Rounds", "4")):
        await page.get_by_label(label).first.select_option(label=choice)
    await page.get_by_label("Season").fill("Winter")
    await olga.click("Create")
    await olga.sees("has passed")
    await page.reload()
    await expect(page.get_by_label("Title")).to_have_value("Club night")
    await page.get_by_label("Starts by itself at").fill(
        f"{datetime.date.today() + datetime.timedelta(3)}T19:30"
    )
    await olga.sees("With 5 players: 4 rounds, in at most 1 hour 5 minutes")
    yield "new-event", olga
    await page.get_by_text("More options").click()
    await page.get_by_label("Countdown").fill("0s")
    await olga.button("Create").dblclick()
    await expect(olga.button("Start round 1")).to_be_disabled()
    yield "console-empty", olga
    assert "SUMMARY:Club night" in await saved(olga, "Add to calendar")

    event, late, absent = page.url.rpartition("/")[2], others.pop("Eli"), others.pop("Fay")
    here = list(others.values())
    for member in (*here, absent):
        await member.send(EnterEvent(event))
    await absent.close()
    await cleo.click("Check in")
    await cleo.sees("4 checked in")
    await cleo.practise()
    await olga.sees("4 checked in")
    await olga.click("Start round 1")
    await expect(cleo.page.get_by_role("alert")).to_have_text("Club night: round 1 has begun.")
    await expect(cleo.page).to_have_title(re.compile("● Club night: round 1"))
    yield "news", cleo
    await cleo.click("Club night: round 1 has begun.")
    await cleo.sees("Club night, round 1")
    await olga.sees("Not at their table: Fay.")
    await olga.sees("Still playing: table")
    await page.get_by_text("One player").click()
    await page.get_by_label("Entrant").select_option("Fay")
    yield "console-playing", olga
    await olga.click("Mark Fay as a no-show")
    await olga.click("Yes")
    await late.send(EnterEvent(event))

    for round in range(1, 5):
        if round > 1:
            await olga.click(f"Start round {round}")
            await cleo.sees(f"Club night, round {round}")
        await cleo.has(STOCK, "64 cards")
        await cleo.end_game()
        for member in here:
            await dealt(member, round)
        await all_done(here)
        await standings_after(late, round)
        here = [*others.values(), late]
    await olga.sees("It is over")
    await page.get_by_label("Entrant").select_option("Cleo Díaz")
    await olga.click("Correct Cleo Díaz's result")
    await page.get_by_label("Result", exact=True).fill("win")
    await page.get_by_label("Reason").fill("Her phone froze")
    yield "correcting", olga
    await olga.click("Confirm")
    await cleo.sees(re.compile("corrected round 4.*Her phone froze"))
    assert (
        "draw,0.5" in (results := await saved(olga, "Save for a spreadsheet"))
        and "win (corrected)" in results
    )
    yield "console-over", olga
    await olga.click("Season's table")
    await olga.sees("A season of 1 event")
    assert "Cleo Díaz" in await saved(olga, "Save as a web page")

    await olga.go("/organise")
    await olga.click("Club night")
    await olga.click("Play too")
    await cleo.go("/")
    await cleo.click("Check in")
    await olga.sees("2 of 5 checked in")
    await olga.click("Start round 1")
    await olga.sees("Start without them?")
    await olga.click("Yes")
    await olga.has(STOCK, "64 cards")
    await olga.click("Back")
    await olga.button("Pause").dblclick()
    await cleo.sees("Paused")
    await olga.click("Resume")
    await olga.click("My game")
    for visitor in (olga, cleo):
        await visitor.end_game()
    await olga.click("Season's table")
    await olga.sees("A season of 2 events")
    await cleo.go("/reminders")
    await cleo.sees("Turn on notifications")
    yield "reminders", cleo


async def _getting_back_in(olga, cleo, lost):
    await lost.page.get_by_label("Name").fill("cleo díaz")
    await lost.page.keyboard.press("Enter")
    await lost.click("Ask to be let in")
    await olga.click("Someone asks to be let in as Cleo Díaz.")
    await lost.page.reload()
    digits = await lost.page.locator(".digits").inner_text()
    yield "asking", lost
    await olga.page.get_by_label("Code").fill(digits)
    yield "let-in", olga
    await olga.click("Let in")
    await olga.click("Allow")
    await lost.sees("Hello, Cleo Díaz")
    await cleo.click("has let in a new device under your name")
    await expect(cleo.button("Sign out")).to_have_count(2)
