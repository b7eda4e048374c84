"""Opening a server's store for the length of one command."""

import asyncio
from collections.abc import Awaitable, Callable
from typing import TYPE_CHECKING, TypeVar

from thieves_protocol.errors import ThievesError

from ..runtime.config import Config
from ..store import make_store
from ..store.base import Damaged, Store

if TYPE_CHECKING:
    from ..app.data_folder import DataFolder

T = TypeVar("T")


def with_store(config: Config, work: Callable[[Store], Awaitable[T]]) -> T:
    """Work on a server's data, beside the server if it runs. Data of an older format is upgraded first."""
    from ..app.opening import open_known, upgrade

    async def upgraded(store: Store, folder: "DataFolder") -> T:
        await open_known(store, folder)
        await upgrade(store, folder)
        return await work(store)

    return with_unopened_store(config, upgraded)


def with_unopened_store(
    config: Config, work: Callable[[Store, "DataFolder"], Awaitable[T]], alone: bool = False
) -> T:
    from ..app.data_folder import DataFolder

    async def run() -> T:
        store = make_store(config.data, config.redis, serving=alone, replicas=config.redis_replicas)
        folder = DataFolder(config, store)
        try:
            return await work(store, folder)
        except Damaged as damage:
            raise ThievesError(f"{damage}. {folder.advice()}") from None
        finally:
            await store.close()
            folder.give_to_owner()

    return asyncio.run(run())
