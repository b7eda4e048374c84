"""Every page, checked by axe-core and looked at in every size."""

import os
from pathlib import Path

import pytest

from tests.system.browser.club_tour import organising_pages
from tests.system.browser.tour import club_pages, event_pages, own_clock_pages, racing_pages
from tests.system.browser.visitors import LAPTOP, PHONE, SIDEWAYS, TELEVISION

pytestmark = [
    pytest.mark.ci_only,
    pytest.mark.asyncio(loop_scope="session"),
    pytest.mark.parametrize(
        "tour", [racing_pages, event_pages, own_clock_pages, club_pages, organising_pages]
    ),
]

SERIOUS = """axe.run({resultTypes: ["violations"]}).then(found => found.violations
    .filter(it => ["serious", "critical"].includes(it.impact))
    .flatMap(it => it.nodes.map(node => `${it.id}: ${node.html}`)))"""
TOO_WIDE = "document.documentElement.scrollWidth > document.documentElement.clientWidth"


async def faults(visitor, axe):
    await visitor.settle()
    if await visitor.page.evaluate("!window.axe"):
        await visitor.page.evaluate(axe)
    return await visitor.page.evaluate(SERIOUS) + ["scrolls sideways"] * await visitor.page.evaluate(TOO_WIDE)


async def test_no_page_has_a_serious_fault_on_a_phone(tour, visit, player, axe):
    found = {name: await faults(visitor, axe) async for name, visitor in tour(visit, player)}
    assert {name: it for name, it in found.items() if it} == {}


@pytest.mark.timeout(900)
async def test_nor_in_any_size_light_or_dark(tour, visit, player, axe, tmp_path):
    """It leaves a picture of each in the folder that THIEVES_PICTURES names."""
    folder, found = Path(os.environ.get("THIEVES_PICTURES", tmp_path)), {}
    async for name, visitor in tour(visit, player):
        for size in (TELEVISION, LAPTOP, SIDEWAYS, PHONE):
            await visitor.resize(size)
            for scheme in ("dark", "light"):
                await visitor.page.emulate_media(color_scheme=scheme)
                await visitor.settle()
                await visitor.page.screenshot(path=folder / f"{size[0]}-{scheme}-{name}.png")
                if size == LAPTOP:
                    found[name, scheme] = await faults(visitor, axe)
            assert not await visitor.page.evaluate(TOO_WIDE), (name, size)
    assert {name: it for name, it in found.items() if it} == {}
