"""A key presses the button that lists it."""

import pytest
from playwright.async_api import expect

pytestmark = [pytest.mark.ci_only, pytest.mark.asyncio(loop_scope="session")]


async def test_space_says_ready_unless_another_button_has_the_focus(visit):
    me = await visit("/new/friend", name="Ana")
    await me.click("Open the race")
    await expect(me.button("Ready")).to_be_visible()
    await me.button("Settings").press("Space")
    await me.click("Close")
    await me.page.get_by_label("Say something").fill("hello")
    await me.click("Send")
    await me.sees("hello")
    await expect(me.button("Ready")).to_be_visible()
    await me.page.evaluate("document.activeElement.blur()")
    await me.page.keyboard.press("Space")
    await expect(me.button("Not yet")).to_be_visible()


async def test_keys_press_the_buttons_of_a_result_and_of_its_boards(visit):
    me = await (await visit(name="Ana")).practise()
    await me.page.keyboard.press("n")
    await me.click("Done: keep my score")
    await expect(me.button("New deal")).to_be_visible()
    await me.page.keyboard.press("b")
    await expect(me.button("Chart")).to_be_visible()
    for key, pressed in (("c", "Chart"), ("Escape", "Boards"), ("l", "Leader"), ("g", "Boards")):
        await me.page.keyboard.press(key)
        await expect(me.button(pressed)).to_have_attribute("aria-pressed", "true")
    await me.click("Result")
    await expect(me.button("New deal")).to_be_visible()
    await me.page.keyboard.press("v")
    await expect(me.button("Try moves")).to_be_visible()
