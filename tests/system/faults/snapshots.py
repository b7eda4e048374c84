"""Taking a real Redis back in time."""

import shutil
import tempfile

from redis import Redis


def take_snapshot(redis):
    """A copy of its files as of now."""
    redis.stall()
    try:
        return shutil.copytree(redis.folder, tempfile.mkdtemp(dir=redis.folder.parent), dirs_exist_ok=True)
    finally:
        redis.flow()


def come_back_from(redis, snapshot):
    redis.kill()
    shutil.rmtree(redis.folder)
    shutil.copytree(snapshot, redis.folder)
    redis.start()


def command(redis, *words):
    with Redis.from_url(redis.url, protocol=2) as link:
        return link.execute_command(*words)
