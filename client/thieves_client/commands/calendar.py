"""`thieves calendar`."""

import click

from thieves_protocol.errors import ThievesError
from thieves_protocol.messages.exports import Feed, GetFeed

from .group import thieves
from .options import CommonOptions
from .run import ask


@thieves.command()
@click.option("--replace", is_flag=True, help="Give it a new address, so that the old one shows nothing.")
def calendar(common: CommonOptions, replace: bool) -> None:
    """Print the address of my calendar feed: my club's evenings and my closing dates."""
    client = common.client(event="")
    path = ask(client, GetFeed(replace), Feed).path
    if not client.welcome.site:
        raise ThievesError(
            "calendars cannot reach this server: it needs a domain with a certificate, or --lan"
        )
    url = client.welcome.site + path
    common.report(
        {"type": "calendar", "url": url}, "Subscribe to this in your calendar, and keep it to yourself:", url
    )
