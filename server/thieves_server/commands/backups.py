"""`backup`, `restore` and `forget`."""

import asyncio
import contextlib
import shutil
import signal
import sys
import tempfile
from collections.abc import Awaitable, Callable, Iterator
from pathlib import Path
from typing import TYPE_CHECKING

import click

from thieves_protocol.errors import ThievesError

from ..runtime.config import Config
from ..store.base import Damaged, Empty, Store
from .options import store_options
from .stores import with_unopened_store

if TYPE_CHECKING:
    from ..app.data_folder import DataFolder

_LARGEST_IN_MEMORY = 64 * 1024 * 1024
_BAR_STEPS = 1000
# About this much of a restore's time goes on checking the backup.
_CHECKING_SHARE = 0.2


@click.command()
@store_options
@click.argument("file", type=click.Path(dir_okay=False, allow_dash=True, path_type=Path), required=False)
def backup(config: Config, file: Path | None) -> None:
    """Save everything, as of one moment, to FILE or else among the server's own backups.

    A backup holds live seeds and the server's key.
    """
    from ..app.backups import save, save_to
    from ..app.opening import open_known

    piped = str(file) == "-"
    if piped and sys.stdout.isatty():
        raise ThievesError("a backup is not text: give a file's name, or redirect the output")

    async def work(store: Store, folder: "DataFolder") -> str:
        await open_known(store, folder)
        if file is None:
            path, saved = await folder.back_up()
            return f"{saved} to {path}"
        return str(await (save(store, whole) if piped else save_to(store, file)))

    # The store keeps a working copy while it is read, so it must not wait for a slow reader.
    with tempfile.SpooledTemporaryFile(_LARGEST_IN_MEMORY) as whole:
        saved = with_unopened_store(config, lambda store, folder: _stoppable(work(store, folder)))
        whole.seek(0)
        shutil.copyfileobj(whole, sys.stdout.buffer)
        sys.stdout.flush()
    click.echo(f"Saved {saved}.", err=piped)


async def _stoppable(saving: Awaitable[str]) -> str:
    """SIGTERM and SIGHUP cancel it, as Ctrl-C does, so that its working copy and its draft are removed."""
    task = asyncio.ensure_future(saving)
    for number in (signal.SIGTERM, signal.SIGHUP):
        if signal.getsignal(number) != signal.SIG_IGN:
            asyncio.get_running_loop().add_signal_handler(number, task.cancel)
    try:
        return await task
    except asyncio.CancelledError:
        raise ThievesError("the backup was stopped before it was whole") from None


@click.command()
@store_options
@click.argument("file", type=click.Path(exists=True, dir_okay=False, allow_dash=True, path_type=Path))
def restore(config: Config, file: Path) -> None:
    """Load a backup of either store into an empty or damaged one of either kind."""
    from ..app.backups import checked, load

    async def work(store: Store, folder: "DataFolder") -> str:
        await _open_or_set_aside(store)
        await store.open()
        counts = await load(store, backup, lambda share: show(1 - (1 - share) * (1 - _CHECKING_SHARE)))
        await folder.remember()
        return str(counts)

    with (
        _progress_bar("Restoring") as show,
        checked(file, lambda share: show(share * _CHECKING_SHARE)) as backup,
    ):
        counts = with_unopened_store(config, work, alone=True)
    click.echo(f"Restored {counts}.")


@click.command()
@store_options
def forget(config: Config) -> None:
    """Give up on a store that was emptied or damaged, so that `run` starts afresh. It deletes no data."""

    async def work(store: Store, folder: "DataFolder") -> None:
        found = await folder.stored_server() if await _open_or_set_aside(store) else ""
        if found and folder.known_server() in ("", found):
            raise ThievesError(f"{store.place} is whole: for a new server, give another --data or --redis")
        folder.forget()
        outcome = "serve the data that is there now" if found else "begin a new server, open unless --private"
        click.echo(f"The next `thieves-server run` will {outcome}.")

    with_unopened_store(config, work, alone=True)


async def _open_or_set_aside(store: Store) -> bool:
    """Whether there is a sound store."""
    try:
        await store.open(create=False)
        await store.check()
    except Empty:
        return False
    except Damaged as damage:
        click.echo(f"{damage}, and is now in {await store.set_aside()}.", err=True)
        return False
    return True


@contextlib.contextmanager
def _progress_bar(label: str) -> Iterator[Callable[[float], None]]:
    """Gives the function that takes the share done. The bar is shown only on a terminal."""
    hidden = not sys.stderr.isatty()
    with click.progressbar(length=_BAR_STEPS, label=label, file=sys.stderr, hidden=hidden) as bar:
        yield lambda share: bar.update(round(share * _BAR_STEPS) - bar.pos)


COMMANDS = (backup, restore, forget)
