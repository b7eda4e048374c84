"""`backup`, `restore` and `forget`."""

import asyncio
import shutil
import signal
import sys
import tempfile
from collections.abc import Awaitable
from functools import partial
from pathlib import Path

import click

from thieves_protocol.errors import ThievesError

from ..app.backups import checked, load, save, save_to
from ..app.data_folder import DataFolder
from ..app.opening import open_known, run_on_folder
from ..runtime.config import Config
from ..store.base import Damaged, Empty, Store
from .options import store_options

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
    piped = str(file) == "-"
    if piped and sys.stdout.isatty():
        raise ThievesError("a backup is not text: give a file's name, or redirect the output")

    async def work(folder: DataFolder) -> str:
        await open_known(folder)
        if file is None:
            path, saved = await folder.back_up()
            return f"{saved} to {path}"
        return str(await (save(folder.store, whole) if piped else save_to(folder.store, file)))

    # The store keeps a working copy while it is read, so it must not wait for a slow reader.
    with tempfile.SpooledTemporaryFile(_LARGEST_IN_MEMORY) as whole:
        saved = run_on_folder(config, lambda folder: _stoppable(work(folder)))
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

    async def work(folder: DataFolder) -> str:
        await _open_or_set_aside(folder.store)
        await folder.store.open()
        counts = await load(folder.store, backup, partial(show, _CHECKING_SHARE, 1))
        await folder.remember()
        return str(counts)

    def show(first: float, last: float, share: float) -> None:
        """For a part of the work, which takes the bar from `first` to `last`."""
        bar.update(round((first + (last - first) * share) * _BAR_STEPS) - bar.pos)

    hidden = not sys.stderr.isatty()
    bar = click.progressbar(length=_BAR_STEPS, label="Restoring", file=sys.stderr, hidden=hidden)
    with bar, checked(file, partial(show, 0, _CHECKING_SHARE)) as backup:
        counts = run_on_folder(config, work, alone=True)
    click.echo(f"Restored {counts}.")


@click.command()
@store_options
def forget(config: Config) -> None:
    """Give up on a store that was emptied or damaged, so that `run` starts afresh. It deletes no data."""

    async def work(folder: DataFolder) -> None:
        store = folder.store
        found = await folder.stored_server() if await _open_or_set_aside(store) else ""
        if found and folder.known_server() in ("", found):
            raise ThievesError(f"{store.place} is whole: for a new server, give another --data or --redis")
        folder.forget()
        outcome = "serve the data that is there now" if found else "begin a new server, open unless --private"
        click.echo(f"The next `thieves-server run` will {outcome}.")

    run_on_folder(config, work, alone=True)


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


COMMANDS = (backup, restore, forget)
