import pytest

from tests.support.cluster import simulated
from thieves_protocol import codec
from thieves_protocol.messages.lobby import GetLeaderboard, ListGames
from thieves_protocol.messages.race import OpenRace
from thieves_protocol.messages.session import Moderate


@simulated
async def test_every_request_has_a_handler(cluster):
    node = await cluster.start()
    assert set(codec.REQUESTS.values()) == set(node.backend.routes)


@pytest.mark.parametrize(
    ("role", "allowed", "refused"),
    [("watcher", GetLeaderboard(), OpenRace()), ("player", OpenRace(), Moderate("kick", "Ana"))],
)
@simulated
async def test_a_role_may_send_its_own_requests_and_no_higher(cluster, role, allowed, refused):
    codes, _ = await (await cluster.start(private=True)).invites.server_codes()
    assert await (await cluster.greeted()).refused(ListGames()) == "sign-in"
    ana = await cluster.connect("Ana", code=codes[role])
    await ana.ask(allowed)
    assert await ana.refused(refused) == "not-allowed"
