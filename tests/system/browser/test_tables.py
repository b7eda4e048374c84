"""A table is worked out in one place, and every client draws it."""

import sys

import pytest
from playwright.async_api import expect

from tests.support.events import all_done, do, hold, seated_in, standings_after, thieves
from tests.support.terminal import Terminal
from tests.system.browser.visitors import LAPTOP
from thieves_protocol.messages.race import Join

pytestmark = pytest.mark.asyncio(loop_scope="session")

WITH_A_NEW_COLUMN = """
from thieves_server.domain.event import tables
tabulate = tables.tabulate
def with_letters(title, items, fields, *rest, **more):
    letters = [tables.figures("Letters", lambda it: f"{len(it.name)} in all")] * (title == tables.STANDINGS)
    return tabulate(title, items, fields + letters, *rest, **more)
tables.tabulate = with_letters
from thieves_server.cli import main
main()
"""


@pytest.mark.ci_only
async def test_a_new_column_in_the_standings_appears_in_every_client(visit, player, start_server, home):
    server = start_server(command=[sys.executable, "-c", WITH_A_NEW_COLUMN])
    organiser = await player("Olga", server)
    event = await hold(organiser, "swiss", rounds=2, public=True)
    players = [await player(name, server) for name in ("Anastasia", "Bo")]
    for client in players:
        await client.send(Join(event.join))
    await do(organiser, "start")
    await all_done(await seated_in(1, organiser, players))
    await standings_after(organiser, 1)
    watch, figure = organiser.invite(event.watch), f"{len(players[0].welcome.name)} in all"

    me = await visit(name="Viv", server=server)
    for route in (f"{watch}?view=wall", f"/event/{event.event}"):
        await me.go(route)
        await expect(me.page.get_by_role("columnheader", name="Letters")).to_be_visible()
        await me.sees(figure)
    with Terminal(home, "watch", watch, "--standings", "--name", "Wall") as terminal:
        terminal.expect(f"(?s)Letters.*{figure}")
    where = (event.event, "--server", server.place, "--name", "Reader")
    for printed in (
        await thieves("event", "standings", *where),
        await thieves("event", "export", "--html", *where),
    ):
        assert "Letters" in printed
        assert figure in printed


@pytest.mark.ci_only
async def test_a_phone_gives_up_a_swiss_s_tiebreaks_during_a_deal(visit, player):
    organiser = await player("Olga")
    event = await hold(organiser, "swiss", rounds=2, public=True)
    players = [await player(name) for name in ("Maximiliane", "Bo", "Chen", "Dee")]
    for client in players:
        await client.send(Join(event.join))
    await do(organiser, "start")
    await all_done(await seated_in(1, organiser, players))
    await standings_after(organiser, 1)
    me = await visit(f"/event/{event.event}", name="Viv")
    headings = me.page.get_by_role("columnheader")
    await expect(headings).to_have_text(["Place", "Player", "Points", "Buchholz", "Home"])

    await do(organiser, "start")
    await expect(headings).to_have_text(["Place", "Player", "Points", "This deal"])
    standings = me.page.get_by_role("group", name="Standings")
    assert await standings.evaluate("it => it.scrollWidth <= it.clientWidth")
    await me.resize(LAPTOP)
    await expect(headings).to_have_count(6)


@pytest.mark.ci_only
async def test_the_wall_puts_points_near_their_names(visit, player):
    organiser = await player("Olga")
    event = await hold(organiser, "swiss", rounds=2)
    players = [await player(name) for name in ("Ada", "Bo")]
    for client in players:
        await client.send(Join(event.join))
    await do(organiser, "start")
    await all_done(await seated_in(1, organiser, players))
    await standings_after(organiser, 1)
    wall = await visit(f"{organiser.invite(event.watch)}?view=wall", size=LAPTOP)
    points = await wall.page.get_by_role("columnheader", name="Points").bounding_box()
    table = await wall.page.get_by_role("table").bounding_box()
    assert points["x"] + points["width"] - table["x"] < table["width"] * 2 / 3


@pytest.mark.ci_only
async def test_a_phone_keeps_a_date_and_a_note_each_on_one_line(visit, player):
    organiser = await player("Olga")
    event = await hold(organiser, "swiss", rounds=2, public=True)
    players = [await player(name) for name in ("Fay", "Eli")]
    for client in players:
        await client.send(Join(event.join))
    await do(organiser, "start")
    await all_done(await seated_in(1, organiser, players))
    await standings_after(organiser, 1)
    me = await visit(f"/profile/{players[0].welcome.name}", name="Viv")
    for words in ("[data-role=day] bdi", "td small bdi"):
        assert await me.page.locator(words).first.evaluate("it => it.getClientRects().length") == 1
