"""Organising, on a phone."""

import sys

import pytest
from playwright.async_api import expect

from thieves_protocol.messages.events import AddEntrants, GetReport, OpenEvent, Report
from thieves_protocol.messages.race import Options
from thieves_protocol.notation import STOCK

pytestmark = pytest.mark.asyncio(loop_scope="session")


@pytest.mark.ci_only
async def test_an_event_is_changed_and_paired_from_the_servers_list_of_actions(visit, player):
    olga = await player("Olga")
    await olga.send(OpenEvent("Phone Club", Options(players=8), "swiss", rounds=2))
    event = olga.state.event
    me = await visit(olga.invite(event.organise))
    await me.give_name("Pia")
    await me.page.get_by_text("All actions").click()
    for name in ("Ana", "$& {name}"):
        await me.click("Enter someone, also late")
        await me.page.get_by_label("Their name").fill(name)
        await me.click("Confirm")
        await me.sees(f"For {name}")
        await me.click("Close")

    await me.click("Change the settings")
    await me.page.get_by_label("Limit", exact=True).fill("soon")
    await me.click("Confirm")
    await me.sees("is not a time")
    await expect(me.page.get_by_label("Limit", exact=True)).to_have_value("soon")
    await me.page.get_by_label("Limit", exact=True).fill("5 min")
    await me.click("Confirm")
    await me.sees("Changed.")

    await me.page.get_by_text("One player").click()
    await me.page.get_by_label("Entrant").select_option("$& {name}")
    await me.click("Rename $& {name} in this event")
    await me.page.get_by_label("New name").fill("Bo")
    await me.click("Confirm")
    await me.button("Withdraw Bo").wait_for()

    await me.click("Pair round 1 by hand")
    await me.page.get_by_label("Table 1").select_option("Ana")
    await me.page.get_by_label("Against").select_option("Bo")
    await me.click("Confirm")
    await me.click("Pause")
    await me.sees("Paused: the clocks have stopped.")
    report = await olga.ask(GetReport(event.event), Report)
    assert (report.view.options.limit, sorted(report.rounds[0].tables[0])) == (300_000, [0, 1])


@pytest.mark.ci_only
async def test_an_action_that_is_added_to_the_list_works_in_the_page(visit, player, start_server, request):
    add = "from tests.support.new_action import add_an_action; add_an_action().start()"
    command = [sys.executable, "-c", f"{add}; from thieves_server.cli import main; main()"]
    server = start_server(command=command, env={"PYTHONPATH": str(request.config.rootpath)})
    olga = await player("Olga", server)
    await olga.send(OpenEvent("Phone Club", Options(players=8)))
    await olga.send(AddEntrants(olga.state.event.event, ["Ana"]))
    me = await visit(olga.invite(olga.state.event.organise), server=server)
    await me.give_name("Pia")
    await me.page.get_by_text("One player").click()
    await me.page.get_by_label("Entrant").select_option("Ana")
    await me.click("Praise Ana")
    await me.page.get_by_label("What for").fill("style")
    await me.click("Confirm")
    await me.click("Log")
    await me.sees("announced: Well done, Ana, for style")


async def test_anyone_holds_an_event_by_its_title(visit):
    me = await visit("/", "Ana")
    await me.click("Hold an event")
    await me.page.get_by_label("Title").fill("Ana's night")
    await me.click("Create")
    await expect(me.button("Start round 1")).to_be_disabled()
    await me.go("/organise")
    await me.sees("only the holder of this server's organiser invite")


@pytest.mark.ci_only
async def test_bad_rosters_and_a_dropped_link_lose_nothing_and_a_rehearsal_runs(visit, start_server):
    server = start_server("--private", "--max-rate", "1000")
    me = await visit(server.invites["organiser"], server=server)
    await me.give_name("Olga")
    await me.click("Add them")
    names, upload = me.page.get_by_label("Names"), me.page.get_by_label("Or upload a roster")
    await names.fill("Ana\nBen\nana")
    await upload.set_input_files({"name": "film.mp4", "mimeType": "video/mp4", "buffer": bytes(2_000_000)})
    await me.sees("That file is too large")
    await upload.set_input_files({"name": "list.pdf", "mimeType": "application/pdf", "buffer": b"%PDF-1.7"})
    await me.sees("That is a document or a web page")
    await me.click("Back")
    await me.click("Add")
    await me.sees("is on line 1 too")
    await me.click("Back")
    await expect(names).to_have_value("Ana\nBen\nana")

    # The link drops as the second piece is sent, and a new connection has none of the first.
    await me.page.evaluate("""() => {
        const socket = sockets.at(-1);
        let pieces = 0;
        socket.send = (it) => it.length > 30000 && ++pieces === 2
            ? socket.close() : WebSocket.prototype.send.call(socket, it);
    }""")
    rows = "".join(f"Member {number},{'note ' * 100}\n" for number in range(200))
    await upload.set_input_files(
        {"name": "all.csv", "mimeType": "text/csv", "buffer": f"Name,Notes\n{rows}".encode()}
    )
    await me.click("Add 200 members")
    await me.sees("200 links")
    assert await me.page.evaluate("sockets.filter(it => it.readyState === WebSocket.CLOSED).length") == 2

    await me.go("/")
    await me.click("Rehearse")
    await me.click("Start round 1")
    await me.has(STOCK, "64 cards")
