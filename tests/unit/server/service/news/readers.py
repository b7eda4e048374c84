"""Reading news in a simulated cluster."""

import asyncio

from thieves_protocol.messages.news import FollowNews, News


async def following(peer):
    await peer.ask(FollowNews())
    return peer


async def news(peer):
    await asyncio.sleep(1)
    return [it.text for it in peer.state.latest(News).items]
