"""What the two command lines share: every failure is one line."""

import io
import os
import re
import sys
from typing import NoReturn

import click

from .errors import BadInput, ThievesError
from .text import plain
from .times import parse_time


class Time(click.ParamType[int]):
    """A length of time, in milliseconds. `bare` is the unit of a number that stands alone.

    With `months`, the time may well be months long, so `6m` is refused.
    """

    name = "time"

    def __init__(self, bare: int | None = None, months: bool = False) -> None:
        self._bare, self._months = bare, months

    def convert(self, value: str | int, param: click.Parameter | None, ctx: click.Context | None) -> int:
        if self._months and (found := re.fullmatch(r"([0-9]{1,9}) ?m", str(value).strip().lower())):
            spellings = f"{found[1]}min, or {int(found[1]) * 31}d for months"
            self.fail(f"'{found[0]}' could mean two things: write {spellings}", param, ctx)
        try:
            return value if isinstance(value, int) else parse_time(value, self._bare)
        except BadInput as error:
            self.fail(str(error), param, ctx)


def run_command(command: click.Command, program: str) -> NoReturn:
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="replace")
    try:
        status = command.main(prog_name=program, standalone_mode=False)
        sys.stdout.flush()
        sys.exit(status if isinstance(status, int) else 0)
    except click.exceptions.NoArgsIsHelpError as error:
        click.echo(error.format_message())
        sys.exit(0)
    except click.ClickException as error:
        fail(program, error.format_message(), error.exit_code)
    except ThievesError as error:
        fail(program, str(error))
    except (click.Abort, KeyboardInterrupt):
        sys.exit(130)
    except BrokenPipeError:
        # Without this, Python's own flush at exit reports the broken pipe again.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        sys.exit(1)
    except OSError as error:
        fail(program, f"{error.filename}: {error.strerror}" if error.filename else str(error))


def fail(program: str, reason: str, status: int = 1) -> NoReturn:
    click.echo(f"{program}: {plain(reason)}", err=True)
    sys.exit(status)
