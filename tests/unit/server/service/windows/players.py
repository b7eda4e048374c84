"""Playing windows through a simulated cluster."""

import asyncio

from thieves_protocol.messages import race, windows


def view(peer):
    return peer.state.latest(windows.WindowView)


def until(peer, condition, seconds=30):
    return peer.until(lambda _: view(peer) and condition(view(peer)) and view(peer), seconds)


async def challenge(cluster, opener, *names, within=7 * 24 * 3600 * 1000, node=None, **options):
    peers = [await cluster.connect(opener), *[await cluster.connect(name, node) for name in names]]
    await peers[0].ask(
        windows.OpenChallenge(race.Options(**{"players": max(len(peers), 2)} | options), within)
    )
    for peer in peers[1:]:
        await peer.ask(race.Join(view(peers[0]).join))
    return peers


async def begin(peer):
    await until(peer, lambda it: it.turn == "waiting" and "finding" not in it.note)
    await peer.ask(windows.Begin(window := view(peer).window))
    await peer.until(
        lambda state: state.board and state.race.window == window and state.race.phase == "racing"
    )


async def play(peer, cards=0, think=0):
    """One whole attempt, with up to this many cards home. Returns how many went."""
    await begin(peer)
    window = view(peer).window
    await asyncio.sleep(think)
    while peer.state.board.home < cards and (offers := peer.state.board.offers):
        if not (moves := [move for move in offers if move.endswith(">f")] or {"draw"} & set(offers)):
            break
        await peer.play(min(moves))
    home = peer.state.board.home
    await peer.ask(race.Done())
    await until(peer, lambda it: it.turn == "played" or it.window != window)
    return home


def table(peer):
    return [(row.name, row.place, row.home) for row in view(peer).rows]
