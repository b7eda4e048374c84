"""Redis URLs, and the clients that they give."""

import re
from dataclasses import dataclass
from urllib.parse import parse_qsl, quote, unquote, urlencode, urlsplit

from redis.asyncio import BlockingConnectionPool, Redis
from redis.asyncio.retry import Retry
from redis.backoff import NoBackoff
from redis.exceptions import RedisError

from thieves_protocol.errors import BadInput

TIMEOUT_SECONDS = 3
CONNECTIONS = 16

_SENTINEL_PORT = 26379
_SENTINEL_URL = re.compile(
    r"(?P<scheme>rediss?)\+sentinel://(?P<login>[^/?#]*@)?(?P<places>[^/?#@]+)"
    r"/(?P<service>[^/?#@]+)(?:/(?P<database>\d*))?(?:\?(?P<query>\w+=[^#]*))?"
)
# A URL may hold a password, so no error repeats it.
_ESCAPES = "write / as %2F, ? as %3F and # as %23"
_SENTINEL_FORM = (
    "a Sentinel URL should look like redis+sentinel://[:password@]host:26379,host:26379/service/0;"
    f" in a password, {_ESCAPES}"
)


@dataclass(frozen=True)
class SentinelAddress:
    """A `redis+sentinel://` URL, taken apart into ordinary ones."""

    service: str
    sentinels: dict[str, str]  # each one's URL, by its place
    before_place: str
    after_place: str

    def url_at(self, place: str) -> str:
        return self.before_place + place + self.after_place


def sentinel_address(url: str) -> SentinelAddress | None:
    """None if the URL is that of one Redis. Raises BadInput."""
    if not re.match(r"[\w+-]*sentinel[\w+-]*://", url):
        return None
    if not (parts := _SENTINEL_URL.fullmatch(url)):
        raise BadInput(_SENTINEL_FORM)
    # A plus sign in a password is itself, not a space.
    options = dict(parse_qsl((parts["query"] or "").replace("+", "%2B")))
    user, password = (quote(options.pop(f"sentinel_{name}", ""), "") for name in ("username", "password"))
    scheme, query = parts["scheme"], urlencode(options)
    places = [_sentinel_place(text.strip()) for text in parts["places"].split(",")]
    return SentinelAddress(
        unquote(parts["service"]),
        {place: f"{scheme}://{user}:{password}@{place}?{query}" for place in places},
        f"{scheme}://{parts['login'] or ''}",
        f"/{parts['database'] or 0}?{query}",
    )


def place_of(host: str, port: int) -> str:
    return f"[{host}]:{port}" if ":" in host else f"{host}:{port}"


def client(url: str) -> Redis:
    """It connects when it is first used. Raises BadInput."""
    if re.match(r"(rediss?://|(?!.*://))[^/?#]*(?!(/\d*)?\?\w+=)[/?#].*@", url):
        # The start of the password would be taken for the host and port, and be shown as those.
        raise BadInput(f"in the Redis URL's password, {_ESCAPES}")
    try:
        # No retries here: an error does not mean that a write failed, and only the caller can find out.
        pool = BlockingConnectionPool.from_url(
            url if "://" in url else f"redis://{url}",
            max_connections=CONNECTIONS,
            timeout=TIMEOUT_SECONDS,
            socket_timeout=TIMEOUT_SECONDS,
            socket_connect_timeout=TIMEOUT_SECONDS,
            retry=Retry(NoBackoff(), 0),
            protocol=2,
        )
        pool.make_connection()  # type: ignore[no-untyped-call]
    except (ValueError, TypeError, RedisError):
        raise BadInput(
            "the Redis URL should look like redis://[:password@]host:6379/0, or rediss://"
        ) from None
    return Redis.from_pool(pool)


def _sentinel_place(text: str) -> str:
    try:
        parts = urlsplit(f"//{text}")
        host, port = parts.hostname, parts.port
    except ValueError:
        host = port = None
    if not host:
        raise BadInput(_SENTINEL_FORM)
    return place_of(host, port or _SENTINEL_PORT)
