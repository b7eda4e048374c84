"""A page on which nothing changes draws nothing but its clock, and asks for nothing."""

import asyncio

import pytest
from playwright.async_api import expect

from tests.system.browser.tour import racing_against
from thieves_protocol import codec
from thieves_protocol.messages.events import OpenEvent
from thieves_protocol.messages.race import Options
from thieves_protocol.messages.session import Ping

pytestmark = pytest.mark.asyncio(loop_scope="session")

# Each draw looks up the page's heading, for the window's title.
COUNT = """() => {
    const root = document.getElementById("app");
    const note = (window.noted = {draws: 0, sent: [], touched: [], news: 0});
    root.querySelector = (it) => (note.draws++, Element.prototype.querySelector.call(root, it));
    const socket = sockets.at(-1);
    socket.send = (frame) => (note.sent.push([...frame]), WebSocket.prototype.send.call(socket, frame));
    socket.addEventListener("message", ({data}) =>
        (note.news += !new TextDecoder().decode(data).includes("pong")));
    window.observer?.disconnect();
    window.observer = new MutationObserver((changes) =>
        note.touched.push(...changes.map((it) => it.target.parentElement.role)));
    observer.observe(root, {subtree: true, childList: true, attributes: true, characterData: true});
}"""
PONGS = """(wanted) => new Promise((done) =>
    sockets.at(-1).addEventListener("message", ({data}) =>
        new TextDecoder().decode(data).includes("pong") && !--wanted && done()))"""
# With this, whatever a page would do within a minute is done within three seconds, but for pings.
HURRIED = """
for (const name of ["setTimeout", "setInterval"]) {
    const real = window[name];
    window[name] = (act, wait, ...rest) => real(act, wait > 2000 ? wait / 20 : wait, ...rest);
}"""


async def rests(me, clock):
    await expect(me.page.get_by_role("heading", level=1)).not_to_have_text("One moment…")
    # The server is silent for a while before a ping, so by its answer all that was asked for has come. Lists
    # that are read by the clock can come later still, so a span in which the server had news is taken again.
    for pongs in (1, 3, 3, 3, 3):
        await me.page.evaluate(COUNT)
        await me.page.evaluate(PONGS, pongs)
        await me.settle()
        noted = await me.page.evaluate("noted")
        if pongs > 1 and not noted["news"]:
            break
    assert {type(codec.decode_request(bytes(frame))) for frame in noted["sent"]} == {Ping}
    assert noted["draws"] == 0
    assert set(noted["touched"]) == ({"timer"} if clock else set())
    await me.page.mouse.click(1, 1)
    await me.settle()
    assert await me.page.evaluate("noted.draws")


@pytest.mark.ci_only
async def test_pages_rest(visit, player, start_server):
    server = start_server()
    olga = await player("Olga", server)
    await olga.send(OpenEvent("Club", Options(players=8, public=True)))
    pages = [
        await visit(route, name, server=server, script=HURRIED)
        for route, name in (
            ("/", "Ana"),
            (f"/event/{olga.state.event.event}", "Bo"),
            ("/daily", "Cy"),
            ("/devices", "Di"),
        )
    ]
    there = {"server": server, "script": HURRIED}
    _, game = await racing_against(visit, lambda name: player(name, server), there)
    await asyncio.gather(*(rests(me, clock=me is game) for me in (*pages, game)))


async def test_the_home_page_is_sent_its_lists_also_after_a_drop(visit, player):
    me = await visit("/", "Ana")
    await me.sees("Hello, ")
    await me.page.evaluate("sockets.at(-1).close()")
    bo = await player("Bo")
    await bo.open_race(Options(public=True, bots=["easy"]))
    await expect(me.page.get_by_role("link", name="Watch")).not_to_have_count(0)
