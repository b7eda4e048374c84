"""The organiser's panel, on a phone."""

import sys

import pytest
from playwright.async_api import expect

from thieves_protocol.messages.events import AddEntrants, GetReport, OpenEvent, Report
from thieves_protocol.messages.race import Options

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
    await me.page.get_by_label("Limit").fill("soon")
    await me.click("Confirm")
    await me.sees("is not a time")
    await expect(me.page.get_by_label("Limit")).to_have_value("soon")
    await me.page.get_by_label("Limit").fill("5 min")
    await me.click("Confirm")
    await me.sees("Changed.")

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
    await me.page.get_by_text("All actions").click()
    await me.page.get_by_label("Entrant").select_option("Ana")
    await me.click("Praise Ana")
    await me.page.get_by_label("What for").fill("style")
    await me.click("Confirm")
    await me.click("Log")
    await me.sees("announced: Well done, Ana, for style")
