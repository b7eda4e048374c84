import contextlib

import pytest

from thieves_server.runtime.tasks import Tasks
from thieves_server.store import make_store


@pytest.fixture
async def open_store(redis):
    """Opens a store on Redis. With a feed, it is following by the time that it is returned."""
    async with contextlib.AsyncExitStack() as stack:

        async def open_store(feed=None):
            store = make_store(None, redis.url)
            stack.push_async_callback(store.close)
            await store.open()
            if feed:
                tasks.start(store.follow(feed))
                assert await feed.get() == "resync"
            return store

        tasks = Tasks()
        yield open_store
        await tasks.stop()
