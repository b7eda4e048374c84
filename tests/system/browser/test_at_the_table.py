"""What surrounds the cards: the lead, sounds, practice's tools, a lost link and a reader's own settings."""

import re

import pytest
from playwright.async_api import expect

from tests.system.browser.tour import racing_against
from tests.system.browser.visitors import LAPTOP
from thieves_protocol.messages.race import Say
from thieves_protocol.notation import STOCK, WASTE
from thieves_protocol.text import MAX_CHAT

pytestmark = [pytest.mark.asyncio(loop_scope="session"), pytest.mark.ci_only]

# Column 1 can move, and column 8 ends in two aces.
DEAL, ACES = 98, 7
NOTE_PITCHES = """window.pitches = [];
window.AudioContext = class extends AudioContext { get state() { return "running"; } };
OscillatorNode.prototype.start = function () { pitches.push(this.frequency.value); };
OscillatorNode.prototype.stop = () => {};"""
# As Chrome's translator does.
TRANSLATE = """() => {
    const walker = document.createTreeWalker(document.body, NodeFilter.SHOW_TEXT), texts = [];
    while (walker.nextNode()) if (walker.currentNode.data.trim()) texts.push(walker.currentNode);
    for (const text of texts)
        text.replaceWith(Object.assign(document.createElement("font"), { textContent: `«${text.data}»` }));
}"""
IS_WHOLE = """line => {
    const range = new Range(), box = line.getBoundingClientRect();
    range.selectNodeContents(line);
    const text = range.getBoundingClientRect();
    return text.top >= box.top - 5 && text.bottom <= Math.min(box.bottom + 5, innerHeight)
        && getComputedStyle(line.parentElement).overflow === "visible";
}"""
# For one column of each length in turn, the share of its full height that the first card's index has.
INDEX_SIZES = """async (lengths) => {
    const { BoardView } = await import(new URL("board/board.js", document.scripts[0].src));
    const view = new BoardView(() => {}), none = new Uint8Array(), sizes = [];
    Object.assign(document.body.appendChild(view.element).style, { width: "640px", height: "280px" });
    for (const length of lengths) {
        const columns = [Uint8Array.from({ length }, (_, card) => card), ...Array(9).fill(none)];
        const board = { columns, waste: none, stock: 0, foundations: new Uint8Array(8), last: "" };
        view.show({ columns: 10, depth: 4, passes: 1 }, board);
        while (!view.cards.length) await new Promise(requestAnimationFrame);
        const index = view.cards[0].element.querySelector(".index");
        sizes.push(new DOMMatrix(getComputedStyle(index).transform).d);
    }
    return sizes;
}"""
SHY_WAKE_LOCK = """navigator.wakeLock.request = async () => {
    if (window.event?.type !== "pointerup") throw new DOMException("no tap", "NotAllowedError");
    window.locks = (window.locks ?? 0) + 1;
    return Object.assign(new EventTarget(), { release() {} });
};"""


async def hears(me, *pitches):
    await me.settle()
    assert await me.page.evaluate("pitches.splice(0)") == list(pitches)


async def test_the_lead_is_shown_and_heard_until_one_tap_ends_the_sounds(visit, player):
    ana, me = await racing_against(visit, player, {"script": NOTE_PITCHES}, deal=str(DEAL))
    lead = me.page.locator(".lead")
    await expect(lead).to_have_text("Level")
    await me.tap(STOCK)
    await me.sees("Drew")
    await hears(me, 240)
    await ana.play("c8")
    await expect(lead).to_have_text("▼ 1 behind")
    await hears(me, 440, 349)
    await me.tap(ACES)
    await expect(lead).to_have_text("▼ Level, 2nd")
    await hears(me, 784)
    await me.tap(ACES)
    await expect(lead).to_have_text("▲ 1 ahead")
    await hears(me, 523, 659, 784)
    await me.page.get_by_role("switch", name="Sound").click()
    await me.tap(STOCK)
    await me.has(STOCK, "62 cards")
    await hears(me)

    await me.click("End")
    await me.click("Forfeit")
    await me.click("Keep playing")
    await me.tap(STOCK)
    await me.has(STOCK, "61 cards")
    await me.page.keyboard.type("Q")
    await me.click("Forfeit")
    await me.click("Yes, forfeit")
    await ana.until(lambda state: any(it.status == "forfeit" for it in state.progress.players))


async def test_an_index_shrinks_in_a_long_column_and_grows_again(visit):
    me = await visit("/leaderboard", "Ana")
    long, short, again = await me.page.evaluate(INDEX_SIZES, [16, 2, 16])
    assert again == long < short == 1


async def test_the_last_half_minute_sounds_once(visit, player):
    ana, me = await racing_against(visit, player, {"script": NOTE_PITCHES})
    race = ana.state.race
    await me.hear(race.__replace__(you=1, ends_at=race.starts_at + 30_000))
    await me.tap(STOCK)
    await me.sees("Drew")
    await hears(me, 988, 988, 988, 240)


@pytest.mark.parametrize("secret", [False, True], ids=["numbered", "secret"])
async def test_practice_restarts_its_deal(visit, secret):
    me = await visit("/new/practice", name="Player")
    if secret:
        await me.page.get_by_text("More options").click()
        await me.page.get_by_label("winnable").check()
        await me.click("Deal")
    else:
        await me.practise(DEAL)
    await me.has(STOCK, "64 cards")
    deal = await me.piles()
    for _ in range(2):
        await me.tap(STOCK)
        await me.sees("Drew")
        await me.click("End")
        await me.click("Restart this deal")
        await me.has(STOCK, "64 cards")
        assert await me.piles() == deal


async def test_practice_has_hints_with_no_solver_a_tip_for_an_ace_no_clock_and_a_wake_lock(visit):
    me = await (await visit(name="Player", script=SHY_WAKE_LOCK)).practise(DEAL)
    await me.sees("to play it there")
    await expect(me.page.get_by_role("timer")).to_have_count(0)
    await me.practise(game="lucas")
    await me.page.evaluate("window.locks = 0")
    await me.tap(STOCK)
    await me.click("Hint")
    await me.sees("Hint: ")
    assert await me.page.evaluate("locks") == 1


async def test_taps_past_the_last_card_do_not_spend_the_redeal(visit):
    me = await (await visit(name="Player")).practise(DEAL, "forty-and-eight")
    stock = await me.centre(STOCK)
    for _ in range(63):
        await me.stroke(stock, after=0.05)
    await me.has(STOCK, "1 card, pass 1 of 2")
    for _ in range(3):
        await me.stroke(stock, after=0.2)
        await expect(me.page.locator(".card.back")).to_have_count(0)
    await me.stroke(stock)
    await me.sees("Redeal?")
    await me.has(STOCK, "empty")
    await me.click("Redeal")
    await me.sees("Pass 2/2")


async def test_with_no_link_moves_look_unsent_and_dropped_taps_are_counted(visit, player, link):
    _, me = await racing_against(visit, player, {"server": link}, deal=str(DEAL))
    link.stall("up")
    await me.sees("the clock runs on")
    for pile in (ACES, STOCK, STOCK, WASTE, STOCK):
        await me.tap(pile)
    await me.sees(re.compile(r"2 moves not sent yet, \d more dropped"))
    await expect(me.page.locator("[data-mark=unsent].suit-D")).to_have_count(1)
    await expect(me.page.locator(".lead")).to_have_text("Level")
    link.cut()
    await me.sees("made with no connection could not be played")
    await me.has(STOCK, "63 cards")
    await expect(me.page.locator("[data-mark=unsent]")).to_have_count(0)


async def test_a_translated_page_stays_translated_and_works(visit):
    me = await (await visit(name="Player", size=LAPTOP)).practise(DEAL)
    await me.page.evaluate(TRANSLATE)
    await me.tap(STOCK)
    await expect(me.page.locator(".count")).to_have_text("63")
    await me.page.get_by_text("«Undo»").click(delay=50)
    await expect(me.page.locator(".count")).to_have_text("64")
    await expect(me.page.locator("h1")).to_have_text("«Forty Thieves»")


async def test_large_text_forced_colours_and_any_chat_are_readable(visit, player):
    ana, me = await racing_against(visit, player, {"forced_colors": "active"}, deal=str(DEAL))
    mark = "pile => getComputedStyle(pile, '::before').backgroundColor"
    assert await me.pile(ACES).evaluate(mark) == "rgb(242, 195, 91)"
    line = me.page.locator(".status span")
    await me.page.evaluate("document.documentElement.style.fontSize = '200%'")
    assert await line.evaluate(IS_WHOLE)
    await me.page.evaluate("document.documentElement.style.fontSize = ''")
    felt = await me.page.locator(".felt").bounding_box()
    await ana.send(Say(("שלום hello " * MAX_CHAT)[:MAX_CHAT]))
    await me.sees("hello")
    assert await line.evaluate(IS_WHOLE)
    assert await me.page.locator(".felt").bounding_box() == felt

    await me.resize(LAPTOP)
    await expect(me.page.locator(".chat-log p > bdi")).to_have_css("direction", "rtl")
    await me.page.get_by_label("Say something").click()
    await me.page.keyboard.press("Escape")
    await me.page.keyboard.press("Space")
    await me.has(STOCK, "63 cards")
