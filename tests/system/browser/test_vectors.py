"""The page and the terminal agree."""

import json
from pathlib import Path

import pytest
import pytest_asyncio

from tests.system.browser import vectors
from tests.system.browser.visitors import Visitor
from thieves_protocol import codec

pytestmark = pytest.mark.asyncio(loop_scope="session")


@pytest_asyncio.fixture(scope="module", loop_scope="session")
async def run(browser, club):
    """Gives the page's answers to a kind of vector, and the terminal's."""
    page = (await Visitor.arrive(browser, club.place)).page
    await page.evaluate(f"() => {{ {Path(__file__).with_name('vectors.js').read_text()} }}")

    async def run(kind):
        inputs, expected = zip(*getattr(vectors, kind)(), strict=True)
        return json.loads(await page.evaluate("it => runVectors(it)", [kind, json.dumps(inputs)])), expected

    yield run
    await page.context.close()


@pytest.mark.parametrize(
    "kind", ["replies", "spelt_invites", "pasted_invites", "hashes", "numbered_decks", "typing_ahead"]
)
async def test_both_clients_give_the_same_answers(run, kind):
    for answer, expected in zip(*await run(kind), strict=True):
        assert answer == expected


async def test_the_server_reads_what_the_page_writes(run):
    for frame, expected in zip(*await run("requests"), strict=True):
        assert vectors.plain(codec.decode_request(bytes.fromhex(frame["hex"]))) == expected


async def test_both_clients_tell_an_honest_deal_from_a_dishonest_one(run):
    answers, expected = await run("deal_checks")
    assert answers == list(expected)
    assert [verdicts[-2:] for verdicts in answers[:4]] == [[None, True], *[[None, False]] * 3]
