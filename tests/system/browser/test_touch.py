"""Fingers, keys and small screens."""

import pytest
import pytest_asyncio
from playwright.async_api import expect

from tests.system.browser.visitors import LAPTOP, PHONE, SIDEWAYS, Visitor
from thieves_protocol.cards import DECK_SIZE
from thieves_protocol.messages.race import Board
from thieves_protocol.notation import STOCK, WASTE
from thieves_server.rules.games import GAMES

pytestmark = pytest.mark.asyncio(loop_scope="session")

# Column 1 ends in a nine of spades, which fits the tens that end columns 5 and 6. Column 8 ends in two aces.
DEAL = 98
NINE, TEN, OTHER_TEN, ACES = 0, 4, 5, 7
ZOOMED_LAPTOP = (683, 384)

# For each card in a column or the waste: the height of its rank, or 0 if that is covered or out of view.
RANK_HEIGHTS = """() => {
    const board = document.querySelector(".board").getBoundingClientRect();
    const cards = [...document.querySelectorAll(".board .card")];
    const inside = (it, box) => it.left >= box.left && it.right <= box.right
        && it.top >= box.top && it.bottom <= box.bottom;
    const meet = (it, box) => it.left < box.right && it.right > box.left
        && it.top < box.bottom && it.bottom > box.top;
    const boxes = cards.map(card => card.getBoundingClientRect());
    const screen = {left: 0, top: 0, right: innerWidth, bottom: innerHeight};
    return cards.flatMap((card, index) => {
        const rank = card.querySelector(".rank")?.getBoundingClientRect();
        const over = (other, at) => at !== index && Number(other.style.zIndex) >= Number(card.style.zIndex);
        if (!rank) return [];
        const hidden = cards.some((other, at) => over(other, at) && meet(rank, boxes[at]));
        return hidden || !inside(boxes[index], board) || !inside(boxes[index], screen) ? 0 : rank.height;
    });
}"""


@pytest_asyncio.fixture(scope="module", loop_scope="session")
async def phone(browser, club):
    """One for the whole file, since opening the page takes longer than most of its tests."""
    visitor = await Visitor.arrive(browser, club.place, name="Player")
    yield visitor
    await visitor.page.context.close()


@pytest_asyncio.fixture(loop_scope="session")
async def me(phone):
    await phone.resize(PHONE)
    yield await phone.practise(DEAL)
    errors, phone.errors[:] = phone.errors[:], []
    assert errors == []


async def undo_to_the_deal(me, deal):
    # A move shows before it is stored, and until then the last undo is still the one announced.
    await expect(me.page.locator("p[role=status]")).to_contain_text("9 of spades from column 1")
    await me.click("Undo")
    await me.sees("Undone.")
    assert await me.piles() == deal


@pytest.mark.ci_only
async def test_every_pile_the_longest_column_and_a_full_waste_are_legible_at_every_size(me):
    for name in ("lucas", "forty-and-eight-classic", "forty-and-eight"):
        game = GAMES[name]
        await me.practise(game=name)
        longest, waste = (
            bytes(range(game.depth + 12)),
            bytes(n % 52 for n in range(DECK_SIZE - game.columns * game.depth)),
        )
        columns = (longest, *[b"\x09"] * (game.columns - 1))
        await me.hear(Board(0, 500, 500, columns, waste, 0, bytes(8)))
        for size in (SIDEWAYS, ZOOMED_LAPTOP, LAPTOP, PHONE):
            await me.resize(size)
            heights = await me.page.evaluate(RANK_HEIGHTS)
            assert len(heights) == len(longest) + len(waste) + game.columns - 1
            # The height of a digit in 11-pixel type.
            assert min(heights) >= 7.8, (name, size)
            assert await me.page.evaluate("document.documentElement.scrollWidth") == size[0]


async def test_a_double_tap_plays_one_card_and_quick_taps_on_the_stock_all_count(me):
    ace, stock = await me.centre(ACES), await me.centre(STOCK)
    await me.stroke(ace)
    await me.stroke(ace, after=0.1)
    for _ in range(6):
        await me.stroke(stock, after=0.05)
    await me.sees("Drew")
    await me.has(STOCK, "58 cards")
    await me.has(ACES, "ace of diamonds, on queen")
    assert await me.page.evaluate("visualViewport.scale") == 1


async def test_a_wobble_is_a_tap_a_drop_finds_the_legal_pile_and_a_cancelled_touch_goes_back(me):
    # Here the two tens are side by side.
    await me.resize(SIDEWAYS)
    deal = await me.piles()
    (x, y), ten, other = [await me.centre(pile) for pile in (NINE, TEN, OTHER_TEN)]
    pitch = other[0] - ten[0]

    await me.stroke((x, y), other, end="cancel")
    await me.settle()
    assert await me.piles() == deal
    await expect(me.page.locator("[data-carried], [data-mark]")).to_have_count(0)

    await me.stroke((x, y), (x + 8, y - 7), (x - 3, y + 9))
    await me.has(TEN, "9 of spades")
    await undo_to_the_deal(me, deal)
    # Between two legal piles; and then mostly over one that is not legal.
    for share in (0.65, 1.7):
        await me.stroke((x, y), (ten[0] + share * pitch, y + 30))
        await me.has(OTHER_TEN, "9 of spades")
        await undo_to_the_deal(me, deal)

    await me.stroke((x, y), await me.centre(1))
    await expect(me.page.locator(".status.warning")).to_contain_text("9♠")
    assert await me.piles() == deal


async def test_a_held_card_is_placed_by_the_next_tap_and_a_covered_one_shows_its_twin(me):
    nine = await me.centre(NINE)
    await me.stroke(nine, end=None)
    await me.sees("from column 1 to where?")
    await me.point("up", nine, 0.6)
    await expect(me.page.locator(".pile.target")).to_have_count(2)
    await me.tap(OTHER_TEN)
    await me.has(OTHER_TEN, "9 of spades")
    box = await me.pile(ACES).bounding_box()
    await me.stroke((box["x"] + 10, box["y"] - 10))
    await expect(me.page.locator("[data-mark=found]")).to_have_count(2)


async def test_turning_the_phone_mid_drag_puts_the_card_back(me):
    deal, ten = await me.piles(), await me.centre(TEN)
    await me.stroke(await me.centre(NINE), ten, end=None)
    await expect(me.page.locator("[data-carried]")).to_have_count(1)
    await me.resize(SIDEWAYS)
    await me.point("up", ten)
    await me.settle()
    assert await me.piles() == deal
    assert min(await me.page.evaluate(RANK_HEIGHTS)) > 0


async def test_a_drag_near_the_top_neither_scrolls_nor_selects(me):
    x, y = await me.centre(NINE)
    await me.page.evaluate("addEventListener('pointercancel', () => { window.takenForAScroll = true; })")
    await me.stroke((x, y), (x, 5), *((x + 9 * step, 30 * step) for step in range(1, 15)), end=None)
    await expect(me.page.locator("[data-carried]")).to_have_count(1)
    assert await me.page.evaluate("[scrollY, String(getSelection()), 'takenForAScroll' in window]") == [
        0,
        "",
        False,
    ]
    await expect(me.page.locator("html")).to_have_css("overscroll-behavior-y", "none")
    await me.point("cancel", (x, y))


async def test_a_keyboard_alone_plays_and_each_move_is_announced(visit):
    me = await (await visit(name="Player", size=LAPTOP)).practise(DEAL)
    keyboard, said = me.page.keyboard, me.page.locator("p[role=status]")
    await keyboard.press("1")
    await expect(said).to_have_text("9 of spades from column 1 to column 5.")
    await keyboard.press("Tab")
    await me.has(OTHER_TEN, "9 of spades")
    await keyboard.type("um16")
    await expect(said).to_have_text("9 of spades from column 1 to column 6.")
    for _ in range(20):
        await keyboard.down("Space")
    await keyboard.up("Space")
    await me.has(WASTE, "8 of diamonds")
    await keyboard.type("w")
    await me.has(NINE, "8 of diamonds")
    await me.has(STOCK, "63 cards")

    for key in ("ArrowRight", *["Tab"] * ACES, "Enter"):
        await keyboard.press(key)
    await expect(said).to_have_text("Ace of diamonds home from column 8.")
    await keyboard.type("/ts")
    await expect(me.page.locator("[data-mark=found]")).to_have_count(2)
    await keyboard.type("Qy")
    await me.sees("Game over: 1 card home")


async def test_reduced_motion_has_no_animation_and_suits_differ_by_shape_and_by_four_colours(visit):
    """It has a phone of its own, since it changes the settings."""
    me = await (await visit(name="Player")).practise(DEAL)
    await me.page.evaluate("addEventListener('transitionrun', () => { window.moved = true; })")
    for motion, moves in (("reduce", False), ("no-preference", True)):
        await me.page.emulate_media(reduced_motion=motion)
        await me.tap(ACES)
        await me.has(ACES, "queen" if moves else "ace of diamonds, on queen")
        await me.settle()
        assert await me.page.evaluate("'moved' in window") == moves

    looks = """() => [..."CDHS"].map(suit => document.querySelector(`.suit-${suit} .index.right path`))
        .map(pip => [pip.getAttribute("d"), getComputedStyle(pip).fill])"""
    assert [len(set(it)) for it in zip(*await me.page.evaluate(looks), strict=True)] == [4, 2]
    await me.click("Settings")
    await me.page.get_by_label("Four colours").check()
    assert [len(set(it)) for it in zip(*await me.page.evaluate(looks), strict=True)] == [4, 4]
