import pytest

from thieves_protocol.errors import BadInput
from thieves_server.store.redis_address import client, sentinel_address


def settings(url):
    given = client(url).connection_pool.connection_kwargs
    return [given.get(name) for name in ("host", "port", "db", "username", "password")]


def test_a_sentinel_url_gives_each_sentinel_and_the_primary_their_own_passwords():
    address = sentinel_address("redis+sentinel://ana:p%2Fs@s@one:1,[::1]/club/3?sentinel_password=a+b%26c")
    assert address.service == "club"
    assert list(map(settings, address.sentinels.values())) == [
        ["one", 1, None, None, "a+b&c"],
        ["::1", 26379, None, None, "a+b&c"],
    ]
    assert settings(address.url_at("two:2")) == ["two", 2, 3, "ana", "p/s@s"]


@pytest.mark.parametrize("ending", ["", "/", "/0"])
def test_the_database_may_be_left_out(ending):
    address = sentinel_address(f"redis+sentinel://one:1/club{ending}")
    assert settings(address.url_at("two:2")) == ["two", 2, 0, None, None]


@pytest.mark.parametrize("url", ["redis://sentinel:6379/0", "sentinel:6379", "unix:///run/sentinel.sock"])
def test_other_urls_are_of_one_redis(url):
    assert sentinel_address(url) is None


@pytest.mark.parametrize(
    "rest",
    ["one:1", "one:1,/club", "one:port/club", "one:1/club/x", ":secret/x@one:1/club", ":secret?x@one/c"],
)
def test_a_bad_sentinel_url_is_refused_and_not_repeated(rest):
    with pytest.raises(BadInput, match="should look like") as refusal:
        sentinel_address(f"redis+sentinel://{rest}")
    assert "secret" not in str(refusal.value)
