"""A club's evenings in a simulated cluster, whose calendar starts on Monday 6 January 2031 at 12:00 UTC."""

import asyncio

from thieves_protocol.messages import club, events, race


async def organiser(cluster, **settings):
    node = cluster.nodes[0] if cluster.nodes else await cluster.start(**settings)
    codes, _ = await node.invites.server_codes()
    return await cluster.connect("Olga", code=codes["organiser"])


async def call(olga, **fields):
    options = race.Options(**{"players": 64, "countdown": 0} | fields.pop("options", {}))
    await olga.ask(events.OpenEvent("Club", options, **fields))
    return olga.state.event


async def at(cluster, view, *names):
    peers = [await cluster.connect(name, code=view.join) for name in names]
    for peer in peers:
        await peer.ask(race.Join(view.join))
    return peers


async def listed(peer):
    return (await peer.ask(events.ListEvents())).events


async def to_start(cluster, starts_at):
    """Put the calendar forward to just before this date, and let it pass."""
    await cluster.skip((starts_at - cluster.nodes[0].runtime.clock.date() - 4) * 1000)
    await asyncio.sleep(3)


async def play_round(peers, losers=()):
    """Everyone who has a table makes a move, and the `losers` then forfeit."""
    await asyncio.sleep(1)
    seated = [peer for peer in peers if peer.state.race and peer.state.race.phase == "racing"]
    for peer in seated:
        await peer.play("draw")
        await peer.ask(race.Forfeit() if peer.welcome.name in losers else race.Done())
    await asyncio.sleep(1)


async def member(cluster, olga, name):
    (invite,) = (await olga.ask(club.AddMembers([name]))).invites
    return await cluster.connect(name, None, invite.code)


async def attendance(olga, event):
    return {row.name: row.attendance for row in (await olga.ask(events.GetReport(event))).standings.rows}
