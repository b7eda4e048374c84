"""Printing sentences that may hold anyone's words."""

import click

from thieves_protocol.text import plain


def say(*lines: str) -> None:
    """An empty line, such as a link that a server does not have, is left out."""
    for line in filter(None, lines):
        click.echo(plain(line))


def remark(text: str) -> None:
    """On standard error, so that it does not get into JSON or CSV."""
    click.echo(plain(f"thieves: {text}"), err=True)
