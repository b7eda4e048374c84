"""`backup` and `restore`."""

import asyncio
import contextlib
import shutil
import signal
import sys
import tempfile
from collections.abc import Awaitable, Callable, Iterator
from functools import partial
from pathlib import Path

import click

from thieves_protocol.errors import ThievesError

from .options import store_options
from .stores import with_store

_LARGEST_IN_MEMORY = 64 * 1024 * 1024
_BAR_STEPS = 1000
# About this much of a restore's time goes on checking the backup.
_CHECKING_SHARE = 0.2


@click.command()
@store_options
@click.argument("file", type=click.Path(dir_okay=False, allow_dash=True, path_type=Path))
def backup(data: Path, redis: str | None, file: Path) -> None:
    """Save everything to FILE, as of one moment. It holds live seeds and the server's key."""
    from ..app.backups import save, save_to

    if str(file) != "-":
        saved = with_store(data, redis, lambda store: _stoppable(save_to(store, file)), as_it_is=True)
    elif sys.stdout.isatty():
        raise ThievesError("a backup is not text: give a file's name, or redirect the output")
    else:
        # The store keeps a working copy while it is read, so it must not wait for a slow reader.
        with tempfile.SpooledTemporaryFile(_LARGEST_IN_MEMORY) as whole:
            saved = with_store(data, redis, lambda store: _stoppable(save(store, whole)), as_it_is=True)
            whole.seek(0)
            shutil.copyfileobj(whole, sys.stdout.buffer)
            sys.stdout.flush()
    click.echo(f"Saved {saved}.", err=str(file) == "-")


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
def restore(data: Path, redis: str | None, file: Path) -> None:
    """Load a backup of either store into an empty one of either kind."""
    from ..app.backups import checked, load

    with (
        _progress_bar("Restoring") as show,
        checked(file, lambda share: show(share * _CHECKING_SHARE)) as backup,
    ):
        loading = partial(
            load, file=backup, progress=lambda share: show(1 - (1 - share) * (1 - _CHECKING_SHARE))
        )
        counts = with_store(data, redis, loading, may_create=True, alone=True, as_it_is=True)
    click.echo(f"Restored {counts}.")


@contextlib.contextmanager
def _progress_bar(label: str) -> Iterator[Callable[[float], None]]:
    """Gives the function that takes the share done. The bar is shown only on a terminal."""
    hidden = not sys.stderr.isatty()
    with click.progressbar(length=_BAR_STEPS, label=label, file=sys.stderr, hidden=hidden) as bar:
        yield lambda share: bar.update(round(share * _BAR_STEPS) - bar.pos)


COMMANDS = (backup, restore)
