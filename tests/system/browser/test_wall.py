"""The wall, and the ways to it and through an event's tables."""

import asyncio
import re

import pytest
from msgspec.structs import replace
from playwright.async_api import expect

from tests.support.events import all_done, do, hold, seated_in, standings_after
from tests.system.browser.tour import invited
from tests.system.browser.visitors import LAPTOP, TELEVISION
from tests.unit.server.domain.event.walls import stages
from thieves_protocol.messages.events import GetReport, OpenEvent, Report, RotateInvites
from thieves_protocol.messages.race import Options
from thieves_protocol.messages.tables import WALL, Wall
from thieves_protocol.times import WEEK
from thieves_server.domain.event.views import event_view

pytestmark = [pytest.mark.asyncio(loop_scope="session"), pytest.mark.ci_only]

# What lies outside the page's place, and the height of its smallest name as a share of the screen's.
_MEASURE = """() => {
    const place = document.querySelector(".wall > section").getBoundingClientRect();
    const parts = [...document.querySelectorAll(".wall > section :is(td, li, .match, .words, .podium p)")];
    const outside = parts.filter(it => {
        const box = it.getBoundingClientRect();
        return box.top < place.top || box.bottom > place.bottom + 1 || box.right > place.right + 1;
    });
    const names = [...document.querySelectorAll(".wall bdi")].filter(it => /^N\\d{3}/.test(it.textContent));
    const least = Math.min(...names.map(it => parseFloat(getComputedStyle(it).fontSize)), innerHeight);
    return [outside.map(it => it.textContent), least / innerHeight];
}"""


def titled(wall, title):
    return expect(wall.page.locator(".wall > section > h2")).to_have_text(title)


@pytest.mark.parametrize(
    ("format", "count"), [("knockout", 256), ("swiss", 20), ("all-play", 20), ("round-robin", 3)]
)
async def test_every_kind_of_page_fits_and_is_large(visit, player, format, count):
    organiser = await player("Olga")
    event = await hold(organiser)
    wall = await visit(f"{organiser.invite(event.watch)}?view=wall", size=LAPTOP)
    await wall.page.locator(".qr path[d^=M]").wait_for()
    samples = {
        (it.kind, len(it.table.rows), len(it.table.columns), len(it.table.bracket)): (driver.event, it)
        for driver, pages in stages(format, count)
        for it in pages
    }
    for size in (TELEVISION, (1280, 720), (1024, 768)):
        await wall.resize(size)
        for state, page in samples.values():
            code = b"" if state.finished else event.watch
            await wall.hear(replace(event_view(state, None), event=event.event, table=WALL, until=1))
            await wall.hear(Wall(event.event, [page], remark="corrected", call="Scan to follow", code=code))
            await titled(wall, page.table.title)
            outside, least = await wall.page.evaluate(_MEASURE)
            assert (outside, least > 0.03) == ([], True), (size, page.table.title, least)


async def test_a_knockout_from_check_in_to_the_podium_through_a_restart(visit, player, start_server):
    server = start_server()
    organiser = await player("Olga", server)
    event = await hold(organiser, "knockout", deal="1")
    invite = organiser.invite(event.join)
    wall = await visit(f"{invite}?view=wall", size=LAPTOP, server=server)
    await wall.sees("Scan to play")
    players = [await player(name, server, invite=invite) for name in ("Ana", "Bo", "Cy")]
    for client in players:
        await client.accept()
    await expect(wall.page.locator(".arrivals li")).to_have_count(3)
    await wall.page.clock.install()
    await do(organiser, "start")
    await titled(wall, re.compile("Semi-finals"))
    await wall.sees("Scan to follow")
    await all_done(await seated_in(1, organiser, players))
    await titled(wall, "Bracket")
    await wall.page.clock.run_for(10_000)
    await titled(wall, "Final: pairings")
    server.kill()
    await asyncio.to_thread(server.start)
    await organiser.ask(GetReport(event.event), Report)
    await do(organiser, "start")
    await all_done(await seated_in(2, organiser, players))
    await expect(wall.page.locator(".podium li")).to_have_count(3)
    await expect(wall.page.locator(".qr")).to_have_count(0)
    wall.errors[:] = [it for it in wall.errors if "WebSocket" not in it and "ERR_" not in it]


async def test_a_private_event_s_wall_drops_its_code_with_its_link(visit, player):
    organiser = await player("Olga")
    event = await hold(organiser)
    wall = await visit(f"{organiser.invite(event.join)}?view=wall", size=LAPTOP)
    await wall.sees("Scan to play")
    await organiser.send(RotateInvites(event.event))
    await wall.sees("This link no longer works")


async def test_the_wall_goes_on_to_the_next_of_a_series(visit, player):
    organiser = await player("Olga")
    await organiser.send(OpenEvent("Weekly", Options(public=True), start="in 2h", every=WEEK))
    wall = await visit(f"{organiser.invite(organiser.state.event.watch)}?view=wall", size=LAPTOP)
    await titled(wall, "Checked in")
    await do(organiser, "finish")
    following = await organiser.until(lambda state: state.event.next_event)
    await wall.page.wait_for_url(f"**/wall/{following}")
    await wall.page.reload()
    await titled(wall, "Checked in")


async def test_a_phone_has_the_final_in_view_and_links_to_profiles_and_displays(visit, player):
    organiser = await player("Olga")
    event = await hold(organiser, "knockout", public=True, deal="1")
    players = [await invited(player, name, organiser.invite(event.join)) for name in "ABCDE"]
    await do(organiser, "start")
    await all_done(await seated_in(1, organiser, players))
    await standings_after(organiser, 1)
    me = await visit(f"/event/{event.event}", name="Viv")
    for name, view in (("The wall", "wall"), ("The scoreboard", "scoreboard")):
        await me.click(name)
        assert (await me.page.get_by_label("Its link").input_value()).endswith(f"?view={view}")
        await me.click("Close")
    await me.click("Bracket")
    await expect(me.page.get_by_role("heading", name="Final", exact=True)).to_be_in_viewport(ratio=1)
    name = players[0].welcome.name
    await me.page.get_by_role("link", name=name, exact=True).first.click()
    await expect(me.page.get_by_role("heading", name=name, level=1)).to_be_visible()


async def test_the_leaderboard_keeps_its_game(visit):
    me = await visit("/leaderboard", name="Viv")
    await me.page.get_by_label("Game").select_option("lucas")
    await me.page.wait_for_url("**/leaderboard/lucas")
    await me.go("/events")
    for step in (me.page.go_back, me.page.reload):
        await step()
        await expect(me.page.get_by_label("Game")).to_have_value("lucas")
