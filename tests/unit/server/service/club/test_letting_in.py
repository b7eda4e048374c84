"""Getting a lost name back by a code."""

import pytest

from tests.support.cluster import simulated
from tests.unit.server.service.events.club import call, member, organiser
from tests.unit.server.service.news.readers import following, news
from thieves_protocol.errors import Refusal
from thieves_protocol.messages import club, race
from thieves_protocol.messages.devices import LetIn, ListDevices
from thieves_protocol.messages.session import Moderate, Ping
from thieves_protocol.times import MINUTE


async def gets_in(cluster, name, device="new"):
    try:
        return await cluster.connect(name, device=device)
    except Refusal:
        return None


@pytest.mark.parametrize("by", ["Olga", "Ben"])
@simulated
async def test_an_organiser_or_the_names_own_device_lets_it_in_and_the_others_are_told(cluster, by):
    olga = await following(await organiser(cluster, private=True))
    ben = await following(await member(cluster, olga, "Ben"))
    digits, allower = await cluster.asking("ben"), olga if by == "Olga" else ben
    assert await news(olga) == await news(ben) == ["Someone asks to be let in as Ben."]
    asker = await allower.ask(LetIn(digits, look=True))
    assert (asker.name, asker.device, await gets_in(cluster, "ben")) == ("Ben", "A phone", None)

    for _ in range(2):
        await allower.ask(LetIn(f" {digits[:3]}-{digits[3:]}\n"))
    new = await following(await gets_in(cluster, "ben"))
    assert (new.welcome.role, len((await ben.ask(ListDevices())).devices)) == ("player", 2)
    assert await news(ben) == [f"{by} has let in a new device under your name: A phone."]
    assert await news(olga) == await news(new) == []
    assert [
        (it.by, it.name) for it in (await olga.ask(club.GetClubLog())).lines if it.action == "let-in"
    ] == [(by, "Ben")]


@simulated
async def test_neither_another_member_nor_an_events_organiser_can(cluster):
    olga = await organiser(cluster, private=True)
    _, cy = await member(cluster, olga, "Ben"), await following(await member(cluster, olga, "Cy"))
    await cy.ask(race.Join((await call(olga)).organise))
    digits = await cluster.asking("Ben")
    assert await news(cy) == []
    assert await cy.refused(LetIn(digits)) == await cy.refused(LetIn("000000")) == "unknown"
    assert not await gets_in(cluster, "Ben")


@simulated
async def test_an_organisers_name_is_given_only_by_its_own_device(cluster):
    olga = await following(await organiser(cluster, private=True))
    codes, _ = await cluster.nodes[0].invites.server_codes()
    pia = await following(await cluster.connect("Pia", code=codes["organiser"]))
    digits = await cluster.asking("Olga")
    assert (await news(pia), await news(olga)) == ([], ["Someone asks to be let in as Olga."])
    assert await pia.refused(LetIn(digits)) == "not-allowed"
    assert not await gets_in(cluster, "Olga")
    await olga.ask(LetIn(digits))
    assert (await gets_in(cluster, "Olga")).welcome.role == "organiser"


@simulated
async def test_a_code_expires_serves_one_device_and_does_not_outlast_a_ban_or_a_reset(cluster):
    olga = await organiser(cluster, private=True)
    await member(cluster, olga, "Ben")
    old = await cluster.asking("Ben", "old")
    await cluster.skip(16 * MINUTE)
    assert await olga.refused(LetIn(old)) == "unknown"

    first, second = await cluster.asking("Ben", "first"), await cluster.asking("Ben", "second")
    assert await cluster.asking("Ben", "first") == first != second
    await olga.ask(Ping())
    await olga.ask(LetIn(first))
    assert not await gets_in(cluster, "Ben", "second")
    await olga.ask(club.ResetName("Ben"))
    await olga.ask(LetIn(first))
    assert not await gets_in(cluster, "Ben", "first")
    await olga.ask(Moderate("ban", "Ben"))
    assert await olga.refused(LetIn(second)) == "not-allowed"


@pytest.mark.parametrize("name", ["Ben", "Nobody"])
@simulated
async def test_asking_is_limited_alike_whether_or_not_the_name_is_known(cluster, name):
    olga = await following(await organiser(cluster, private=True))
    await member(cluster, olga, "Ben")
    assert {len(await cluster.asking(name, str(n), f"10.0.0.{n}")) for n in range(5)} == {6}
    with pytest.raises(Refusal, match="that name has been asked for too often"):
        await cluster.asking(name.upper(), address="10.0.0.9")
    assert len(await news(olga)) == (name == "Ben")
    with pytest.raises(Refusal, match="too many have asked from your address"):
        for number in range(100):
            await cluster.asking(f"{name} {number}")
