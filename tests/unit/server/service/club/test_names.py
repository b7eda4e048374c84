"""Whatever the club finds alike, every request that takes a name finds or suggests."""

import asyncio

import pytest

from tests.support.cluster import simulated
from tests.unit.server.service.club.test_members import add, member, organiser
from thieves_protocol.errors import Refusal
from thieves_protocol.messages import club as m
from thieves_protocol.messages import events, lobby
from thieves_protocol.messages.devices import Rename
from thieves_protocol.messages.evenings import ChangeEntrant
from thieves_protocol.messages.session import Moderate, Notice
from thieves_protocol.roster import read_roster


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
async def test_a_member_who_is_renamed_is_told_once(cluster):
    olga = await organiser(cluster)
    ana = await member(cluster, olga, "Anq")
    await olga.ask(m.RenameMember("Anq", "Ana"))
    await add(olga, "Bo")
    await asyncio.sleep(3)
    assert [(it.code, it.fields) for it in ana.all(Notice)] == [("renamed", {"name": "Ana"})]
    assert olga.all(Notice) == []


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


@simulated
async def test_an_event_finds_suggests_and_remarks_on_names_in_the_same_way(cluster):
    olga = await organiser(cluster)
    await cluster.event(olga, "Pat O’Brien", "Аnna")
    event = olga.state.event.event
    await olga.ask(ChangeEntrant(event, "rename", "Pat O'Brien", "Pat O’Neil"))
    with pytest.raises(Refusal, match="did you mean Аnna"):
        await olga.ask(events.MoveSeat(event, "Anna"))
    passes = (await olga.ask(events.AddEntrants(event, ["Anna", "Ben"]))).passes
    assert [it.like for it in passes] == ["Аnna", ""]

    await olga.ask(Moderate("ban", "Pat O'Neil", event))
    assert await olga.refused(events.Organise(event, "check-in", "Pat O'Neil")) == "not-allowed"


def test_a_roster_remarks_on_names_that_could_be_taken_for_each_other():
    roster = read_roster("Anna\nBen\nАnna\n".encode())
    assert len(roster.names) == 3
    assert [note for note in roster.notes if "line 3" in note and "line 1" in note]


@simulated
async def test_on_an_open_server_i_can_correct_my_own_name(cluster):
    ana, _ = await cluster.connect("Anq"), await cluster.connect("Bob")
    assert await ana.refused(Rename("bob")) == "name-taken"
    assert await ana.refused(Rename("Hard (bot)")) == "bad-input"
    assert (await ana.ask(Rename("Ana"))).name == "Ana"
    assert (await cluster.connect("Anq")).welcome.name == "Ana"


@simulated
async def test_a_club_keeps_its_members_names_also_once_it_is_open(cluster):
    olga = await organiser(cluster)
    zoe = await member(cluster, olga, "Zoë")
    player = await cluster.connect("Pat", code=cluster.codes["player"])
    assert await player.refused(Rename("Patrick")) == "not-allowed"
    await cluster.nodes[0].access.set_private(False)
    assert await zoe.refused(Rename("Zed")) == "not-allowed"
    assert await player.refused(Rename("Zoe")) == "name-listed"
