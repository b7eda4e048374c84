"""Whatever the club finds alike, every request that takes a name finds or suggests."""

import pytest

from tests.support.cluster import simulated
from tests.unit.server.service.club.test_members import add, member, organiser
from thieves_protocol.errors import Refusal
from thieves_protocol.messages import club as m
from thieves_protocol.messages import lobby
from thieves_protocol.messages.session import Moderate


@pytest.mark.parametrize(("listed", "typed"), [("Pat O’Brien", "Pat O'Brien"), ("Zoë Ng", "zoe-ng")])
@simulated
async def test_a_member_is_found_without_their_accents_and_punctuation(cluster, listed, typed):
    olga = await organiser(cluster)
    await member(cluster, olga, listed)
    assert (await olga.ask(lobby.GetProfile(typed))).name == listed
    assert (await olga.ask(m.ResetName(typed))).invites[0].name == listed
    assert await cluster.nodes[0].sanctions.moderate("mute", typed) == listed
    assert (await cluster.nodes[0].members.reset(None, typed)).name == listed
    assert (await olga.ask(m.RenameMember(typed, "Pat"))).was == listed
    assert (await olga.ask(m.RemoveMember("P.A.T."))).name == "Pat"


@simulated
async def test_of_several_alike_none_is_picked_and_all_are_suggested(cluster):
    olga = await organiser(cluster)
    for name in ("René", "Renè"):
        await add(olga, name)
    for request in (
        m.ResetName("Rene"),
        m.RemoveMember("Rene"),
        Moderate("ban", "Rene"),
        lobby.GetProfile("Rene"),
    ):
        with pytest.raises(Refusal, match="did you mean René or Renè"):
            await olga.ask(request)


@simulated
async def test_someone_who_is_no_member_is_suggested_to_an_organiser(cluster):
    olga = await organiser(cluster)
    await cluster.connect("Pat O’Brien", code=cluster.codes["player"])
    with pytest.raises(Refusal, match="did you mean Pat O’Brien"):
        await olga.ask(Moderate("ban", "Pat O'Brien"))


@pytest.mark.parametrize(
    ("first", "second"),
    [("Anna", "Аnna"), ("Ben", "ВЕΝ"), ("Ian", "Іan"), ("Eli", "EIi"), ("O'Neil", "OʼNeil"), ("Dan", "Ꭰan")],
)
@simulated
async def test_letters_that_look_the_same_get_a_remark_and_are_reserved(cluster, first, second):
    olga = await organiser(cluster)
    await add(olga, second)
    with pytest.raises(Refusal, match=f"too like the name of the member {second}"):
        await cluster.connect(first, code=cluster.codes["player"])
    assert (await add(olga, first)).like == second


@pytest.mark.parametrize(
    "names", [["Ian", "Lan"], ["Arnie", "Amie"], ["Анна", "Anna"], ["Вера", "Вора"], ["سامي", "شامي"]]
)
@simulated
async def test_different_names_get_no_remark(cluster, names):
    olga = await organiser(cluster)
    assert [it.like for it in (await olga.ask(m.AddMembers(names))).invites] == ["", ""]


@simulated
async def test_a_name_in_letters_that_look_the_same_is_suggested(cluster):
    olga = await organiser(cluster)
    await add(olga, "Аnna")
    with pytest.raises(Refusal, match="did you mean Аnna"):
        await olga.ask(m.ResetName("anna"))
