"""What the commands that read a roster share."""

from collections.abc import Sequence

import click

from thieves_protocol.errors import BadInput, fill
from thieves_protocol.roster import MAX_ROSTER_BYTES, Roster, read_roster

from .options import Command
from .printing import remark

_FLAGS = {"column": "--column", "encoding": "--encoding"}


def roster_options(command: Command) -> Command:
    """Adds the parameters `columns` and `encoding`."""
    column = click.option(
        "--column",
        "columns",
        multiple=True,
        metavar="HEADING",
        help="The column of names, by heading or number. Repeat it for a name in parts.",
    )
    encoding = click.option(
        "--encoding", default="", metavar="NAME", help="Such as windows-1250. [default: worked out]"
    )
    return column(encoding(command))


def load_roster(path: str, columns: Sequence[str], encoding: str) -> Roster:
    """Read a file, or with `-` standard input, and say on standard error what was guessed."""
    try:
        with click.open_file(path, "rb") as file:
            roster = read_roster(file.read(MAX_ROSTER_BYTES + 1), columns, encoding)
    except BadInput as error:
        raise BadInput(f"{path}: {fill(str(error), _FLAGS)}") from None
    for note in roster.notes:
        remark(f"{path}: {fill(note, _FLAGS)}")
    return roster
