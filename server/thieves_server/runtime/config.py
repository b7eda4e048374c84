"""What an operator can set."""

from dataclasses import dataclass
from ipaddress import IPv4Network, IPv6Network
from pathlib import Path

from thieves_protocol.address import DEFAULT_PORT


@dataclass(frozen=True, kw_only=True)
class Config:
    data: Path
    redis: str | None = None
    redis_replicas: int | None = None  # 1 with Sentinels, and otherwise 0
    redis_may_lose_data: bool = False
    host: str = "127.0.0.1"
    port: int = DEFAULT_PORT
    # The store remembers either of these. With neither, it stays as it is.
    private: bool = False
    open: bool = False
    guests: bool = False  # on a private server, a member's race link admits a friend to that race alone
    lan: bool = False
    public_url: str | None = None
    cert: Path | None = None
    key: Path | None = None
    plain: bool = False
    pinned: bool = False
    trusted_proxy: tuple[IPv4Network | IPv6Network, ...] = ()
    metrics_token: str | None = None
    push_service: tuple[str, ...] = ()  # origins to post Web Push to, besides those of the browsers' makers
    keep_replays: int = 0  # milliseconds; 0 is for ever
    pool: int = 4
    max_connections: int = 10_000
    max_per_address: int = 600
    max_rate: int = 100
    max_open_races: int = 20
    bot_pace: float = 1.0
    workers: int = 1
    log_level: str = "info"
