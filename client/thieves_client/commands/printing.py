"""Printing sentences that may hold anyone's words."""

import click

from thieves_protocol.text import plain


def say(*lines: str) -> None:
    """An empty line, such as a link that a server does not have, is left out."""
    for line in filter(None, lines):
        click.echo(plain(line))


def remark(*lines: str) -> None:
    """On standard error, so that they do not get into JSON or CSV."""
    for line in lines:
        click.echo(plain(f"thieves: {line}"), err=True)


def print_qr_code(link: str) -> None:
    # It takes longer to load than a command takes to run.
    import segno

    segno.make_qr(link, error="L").terminal(compact=True)
