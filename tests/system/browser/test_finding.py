"""Finding a race on a server where nobody else is."""

import pytest

from thieves_protocol.messages.lobby import Queue
from thieves_protocol.messages.race import Ready
from thieves_protocol.notation import STOCK

pytestmark = [pytest.mark.asyncio(loop_scope="session"), pytest.mark.ci_only]


async def test_a_newcomer_is_in_a_rated_game_three_taps_after_their_name(visit, start_server):
    server = start_server()
    for name, verdict in (("Ana", "You will be told when a rival"), ("Bob", "Your rating is")):
        me = await visit(server=server)
        await me.give_name(name)
        for tap in ("Quick match", "Find a rival", "Play a rated game now"):
            await me.click(tap)
        await me.has(STOCK, "64 cards")
        await me.tap(STOCK)
        await me.has(STOCK, "63 cards")
        await me.end_game()
        await me.sees(verdict)


async def test_i_practise_while_i_wait_and_one_tap_takes_me_on(visit, start_server):
    server = start_server()
    ana, bob = [
        await visit(route, name, server=server) for route, name in (("/quick/josephine", "Ana"), ("/", "Bob"))
    ]
    await ana.click("Practise meanwhile")
    await ana.has(STOCK, "64 cards")
    await bob.click(f"{ana.name} (1500) Josephine Race")
    await ana.click(f"{bob.name} is here for your quick match")
    for it in (ana, bob):
        await it.click("Ready")
    await ana.sees(bob.name)
    await bob.has(STOCK, "64 cards")


async def test_the_wait_outlives_a_reload_and_a_dropped_link(visit, player, start_server):
    ana = await visit("/quick/forty-thieves", "Ana", server=(server := start_server()))
    await ana.click("Look around meanwhile")
    await ana.sees("You will be called")
    await ana.page.reload()
    await ana.sees("You will be called")
    await ana.page.evaluate("sockets.at(-1).close()")
    bob = await player("Bob", server=server)
    while await ana.page.evaluate("sockets.length") < 2:
        await ana.settle()
    await bob.send(Queue())
    await ana.click("is here for your quick match")
    await ana.click("Ready")
    await bob.send(Ready())
    await ana.has(STOCK, "64 cards")


async def test_someone_who_is_here_is_challenged_from_their_profile_and_declines(visit, start_server):
    server = start_server()
    ana, bob = [await visit("/", name, server=server) for name in ("Ana", "Bob")]
    await ana.click(bob.name)
    await ana.click(f"Challenge {bob.name}")
    await ana.click("Send it")
    await bob.click(f"{ana.name} has challenged you.")
    await bob.click("Decline")
    await ana.sees("It is over")
