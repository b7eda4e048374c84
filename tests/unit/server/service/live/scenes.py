"""Steps that the tests of rooms, spectators and followers share."""

import asyncio

from thieves_protocol.messages.base import Ok
from thieves_protocol.messages.race import Board, Watch

# A peer with this backlog counts as slow to read.
CLOGGED = 1_000_000


async def watching(cluster, racer, name="Viv", node=None):
    peer = await cluster.connect(name, node)
    await peer.ask(Watch(racer.state.race.watch))
    return peer


async def in_a_round(cluster, *names, **terms):
    """An event's organiser, and then its entrants, who have their first boards."""
    organiser = await cluster.connect("Olga")
    peers = await cluster.event(organiser, *names, **terms)
    await organiser.organise("start")
    for peer in peers:
        await peer.until(lambda state: state.board)
    return organiser, *peers


async def settle(*peers):
    """Let everything that is on its way arrive, and forget what these peers have heard."""
    await asyncio.sleep(1.5)
    for peer in peers:
        peer.heard.clear()


def answer_late(node, seconds=1):
    """The node's next write lands at once, but the store takes this long to say so."""
    append = node.store.append

    async def late(write):
        node.store.append = append
        position = await append(write)
        await asyncio.sleep(seconds)
        return position

    node.store.append = lambda write: asyncio.ensure_future(late(write))


def kinds(peer):
    return [type(reply).__name__ for reply in peer.heard if not isinstance(reply, Ok)]


def seats_shown(peer):
    return [board.seat for board in peer.all(Board)]
