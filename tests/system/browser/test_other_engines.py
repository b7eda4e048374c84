"""One race in each engine that is not Chromium's."""

import asyncio

import pytest

from tests.support.races import result_of
from tests.system.browser.webdrivers import DrivenVisitor, firefox, webkit
from thieves_protocol.messages.devices import LinkDevice
from thieves_protocol.messages.race import Done, Options, Ready
from thieves_protocol.messages.session import Code
from thieves_protocol.notation import STOCK, WASTE

pytestmark = [
    pytest.mark.ci_only,
    pytest.mark.timeout(300),
    # Selenium warns of its own call.
    pytest.mark.filterwarnings("ignore:setting remote_server_addr:DeprecationWarning"),
]

# Column 1 ends in a nine of spades, which a tap would put on column 5. Column 8 ends in two aces.
DEAL = 98
NINE, OTHER_TEN, ACES = 0, 5, 7


@pytest.fixture(params=[webkit, firefox])
def me(request, server, tmp_path):
    with request.param(tmp_path) as session:
        yield DrivenVisitor(session, server.place)


def sign_in_and_sit_down(me, sign_in_link, invite):
    me.go(sign_in_link)
    me.sees("Hello, Bo")
    me.go(invite)
    me.click("Take my seat")
    me.click("Ready")
    me.has(STOCK, "64 cards")


def play_through_a_reload(me):
    me.stroke(ACES)
    me.has(ACES, "ace of diamonds, on queen")
    me.stroke(NINE, 2, OTHER_TEN)
    me.has(OTHER_TEN, "9 of spades")
    me.stroke(STOCK)
    me.has(WASTE, "8 of diamonds")
    board = me.piles()
    me.reload()
    me.has(STOCK, "63 cards")
    assert me.piles() == board
    me.stroke(ACES)
    me.has(ACES, "queen of diamonds")


def end_and_read_the_result(me):
    me.click("End")
    me.click("Done: keep my score")
    me.sees("You win")
    me.sees(f"Deal {DEAL}. The 41 cards that you saw dealt match it.")
    me.has_met_no_error()


async def test_a_race_is_played_from_a_sign_in_link_to_its_result(me, server, connect):
    ana, bo = await connect(server, "Ana"), await connect(server, "Bo")
    sign_in_link = bo.invite((await bo.ask(LinkDevice(), Code)).code)
    await ana.open_race(Options(deal=str(DEAL), countdown=0))
    await ana.send(Ready())
    # WebDriver's calls block, and the rival's client must go on answering the server.
    await asyncio.to_thread(sign_in_and_sit_down, me, sign_in_link, ana.invite(ana.state.race.join))
    await asyncio.to_thread(play_through_a_reload, me)
    await ana.send(Done())
    await asyncio.to_thread(end_and_read_the_result, me)
    assert [(it.name, it.home) for it in (await result_of(ana)).places] == [("Bo", 2), ("Ana", 0)]
