"""`backup` and `restore`."""

from pathlib import Path

import click

from .options import store_options
from .stores import with_store


@click.command()
@store_options
@click.argument("file", type=click.Path(dir_okay=False, allow_dash=True, path_type=Path))
def backup(data: Path, redis: str | None, file: Path) -> None:
    """Save everything to FILE, as of one moment. It holds live seeds and the server's key."""
    from ..app.backups import save_to

    click.echo(f"Saved {with_store(data, redis, lambda store: save_to(store, file))}.", err=str(file) == "-")


@click.command()
@store_options
@click.argument("file", type=click.Path(exists=True, dir_okay=False, allow_dash=True, path_type=Path))
def restore(data: Path, redis: str | None, file: Path) -> None:
    """Load a backup of either store into an empty one of either kind."""
    from ..app.backups import checked, load

    with checked(file) as backup:
        counts = with_store(data, redis, lambda store: load(store, backup), may_create=True, alone=True)
    click.echo(f"Restored {counts}.")


COMMANDS = (backup, restore)
