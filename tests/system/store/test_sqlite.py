"""What the embedded store must allow for in the SQLite that it finds."""

import asyncio
import sqlite3

import pytest

from tests.system.store.test_contract import write
from thieves_server.store import make_store


@pytest.fixture
async def store(tmp_path):
    store = make_store(tmp_path, None)
    await store.open()
    yield store
    await store.close()


async def test_a_large_batch_fits_an_old_sqlites_999_variables(store):
    await store._run(lambda: store._db.setlimit(sqlite3.SQLITE_LIMIT_VARIABLE_NUMBER, 999))
    writes = [write(b"1", wake=True, log=f"race:{n}") for n in range(1200)]
    assert await asyncio.gather(*map(store.append, writes)) == [1] * 1200
    assert sum([item.kind == "log" async for item in store.snapshot()]) == 1200


async def test_a_sync_reaches_the_disk_on_macos_too(store):
    assert await store._run(lambda: store._db.execute("PRAGMA fullfsync").fetchone()) == (1,)
