"""Links that were changed on their way, and the page's files through caches, upgrades and faulty proxies."""

import contextlib
import re
import shutil
from importlib import resources
from urllib.parse import quote

import pytest
from playwright.async_api import expect

from tests.support.events import hold
from tests.support.servers import Server, free_port
from tests.system.operation.nginx import PASS_HOST, nginx
from thieves_protocol.messages.race import Done, Options, Ready

pytestmark = pytest.mark.asyncio(loop_scope="session")

WELCOME = "Race at solitaire"


@contextlib.asynccontextmanager
async def blank_page(browser):
    """Unlike a visitor's, its console may report failed requests."""
    async with await browser.new_context() as context:
        yield await context.new_page()


def copy_page(folder):
    """The environment of a server that takes its page from this folder."""
    shutil.copytree(resources.files("thieves_web"), folder / "page/thieves_web")
    return {"PYTHONPATH": str(folder / "page")}


def upgrade_page(folder):
    with (folder / "page/thieves_web/static/main.js").open("a") as main:
        main.write("window.newer = true;\n")


@pytest.mark.ci_only
async def test_every_link_survives_punctuation_tracking_and_escaping(visit, player, club):
    junior, racer = await player("Al Jr."), await player("Zoë (2)")
    await racer.open_race(Options(players=1, countdown=0))
    await racer.send(Ready())
    await racer.until(lambda state: state.board)
    await racer.send(Done())
    race = (await racer.until(lambda state: state.result)).race
    event = await hold(junior, public=True)
    me = await visit(name="Reader")
    for route, title in (
        ("/daily", "Daily"),
        ("/daily/josephine", "Daily"),
        (f"/replay/{race}", "Forty Thieves"),
        (f"/profile/{quote(junior.name)}", junior.name),
        (f"/profile/{quote(racer.name)}", racer.name),
        (f"/event/{event.event}", "Tuesday Club"),
        ("/leaderboard", "Leaderboard"),
        ("/", "Hello"),
    ):
        for ending in (".", "/", ")%E2%80%9D?utm_source=chat", "&fbclid=a.b!"):
            await me.go("/nowhere")
            await me.sees("no page at that address")
            await me.go(quote(route + ending, safe="") if ending == "/" else route + ending)
            await expect(me.page, route + ending).to_have_title(re.compile(re.escape(title)))
    await me.page.goto(f"http://{club.place}/replay/{race.upper()}.")
    await expect(me.page).to_have_title(re.compile("Forty Thieves"))
    await me.page.goto(f"http://{club.place}/%23{junior.invite(event.join)}")
    await me.sees("You are invited to play")


async def test_a_return_visit_asks_only_for_the_entry_page(browser, club):
    async with blank_page(browser) as page:
        await page.goto(f"http://{club.place}/")
        await expect(page.get_by_text(WELCOME)).to_be_visible()
        await page.goto("about:blank")
        await page.goto(f"http://{club.place}/")
        await expect(page.get_by_text(WELCOME)).to_be_visible()
        files = await page.evaluate("performance.getEntriesByType('resource').map(it => it.toJSON())")
        assert (len(files) >= 2, [it["name"] for it in files if it["transferSize"]]) == (True, [])


@pytest.mark.parametrize("file", ["main.bundle.js", "styles/all.css"])
async def test_a_load_that_partly_fails_recovers_by_itself(browser, club, file):
    async with blank_page(browser) as page:
        await page.route(f"**/{file}", lambda route: route.fulfill(status=429), times=2)
        await page.goto(f"http://{club.place}/", wait_until="commit")
        await expect(page.locator(".fan .card").first).to_have_css("pointer-events", "none")


async def test_a_part_that_is_fetched_later_is_asked_for_again(browser, club):
    async with blank_page(browser) as page:
        await page.route("**/pages.*.bundle.js*", lambda route: route.fulfill(status=429), times=2)
        await page.goto(f"http://{club.place}/#/season/None")
        await expect(page.get_by_text("This server has no season")).to_be_visible()


@pytest.mark.ci_only
async def test_the_page_loads_whole_while_nodes_of_two_versions_answer_in_turn(browser, club, tmp_path):
    environment = copy_page(tmp_path)
    upgrade_page(tmp_path)
    with (
        Server(tmp_path, env=environment) as newer,
        nginx(tmp_path, port := free_port(), f"proxy_pass http://thieves; {PASS_HOST}", club, newer),
    ):
        async with blank_page(browser) as page:
            await page.goto(f"http://127.0.0.1:{port}/", wait_until="commit")
            await expect(page.get_by_text(WELCOME)).to_be_visible(timeout=100_000)


@pytest.mark.ci_only
async def test_an_open_page_whose_files_an_upgrade_took_away_reloads_to_the_page_asked_for(browser, tmp_path):
    async with blank_page(browser) as page:
        with Server(tmp_path, env=copy_page(tmp_path)) as server:
            # Behind a balancer, the version may come from a node that has not been upgraded yet.
            old = server.get("/version")[1]
            await page.route("**/version", lambda route: route.fulfill(body=old))
            await page.goto(f"http://{server.place}/#/leaderboard")
            await expect(page).to_have_title(re.compile("Leaderboard"))
            server.terminate()
            upgrade_page(tmp_path)
            server.start()
            await page.goto(f"http://{server.place}/#/season/None")
            await expect(page.get_by_text("This server has no season")).to_be_visible()
            assert await page.evaluate("window.newer")


async def test_the_page_names_a_proxy_that_drops_the_upgrade(browser, club, tmp_path):
    with nginx(tmp_path, port := free_port(), f"proxy_pass http://{club.place};"):
        async with blank_page(browser) as page:
            await page.goto(f"http://127.0.0.1:{port}/#/leaderboard")
            await expect(page.get_by_text("may drop the Upgrade header").first).to_be_visible()
