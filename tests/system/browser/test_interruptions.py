"""Whatever befalls the link, the tab or the server, the race goes on."""

import re

import pytest
from playwright.async_api import expect

from tests.support.servers import Server
from tests.system.browser.tour import racing_against
from tests.system.browser.visitors import LAN_NAME
from thieves_protocol.messages.race import Done
from thieves_protocol.notation import STOCK, WASTE

pytestmark = pytest.mark.asyncio(loop_scope="session")

DIE_UNSEEN = "Object.assign(sockets.at(-1), { send() {}, close() {}, onmessage: null, onclose: null }) && 0"
WAKE = "document.dispatchEvent(new Event('visibilitychange'))"
TIME_A_PING = f"""new Promise(done => {{
    const hear = ({{ data }}) => new TextDecoder().decode(data).includes("pong") && done();
    sockets.at(-1).addEventListener("message", hear);
    {WAKE};
}})"""
NO_STORAGE = """for (const name of ["localStorage", "sessionStorage"]) {
    Object.defineProperty(window, name, { get() { throw new DOMException("blocked", "SecurityError"); } });
}"""


async def drawn(me, left):
    await me.tap(STOCK)
    await me.has(STOCK, f"{left} cards")
    await expect(me.page.locator(".card.back")).to_have_count(1)


async def test_a_dead_socket_is_replaced_within_a_second_of_coming_back(visit, player):
    _, me = await racing_against(visit, player)
    # The date is fixed first, since a running clock could pass the moment at which it is to pause.
    await me.page.clock.set_fixed_time(0)
    await me.page.clock.pause_at(0)
    # The page waits longer after a slow round trip. On a paused clock, one takes no time.
    await me.page.evaluate(TIME_A_PING)
    await me.page.evaluate(DIE_UNSEEN)
    await me.tap(STOCK)
    before = await me.page.evaluate("sockets.length")
    await me.page.evaluate(WAKE)
    await me.page.clock.run_for(1000)
    assert await me.page.evaluate("sockets.length") > before
    await me.page.clock.resume()
    await me.sees("Drew")
    await me.has(STOCK, "63 cards")


async def test_a_move_shows_at_once_and_is_played_once_though_its_answer_is_lost(visit, link):
    me = await (await visit(name="Player", server=link)).practise(98)
    link.stall("down")
    await me.tap(7)
    await me.has(7, "ace of diamonds, on queen")
    await me.tap(STOCK)
    await me.has(WASTE, "empty")
    link.cut()
    await me.has(WASTE, "8 of diamonds$")
    await me.has(7, "ace of diamonds, on queen")


async def test_reload_back_and_forward_keep_the_seat_and_the_cards_seen(visit, player):
    ana, me = await racing_against(visit, player)
    await drawn(me, 63)
    board = await me.piles()
    await me.page.reload()
    await me.has(STOCK, "63 cards")
    await me.click("Back")
    await me.sees("Resume")
    await me.page.go_back()
    await me.has(STOCK, "63 cards")
    await me.page.go_forward()
    await me.sees("Resume")
    await me.page.go_back()
    await me.has(STOCK, "63 cards")
    assert await me.piles() == board
    await ana.send(Done())
    await me.end_game()
    await me.sees("The 41 cards that you saw dealt match it")


async def test_a_second_tab_takes_the_seat_and_the_first_can_take_it_back(visit, player):
    _, first = await racing_against(visit, player)
    second = await first.new_tab(first.page.url.partition("#")[2])
    await second.has(STOCK, "64 cards")
    await drawn(second, 63)
    await first.page.bring_to_front()
    await first.sees("Your seat has moved")
    before = await first.page.evaluate("sockets.length")
    await first.page.evaluate(WAKE)
    assert await first.page.evaluate("sockets.length") == before
    await first.click("Play here")
    await first.has(STOCK, "63 cards")
    await second.sees("Your seat has moved")


async def test_blocked_storage_is_playable_with_a_word_on_my_name(visit, player):
    _, me = await racing_against(visit, player, {"script": NO_STORAGE})
    await drawn(me, 63)
    await me.page.reload()
    await me.has(STOCK, "63 cards")
    await me.click("Back")
    await me.sees("your name lasts only as long as this tab")


async def test_the_clock_is_the_servers_whatever_the_devices_says(visit, player):
    _, me = await racing_against(visit, player, {"script": "Date.now = () => 0;"}, limit=600_000)
    right = re.compile(r"^(10:00|0[89]:\d\d)$")
    await expect(me.page.get_by_role("timer")).to_have_text(right)
    # A sleeping phone's own count of time can stop or leap.
    await me.page.evaluate(
        "{ const now = performance.now.bind(performance); performance.now = () => now() + 3e5; }"
    )
    await me.page.evaluate(WAKE)
    await me.settle()
    await expect(me.page.get_by_role("timer")).to_have_text(right)


@pytest.mark.ci_only
async def test_plain_http_plays_copies_and_checks_the_seed_then_outlasts_an_upgrade(visit, tmp_path):
    server = Server(tmp_path / "server")
    server.flags += ["--public-url", f"http://{LAN_NAME}:{server.port}"]
    with server:
        me = await visit("/new/friend", name="Host", server=server, host=LAN_NAME)
        assert (
            await me.page.evaluate("[crypto.subtle, navigator.clipboard, navigator.wakeLock]") == [None] * 3
        )
        await me.sees("not encrypted")
        await me.click("Open the race")
        await me.click("Copy link")
        await me.sees("Copied.")
        link = await me.page.get_by_label("Send this link").input_value()
        assert link.startswith(f"http://{LAN_NAME}:{server.port}/#")
        await me.click("Leave")
        await me.click("Race a bot")
        await me.click("Start")
        await me.has(STOCK, "64 cards")
        await me.page.evaluate("window.beforeTheUpgrade = true")

        await me.page.route("**/version", lambda route: route.fulfill(body="newer"))
        server.terminate()
        await me.sees("this page keeps trying")
        await me.tap(STOCK)
        server.start()
        await me.sees("Drew")
        assert await me.page.evaluate("window.beforeTheUpgrade")
        await me.end_game()
        async with me.page.expect_event("load"):
            await me.click("Skip to the result")
        await me.sees(re.compile(r"The \d\d+ cards that you saw dealt match it"))
        await me.page.close()
        me.errors[:] = [error for error in me.errors if not re.search("WebSocket|net::ERR_", error)]
