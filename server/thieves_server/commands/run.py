"""`run`, and the `local` server that clients start."""

import dataclasses
import ipaddress
import re
from pathlib import Path
from typing import Any

import click

from thieves_protocol.commands import Time, fail
from thieves_protocol.errors import BadInput
from thieves_protocol.local import IN_USE
from thieves_protocol.text import quoted
from thieves_protocol.times import DAY, SECOND

from ..runtime import logging, loop
from ..runtime.config import Config
from .options import setting, store_options

_FILE = click.Path(exists=True, dir_okay=False, path_type=Path)
_COUNT = click.IntRange(min=1)

_bot_pace = setting(
    "--bot-pace", type=click.FloatRange(0, 1.5), default=Config.bot_pace, help="Scales bots' time for a move."
)


@click.command()
@setting(
    "--host",
    show_default=f"{Config.host}, or 0.0.0.0 with --lan",
    help="Listen here. Beyond loopback, the server speaks TLS.",
)
@setting(
    "--port", type=click.IntRange(0, 65535), metavar="PORT", default=Config.port, help="0 picks a free one."
)
@store_options
@setting("--redis-may-lose-data", is_flag=True, help="Accept a Redis that can lose accounts at a crash.")
@setting("--workers", type=click.IntRange(1, 64), metavar="N", default=1, help="Processes; needs --redis.")
@setting("--private", is_flag=True, help="From now on, admit only holders of this server's invites.")
@setting("--open", is_flag=True, help="Make a private server open to anyone again.")
@setting("--guests", is_flag=True, help="On a private server, a race's link admits a friend to that race.")
@setting("--lan", is_flag=True, help="Let browsers on this network in, over plain HTTP.")
@setting("--public-url", metavar="URL", help="The address that invites and links carry.")
@setting("--cert", type=_FILE, help="A certificate chain in PEM, in place of the server's own key.")
@setting("--key", type=_FILE, help="That certificate's private key.")
@setting("--plain", is_flag=True, help="No TLS, even beyond loopback: for use behind a proxy.")
@setting("--pinned", is_flag=True, help="Invites carry the own key's fingerprint; see `key` for proxies.")
@setting("--trusted-proxy", metavar="NETWORK", multiple=True, help="Believe its X-Forwarded-For.")
@setting("--metrics-token", help="The bearer token that /metrics asks for.")
@setting("--push-service", metavar="ORIGIN", multiple=True, help="Post Web Push here too.")
@setting(
    "--keep-replays", type=Time(DAY, months=True), default="0", help="How long, such as 90d; 0 is for ever."
)
@setting("--pool", type=click.IntRange(0, 100), default=Config.pool, help="Winnable deals kept for a game.")
@setting("--max-connections", type=_COUNT, metavar="N", default=Config.max_connections, help="In all.")
@setting("--max-per-address", type=_COUNT, metavar="N", default=Config.max_per_address, help="Connections.")
@setting("--max-rate", type=_COUNT, metavar="N", default=Config.max_rate, help="Messages a second from each.")
@setting("--max-open-races", type=_COUNT, metavar="N", default=Config.max_open_races, help="For each player.")
@_bot_pace
@setting("--log-level", type=click.Choice(["debug", "info", "warning"], case_sensitive=False), default="info")
def run(config: Config, host: str | None, trusted_proxy: tuple[str, ...], **given: Any) -> None:
    """Serve races and events, with the browser's page, /healthz and /metrics on the same port."""
    from ..app.serving import serve

    proxies = tuple(_network(word) for words in trusted_proxy for word in re.findall(r"[^\s,]+", words))
    if host is None:
        host = "0.0.0.0" if given["lan"] and not given["public_url"] else Config.host
    config = dataclasses.replace(config, host=host.strip("[]"), trusted_proxy=proxies, **given)
    if config.private and config.open:
        raise BadInput("--open cannot be combined with --private, or with THIEVES_PRIVATE=true")
    if config.key and not config.cert:
        raise BadInput("--key needs --cert")
    if config.cert and (config.plain or config.pinned):
        raise BadInput("--cert cannot be combined with --plain or --pinned")
    if config.workers > 1 and not config.redis:
        raise BadInput(
            "--workers needs --redis: the embedded store is a file that only one process can serve"
        )
    logging.start(config.log_level)
    if config.workers > 1:
        from ..app.workers import serve_with_workers

        serve_with_workers(config)
    else:
        loop.run(serve(config))


@click.command(hidden=True)
@click.argument("folder", type=click.Path(path_type=Path))
@setting("--linger", type=Time(SECOND), default="10s")
@setting("--lan-host", default="0.0.0.0")
@setting("--tunnel-patience", type=Time(SECOND), default="20s")
@_bot_pace
def local(folder: Path, linger: int, lan_host: str, tunnel_patience: int, bot_pace: float) -> None:
    from ..app.local import serve_locally
    from ..store.sqlite import FolderInUse

    logging.start("warning")
    try:
        config = Config(data=folder, pool=2, bot_pace=bot_pace)
        loop.run(serve_locally(config, max(linger, 100) / SECOND, lan_host, tunnel_patience / SECOND))
    except FolderInUse as error:
        fail("thieves-server", str(error), IN_USE)


def _network(text: str) -> ipaddress.IPv4Network | ipaddress.IPv6Network:
    try:
        return ipaddress.ip_network(text, strict=False)
    except ValueError:
        raise BadInput(
            f"--trusted-proxy {quoted(text)} is not an address or a network like 10.0.0.0/8"
        ) from None


COMMANDS = (run, local)
