"""The page and the terminal at the two ends of a tunnel, through stand-ins for cloudflared and Cloudflare."""

import asyncio
import contextlib
import os
import re
import signal

import pytest
from playwright.async_api import expect

from tests.support.terminal import Terminal
from tests.system.browser.visitors import LAPTOP, Visitor
from thieves_client.client import Client
from thieves_protocol.messages.devices import LinkDevice
from thieves_protocol.messages.race import Options, Ready
from thieves_protocol.notation import STOCK

pytestmark = pytest.mark.asyncio(loop_scope="session")

LINK = r"https://[\w.-]+/#[\w./:-]+"


@contextlib.asynccontextmanager
async def friend(browser, cloudflare, link):
    """Their console may report requests that fail."""
    options = {"proxy": {"server": cloudflare.proxy}, "ignore_https_errors": True, "service_workers": "block"}
    visitor = await Visitor.arrive(browser, None, **options)
    async with visitor.page.context:
        await visitor.page.goto(link, wait_until="commit")
        yield visitor


@pytest.mark.ci_only
async def test_a_terminal_races_a_phone_which_comes_back_by_a_new_link(browser, cloudflare, home):
    variables = cloudflare.environment | {"THIEVES_LAN_HOST": "127.0.0.1"}
    with Terminal(home, "host", "--internet", "--name", "Ana", env=variables, size=(170, 50)) as ana:

        def shows(pattern):
            return asyncio.to_thread(ana.expect, pattern)

        await shows(r"█▀▀▀▀▀█[\s\S]*q leave")
        link = (await shows(LINK))[0]
        async with friend(browser, cloudflare, link) as bob:
            await bob.give_name("Bob")
            await bob.click("Ready")
            ana.press("r")
            await bob.has(STOCK, "64 cards")
            # The icon is asked for again and again, since nothing is cached under a certificate in doubt.
            requests = [it for it in cloudflare.requests if not it.endswith(("/healthz", "/icon.svg"))]
            assert 20 * (len(requests) + 1) <= cloudflare.limit
            await bob.tap(STOCK)
            await bob.has(STOCK, "63 cards")
            await shows(f"{bob.name}.* 1 move|{bob.name}.* 63")

            os.kill(cloudflare.pids[0], signal.SIGKILL)
            await bob.sees("ask whoever invited you for a new link")
            await shows("Your link has changed")
            ana.press("\x07")
            await shows(r"Send them this[\s\S]*back")
            new = (await shows(LINK))[0]
            assert new != link
            ana.press("q")
            await bob.page.goto(new)
            await bob.click("I am one of its players")
            await bob.page.get_by_label("Name").fill(bob.name)
            await bob.page.keyboard.press("Enter")
            await bob.click("Ask to be let in")
            digits = await bob.page.locator(".digits").inner_text()
            await shows(f"asks to be let in as {bob.name}")
            ana.press("\x07")
            await shows("Which code")
            ana.type(f"{digits}\r")
            await shows("y let in")
            ana.press("y")
            await bob.click("Take my seat")
            await bob.has(STOCK, "63 cards")


async def test_a_load_that_meets_the_tunnels_limit_recovers(browser, cloudflare):
    async with Client(None, "Ana") as ana:
        await ana.share(internet=True)
        await ana.open_race(Options(countdown=0))
        await ana.send(Ready())
        cloudflare.limit, cloudflare.delay = 1, 0.3
        async with friend(browser, cloudflare, ana.link(ana.state.race.join)) as bob:
            while len(cloudflare.turned_away) < 2:
                await asyncio.sleep(0.02)
            cloudflare.limit, cloudflare.delay = 200, 0
            await bob.give_name("Bob")
            await bob.click("Ready")
            await bob.has(STOCK, "64 cards")


@pytest.mark.parametrize(
    ("button", "begins"), [("On the internet", "https://harbour"), ("On my network", "http://127.0.0.1:")]
)
@pytest.mark.ci_only
async def test_the_page_on_my_own_machine_shares_an_event(button, begins, visit, cloudflare, tmp_path):
    async with Client(None, "Ana") as ana:
        own = ana.invite((await ana.send(LinkDevice())).code)
        page = await visit(own, server=ana.welcome.address, size=LAPTOP)
        await page.click("Hold an event")
        await page.page.get_by_label("Title").fill("Night")
        await page.click("Create")
        await page.click("Invite players")
        await page.sees("This link works only on this machine.")
        await page.click(button)
        box = page.page.locator("input[readonly]").first
        await expect(box).to_have_value(re.compile(f"^{begins}(?!{ana.welcome.address.port}/)"))
        async with Client(None, "Bob", invite=await box.input_value(), home=tmp_path / "bob") as bob:
            await bob.accept()
            assert bob.state.event.playing
        await page.page.goto("about:blank")
