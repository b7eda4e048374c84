"""Someone at the page, in a real Chromium."""

import asyncio
import collections
import contextlib
import os
import re
import shutil
import socket

from playwright.async_api import async_playwright, expect

from thieves_protocol import codec
from thieves_protocol.notation import HOME, STOCK, WASTE

CHROMIUM = os.environ.get("THIEVES_CHROMIUM") or next(
    filter(None, map(shutil.which, ("chromium", "chromium-browser", "google-chrome"))), None
)
PHONE, SIDEWAYS, LAPTOP, TELEVISION = (360, 640), (844, 390), (1366, 768), (1920, 1080)
# A name that is not loopback's makes the page as insecure as it is on a LAN.
LAN_NAME = "thieves.test"
# Each new window would build these in processes of their own, which costs more than loading the page.
_WASTEFUL = "WebUIOmniboxPopup,WebUIOmniboxAimPopup,SpareRendererForSitePerProcess"
_PATIENCE = 30_000
_KEEP_SOCKETS = """
window.sockets = [];
window.WebSocket = class extends WebSocket { constructor(url) { super(url); sockets.push(this); } };
"""
_NOTE_STEPS = """async () => {
    const { decodeReply } = await import(new URL("protocol/codec.js", document.scripts[0].src));
    sockets.at(-1).addEventListener("message", ({ data }) => {
        const { step } = decodeReply(new Uint8Array(data));
        if (step) requestAnimationFrame(() => { window.drawnStep = step; });
    });
}"""
_CENTRES = """async ([step, piles]) => {
    while ((window.drawnStep ?? 0) < step) await new Promise(done => setTimeout(done, 2));
    const boxes = piles.map(pile => document.querySelector(`[data-pile="${pile}"]`).getBoundingClientRect());
    return boxes.map(box => [box.x + box.width / 2, box.y + box.height / 2]);
}"""
_used = collections.Counter()

expect.set_options(timeout=_PATIENCE)


def unique(name):
    _used[name] += 1
    return name if _used[name] == 1 else f"{name} {_used[name]}"


@contextlib.asynccontextmanager
async def chromium():
    rules = f"--host-resolver-rules=MAP {LAN_NAME} 127.0.0.1, MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"
    async with async_playwright() as playwright:
        flags = [rules, "--no-proxy-server", "--disable-gpu", f"--disable-features={_WASTEFUL}"]
        browser = await playwright.chromium.launch(executable_path=CHROMIUM, args=flags)
        yield browser
        await browser.close()


class Visitor:
    def __init__(self, page, place, name, devtools, touch):
        self.page, self.place, self.name, self.devtools, self.touch = page, place, name, devtools, touch
        self.errors = []
        self._clock = 0.0
        page.on("pageerror", lambda error: self.errors.append(error.stack))
        page.on("console", lambda line: line.type == "error" and self.errors.append(line.text))

    @classmethod
    async def arrive(cls, browser, place, fragment="", name=None, size=PHONE, script="", **options):
        """With a name, they have been here before. Without one, they are a newcomer."""
        touch = size[0] < LAPTOP[0]
        viewport = {"width": size[0], "height": size[1]}
        options = {"reduced_motion": "reduce", "has_touch": touch, "is_mobile": touch} | options
        name = name and unique(name)
        context = await browser.new_context(viewport=viewport, **options)
        context.set_default_timeout(_PATIENCE)
        known = f"localStorage['thieves:name'] ??= JSON.stringify({name!r});" if name else ""
        await context.add_init_script(f"if (location.host) {{ {_KEEP_SOCKETS} {known} {script} }}")
        page = await context.new_page()
        visitor = cls(page, place, name, await context.new_cdp_session(page), touch)
        if place:
            await visitor.go(fragment)
        return visitor

    async def new_tab(self, fragment):
        page = await self.page.context.new_page()
        other = Visitor(page, self.place, self.name, await page.context.new_cdp_session(page), self.touch)
        other.errors = self.errors
        await other.go(fragment)
        return other

    async def go(self, fragment):
        await self.page.goto(f"http://{self.place}/#{fragment}")
        # Where only the fragment changes, the last page stays until the next frame, and would take the input.
        await self.settle()

    def is_stranded(self):
        """Whether the page is still open, and its server has gone."""
        if self.page.is_closed() or not self.page.url.startswith(f"http://{self.place}/"):
            return False
        with socket.socket() as probe:
            return probe.connect_ex(("127.0.0.1", int(self.place.rpartition(":")[2]))) != 0

    async def resize(self, size):
        await self.page.set_viewport_size({"width": size[0], "height": size[1]})
        await self.settle()

    async def settle(self):
        """Wait until whatever has happened is drawn."""
        await self.page.evaluate(
            "new Promise(done => requestAnimationFrame(() => requestAnimationFrame(done)))"
        )

    async def sees(self, text):
        await expect(self.page.get_by_text(text).filter(visible=True).first).to_be_visible()

    def button(self, name):
        return self.page.get_by_role("button", name=name, exact=True)

    async def click(self, name):
        await self.button(name).or_(self.page.get_by_role("link", name=name)).first.click()

    async def give_name(self, name):
        self.name = unique(name)
        await self.page.get_by_label("Name").fill(self.name)
        await self.page.keyboard.press("Enter")

    async def practise(self, deal=1, game="forty-thieves"):
        await self.go("/new/practice")
        await self.page.get_by_label("Game").select_option(game)
        await self.page.get_by_text("More options").click()
        await self.page.get_by_label("Deal number").fill(str(deal))
        await self.click("Deal")
        await expect(self.pile(STOCK)).to_be_visible()
        return self

    async def end_game(self):
        await self.click("End")
        await self.click("Done: keep my score")

    def pile(self, pile):
        name = {STOCK: "Stock", WASTE: "Waste", HOME: "Home"}.get(pile) or f"Column {pile + 1}:"
        return self.page.locator(f"button[aria-label^='{name}']").first

    async def has(self, pile, words):
        """Wait until a pile's accessible name goes on with these words."""
        await expect(self.pile(pile)).to_have_attribute("aria-label", re.compile(f": {words}"))

    async def piles(self):
        return await self.page.locator(".pile").evaluate_all("piles => piles.map(pile => pile.ariaLabel)")

    async def centre(self, pile):
        return (await self.page.evaluate(_CENTRES, [0, [pile]]))[0]

    async def point(self, phase, at, after=0.0):
        """`down`, `move`, `up` or `cancel`, by finger or mouse, at a time that load cannot change."""
        self._clock += after
        where, when = {"x": at[0], "y": at[1]}, {"timestamp": 2e9 + self._clock}
        if self.touch:
            kind = {"down": "touchStart", "move": "touchMove", "up": "touchEnd", "cancel": "touchCancel"}[
                phase
            ]
            points = [where] if phase in ("down", "move") else []
            await self.devtools.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": points} | when)
        else:
            kind = {"down": "mousePressed", "move": "mouseMoved", "up": "mouseReleased"}[phase]
            fields = {"type": kind, "button": "left", "buttons": int(phase != "up"), "clickCount": 1}
            await self.devtools.send("Input.dispatchMouseEvent", fields | where | when)

    async def stroke(self, *points, after=1.0, end="up"):
        """One point is a tap, and more are a drag. It begins `after` seconds from the last."""
        steps = [self.point("down", points[0], after), *(self.point("move", it, 0.02) for it in points[1:])]
        # Sent together, so that a slow machine cannot turn a tap into a hold.
        await asyncio.gather(*steps, *([self.point(end, points[-1], 0.02)] if end else []))

    async def tap(self, pile, after=1.0):
        await self.stroke(await self.centre(pile), after=after)

    async def play(self, line):
        """Each move of a `winning_game`, once the last is stored: by a tap if that will do."""
        await self.page.evaluate(_NOTE_STEPS)
        for step, (move, keys, _) in enumerate(line):
            piles = move[:2] if keys.startswith("m") else [move.source]
            await self.stroke(*await self.page.evaluate(_CENTRES, [step, piles]))

    async def hear(self, message):
        """Hand the page a message as if the server had sent it."""
        deliver = "frame => sockets.at(-1).onmessage({data: Uint8Array.from(frame).buffer})"
        await self.page.evaluate(deliver, list(codec.encode(message)))
        await self.settle()
