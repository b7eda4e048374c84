"""Before a game: its options, an invite with no seat, and my own name."""

import re

import pytest
from msgspec.structs import replace
from playwright.async_api import expect

from tests.system.browser.visitors import unique
from thieves_protocol.messages.race import Options
from thieves_protocol.messages.windows import Daily
from thieves_protocol.notation import STOCK

pytestmark = [pytest.mark.asyncio(loop_scope="session"), pytest.mark.ci_only]


async def test_practice_prefers_a_winnable_deal_and_hidden_options_start_afresh(visit):
    me = await visit("/new/practice", name="Pia")
    await me.page.get_by_text("More options").click()
    await me.page.get_by_label("Cards may come back").check()
    await me.click("Deal")
    await expect(me.pile(STOCK)).to_be_visible()
    await expect(me.page.locator("body")).to_contain_text(re.compile("Winnable, |Random deal"))
    await me.go("/new/practice")
    await expect(me.page.get_by_label("Cards may come back")).not_to_be_checked()


async def test_a_full_race_says_so_first_and_can_be_watched_with_no_name(visit, player):
    host = await player("Hal")
    await host.open_race(Options(players=3, bots=("easy",)))
    link = host.invite(host.state.race.join)
    seated = await visit(link)
    await seated.give_name("Sam")
    await expect(seated.button("Ready")).to_be_visible()
    for late in (await visit(link), await visit(link, name="Kim")):
        await late.sees("This race is full")
        await expect(late.page.get_by_label("Name")).to_have_count(0)
        await late.click("Watch")
        await late.sees(seated.name)
    await seated.go(link)
    await seated.click("Take my seat")
    await expect(seated.button("Ready")).to_be_visible()


async def second_device(me, visit):
    await me.click("Add a device")
    link = await me.page.get_by_label("Sign-in link").input_value()
    await me.click("Close")
    other = await visit(link.partition("#")[2])
    await other.sees("Hello")
    return other


async def test_my_devices_are_listed_as_they_come_and_i_can_correct_my_name(visit):
    me = await visit("/devices", name="Anq")
    other = await second_device(me, visit)
    await expect(me.button("Sign out")).to_have_count(2)
    await me.click("Change my name")
    await me.page.get_by_label("New name").fill(name := unique("Anabel"))
    await me.page.keyboard.press("Enter")
    await me.sees(f"Hello, {name}")
    await other.sees(f"Hello, {name}")
    await other.page.reload()
    await other.sees(f"Hello, {name}")


async def test_a_browser_that_was_signed_out_while_it_was_closed_is_told_so(visit):
    me = await visit("/devices", name="Lou")
    other = await second_device(me, visit)
    await other.page.goto("about:blank")
    await me.page.get_by_role("listitem").filter(has_text="Last signed in").get_by_role("button").click()
    await me.page.get_by_role("dialog").get_by_role("button", name="Sign out").click()
    await expect(me.button("Sign out")).to_have_count(1)
    await other.go("/")
    await other.sees("This device is signed out")
    await expect(other.button("Ask to be let in")).to_be_visible()


async def test_a_daily_that_has_closed_leads_to_todays(visit, player):
    ana = await player("Ana")
    await ana.send(Daily())
    today = await ana.until(lambda state: state.window and state.window.commitment and state.window)
    me = await visit("/daily", name="Dee")
    await expect(me.button("Ready")).to_be_visible()
    await me.hear(replace(today, phase="over", turn=None))
    await me.click("Go to today's race")
    await expect(me.button("Ready")).to_be_visible()
