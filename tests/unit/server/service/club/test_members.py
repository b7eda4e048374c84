"""A member's invite, name and devices through adding, renaming, resetting and removing."""

import asyncio

import pytest

from tests.support.cluster import simulated, start_racing
from thieves_protocol.errors import Refusal
from thieves_protocol.messages import club as m
from thieves_protocol.messages import events, lobby, race
from thieves_protocol.messages.devices import LinkDevice
from thieves_protocol.messages.session import Moderate, Peek, SignIn
from thieves_protocol.times import DAY
from thieves_server.service.accounts import club_log, names
from thieves_server.service.club import members
from thieves_server.store import key_of, stored


async def organiser(cluster, private=True):
    cluster.codes, _ = await (await cluster.start(private=private)).invites.server_codes()
    return await cluster.connect("Olga", code=cluster.codes["organiser"])


async def add(olga, name):
    return (await olga.ask(m.AddMembers([name]))).invites[0]


async def reset(olga, name):
    return (await olga.ask(m.ResetName(name))).invites[0]


async def member(cluster, olga, name, node=None):
    return await cluster.connect(name, node, (await add(olga, name)).code)


async def refusal(connecting):
    with pytest.raises(Refusal) as caught:
        await connecting
    return caught.value.code


async def duel(winner, loser):
    for peer in (winner, loser):
        await peer.ask(race.Leave())
        peer.state.leave()
        await peer.ask(lobby.Queue())
    for peer in (winner, loser):
        await peer.until(lambda state: state.race and state.race.phase == "waiting")
    await start_racing(winner, loser)
    for peer in (winner, loser):
        await peer.play("draw")
    await loser.ask(race.Forfeit())
    await winner.ask(race.Done())
    await winner.until(lambda state: state.result)
    await asyncio.sleep(2)


async def count(cluster, prefix):
    return len(await stored.scan_all(cluster.nodes[0].store, prefix))


@pytest.mark.parametrize("private", [True, False])
@simulated
async def test_an_invite_claims_its_name_once_and_then_serves_only_that_names_devices(cluster, private):
    olga = await organiser(cluster, private)
    invite = await add(olga, "Ben")
    assert (await add(olga, "BEN")).code == invite.code
    assert await refusal(cluster.connect("Else", code=invite.code)) == "bad-invite"
    ben = await cluster.connect("Ben", code=invite.code)
    assert ben.welcome.role == "player"
    for name in ("Ben", "Else"):
        assert await refusal(cluster.connect(name, code=invite.code, device="other")) == "bad-invite"
    await cluster.connect("Ben", code=(await ben.ask(LinkDevice())).code, device="phone")
    for device in ("", "phone"):
        await cluster.connect("Ben", code=invite.code, device=device)
    again = await add(olga, "Ben")
    assert (invite.spent, again.spent, again.was, again.code) == (False, True, "listed", invite.code)
    assert [(it.name, it.devices) for it in (await olga.ask(m.ListMembers())).members] == [("Ben", 2)]


@simulated
async def test_of_two_devices_that_claim_at_once_on_two_nodes_one_gets_the_name(cluster):
    code = (await add(await organiser(cluster), "Ben")).code
    await cluster.start(private=True)
    tries = [cluster.connect("Ben", node, code, str(index)) for index, node in enumerate(cluster.nodes)]
    outcomes = await asyncio.gather(*tries, return_exceptions=True)
    assert sorted(isinstance(it, Refusal) for it in outcomes) == [False, True]


@pytest.mark.parametrize("typed", ["Cleo Díaz", "cleo díaz", "Cleo Diaz", "cleo-diaz"])
@simulated
async def test_a_listed_name_and_its_lookalikes_are_reserved_but_an_outsider_is_not_told(cluster, typed):
    await add(await organiser(cluster), "Cleo Díaz")
    with pytest.raises(Refusal, match="personal invite") as caught:
        await cluster.connect(typed, code=cluster.codes["player"])
    assert caught.value.code == "name-listed"
    assert await refusal(cluster.connect(typed)) == "private"


@simulated
async def test_an_organiser_may_list_lookalikes_and_is_told(cluster):
    olga = await organiser(cluster)
    await add(olga, "René")
    second = await add(olga, "Rene")
    assert second.like == "René"
    assert (await cluster.connect("Rene", code=second.code)).welcome.name == "Rene"


@simulated
async def test_adding_a_player_makes_them_a_member_at_once_and_gives_nothing_away(cluster):
    olga = await organiser(cluster)
    node = await cluster.start(private=True)
    viv = await cluster.connect("Viv", node, cluster.codes["player"])
    (session,) = node.sessions
    assert not session.player.member
    invite = await add(olga, "viv")
    assert (invite.name, invite.was, invite.spent) == ("Viv", "player", True)
    assert await refusal(cluster.connect("Viv", code=invite.code, device="other")) == "bad-invite"
    await asyncio.sleep(2)
    assert session.player.member
    await viv.ask(race.OpenRace())


@simulated
async def test_a_rename_keeps_history_ratings_and_devices_and_reserves_every_old_name(cluster):
    olga = await organiser(cluster)
    code = (await add(olga, "Ben")).code
    ben = await cluster.connect("Ben", code=code)
    await duel(ben, olga)
    for old, new in (("Ben", "Benno"), ("benno", "Bernd")):
        await olga.ask(m.RenameMember(old, new))
    assert {it.name for it in (await olga.ask(lobby.GetLeaderboard())).ratings} == {"Bernd", "Olga"}
    await duel(ben, olga)
    theirs, mine = await olga.ask(lobby.GetProfile("Bernd")), await olga.ask(lobby.GetProfile())
    assert (theirs.name, theirs.ratings[0].races) == ("Bernd", 2)
    assert [(it.rival, it.lost) for it in mine.rivals] == [("Bernd", 2)]
    assert [past.places[0].name for past in mine.history] == ["Bernd", "Bernd"]
    assert (await cluster.connect("Ben")).welcome.name == "Bernd"
    peeked = await olga.ask(Peek(code))
    assert (peeked.name, peeked.names) == ("Bernd", ("Ben", "Benno", "Bernd"))
    await add(olga, "Ana")
    for name in peeked.names:
        assert await refusal(cluster.connect(name, code=cluster.codes["player"], device="x")) == "name-taken"
        assert await olga.refused(m.RenameMember("Ana", name)) == "name-taken"
        assert (await add(olga, name)).name == "Bernd"
    await olga.ask(m.RenameMember("Bernd", "ben"))
    store = cluster.nodes[0].store
    assert await names.current_names(store, [stored.player_id("Ben"), ""]) == {stored.player_id("Ben"): "ben"}
    assert sorted((await names.member_names(store)).values()) == ["Ana", "ben"]


@simulated
async def test_a_ban_follows_the_person_through_a_rename_a_reset_and_a_removal(cluster):
    olga = await organiser(cluster)
    await member(cluster, olga, "Ben")
    await olga.ask(Moderate("ban", "Ben"))
    await olga.ask(m.RenameMember("Ben", "Benno"))
    assert await refusal(cluster.connect("Ben")) == "banned"
    assert await refusal(cluster.connect("Benno", code=(await reset(olga, "Benno")).code)) == "banned"
    await olga.ask(m.RemoveMember("Benno"))
    invite = await add(olga, "Benno")
    assert invite.banned
    assert await refusal(cluster.connect("Benno", code=invite.code)) == "banned"
    await olga.ask(Moderate("unban", "Benno"))
    await cluster.connect("Benno", code=invite.code)


@simulated
async def test_a_reset_ends_every_way_in_and_gives_the_name_and_its_history_to_one_device(cluster):
    olga = await organiser(cluster)
    first = (await add(olga, "Ben")).code
    ben = await cluster.connect("Ben", await cluster.start(private=True), first)
    await duel(ben, olga)
    links = [(await ben.ask(LinkDevice(keep))).code for keep in (True, False)]
    earlier, latest = await reset(olga, "Ben"), await reset(olga, "Ben")
    await asyncio.sleep(2)
    assert ben.dismissal.code == "signed-out"
    for code in (first, *links, earlier.code):
        assert await refusal(cluster.connect("Ben", code=code)) == "bad-invite"
    assert (await add(olga, "Ben")).code == latest.code
    new = await cluster.connect("Ben", code=latest.code, device="new")
    assert len((await new.ask(lobby.GetProfile())).history) == 1
    assert await refusal(cluster.connect("Ben", code=latest.code)) == "bad-invite"
    await cluster.skip(8 * DAY)
    for code in (first, latest.code):
        await cluster.connect("Ben", code=code, device="new")


@simulated
async def test_an_unused_reset_expires_and_adding_again_then_gives_an_invite_that_works(cluster):
    olga = await organiser(cluster)
    await member(cluster, olga, "Ben")
    old = await reset(olga, "Ben")
    await cluster.skip(old.lasts)
    assert await refusal(cluster.connect("Ben", code=old.code)) == "bad-invite"
    await cluster.connect("Ben", code=(await add(olga, "Ben")).code)


@simulated
async def test_no_organiser_can_take_over_another_even_after_the_hosts_reset(cluster):
    olga = await organiser(cluster)
    await member(cluster, olga, "Max")
    await cluster.connect("Max", code=cluster.codes["organiser"])
    given = await cluster.nodes[0].members.reset(None, "Max")
    for request in (
        m.ResetName("Max"),
        m.ResetName("Olga"),
        m.RemoveMember("Max"),
        m.RenameMember("Max", "M"),
    ):
        assert await olga.refused(request) == "not-allowed"
    assert (
        await refusal(cluster.connect("Max", code=(await add(olga, "Max")).code, device="x")) == "bad-invite"
    )
    assert (await cluster.connect("Max", code=given.code, device="new")).welcome.role == "organiser"


@simulated
async def test_a_member_and_a_replaced_organiser_can_do_none_of_it(cluster):
    olga = await organiser(cluster)
    ben = await member(cluster, olga, "Ben")
    await cluster.nodes[0].invites.server_codes(("organiser",))
    changes = m.AddMembers(["Ben"]), m.ResetName("Ben"), m.RemoveMember("Ben"), m.RenameMember("Ben", "B")
    for request in (*changes, m.ListMembers(), m.GetClubLog()):
        assert await olga.refused(request) == await ben.refused(request) == "not-allowed"


@simulated
async def test_replacing_unused_invites_leaves_those_who_have_joined(cluster):
    olga = await organiser(cluster)
    used, unused = await add(olga, "Ana"), await add(olga, "Ben")
    await cluster.connect("Ana", code=used.code)
    assert await cluster.nodes[0].members.replace_unused_invites() == 1
    assert await refusal(cluster.connect("Ben", code=unused.code)) == "bad-invite"
    await cluster.connect("Ana", code=used.code)
    await member(cluster, olga, "Ben")


@pytest.mark.parametrize("private", [True, False])
@simulated
async def test_a_removed_member_is_out_within_two_seconds_and_can_be_given_their_name_back(cluster, private):
    olga = await organiser(cluster, private)
    code = (await add(olga, "Ben")).code
    ben = await cluster.connect("Ben", await cluster.start(private=private), code)
    await duel(ben, olga)
    await cluster.event(olga, "Ana")
    await ben.ask(race.Join(olga.state.event.join))
    await olga.ask(m.RemoveMember("Ben"))
    await asyncio.sleep(2)
    assert ben.dismissal.code == "removed"
    rows = (await olga.ask(events.GetReport(olga.state.event.event))).standings.rows
    assert {row.name: row.attendance for row in rows} == {"Ana": "in", "Ben": "withdrawn"}
    await olga.ask(Moderate("unban", "Ben"))
    assert await olga.refused(m.ResetName("Ben")) == "not-allowed"
    assert await refusal(cluster.connect("Ben", code=cluster.codes["player"])) == "name-taken"
    assert (await olga.ask(m.ListMembers())).members == []
    invite = await add(olga, "Ben")
    assert await refusal(cluster.connect("Ben", code=code)) == "bad-invite"
    back = await cluster.connect("Ben", code=invite.code, device="new")
    assert (invite.was, len((await back.ask(lobby.GetProfile())).history)) == ("removed", 1)
    await olga.organise("check-in", "Ben")


@simulated
async def test_a_list_past_the_limit_or_with_a_bad_name_adds_nobody(cluster):
    olga = await organiser(cluster)
    assert await olga.refused(m.AddMembers(["Ana", "Easy (bot)"])) == "bad-input"
    everyone = [f"Member {number}" for number in range(m.MOST_MEMBERS)]
    assert await olga.refused(m.AddMembers([*everyone, "Ana"])) == "too-many"
    assert (await olga.ask(m.ListMembers())).members == []
    assert len((await olga.ask(m.AddMembers([*everyone, "MEMBER 0"]))).invites) == m.MOST_MEMBERS + 1
    assert await olga.refused(m.AddMembers(["Ana"])) == "too-many"


@simulated
async def test_doing_it_again_and_again_fills_no_store(cluster, monkeypatch):
    monkeypatch.setattr(club_log, "LINES_KEPT", 20)
    monkeypatch.setattr(members, "MOST_FORMER_NAMES", 2)
    olga = await organiser(cluster)
    await member(cluster, olga, "Ben")
    sizes = set()
    for turn in range(12):
        await asyncio.sleep(3)
        await add(olga, f"Slip {turn}")
        await olga.ask(m.RenameMember(f"Slip {turn}", f"Typo {turn}"))
        await olga.ask(m.RemoveMember(f"Typo {turn}"))
        await olga.ask(m.RenameMember("Ben", f"Ben {turn % 2}"))
        await cluster.connect("Ben", code=(await reset(olga, "Ben")).code, device=str(turn))
        if turn > 5:
            sizes.add(await count(cluster, ""))
    assert len(sizes) == 1
    assert await count(cluster, key_of.CLUB_LOG) == 20
    assert await olga.refused(m.RenameMember("Ben", "Ben 2")) == "too-many"
    await cluster.connect("Slip 0", code=cluster.codes["player"])


@simulated
async def test_the_log_has_each_change_once_and_in_order(cluster):
    olga = await organiser(cluster)
    code = (await add(olga, "Ben")).code
    for _ in range(2):
        await (await cluster.greeted()).ask(SignIn("Ben", bytes(16), code))
        await add(olga, "Ben")
        await olga.ask(m.RenameMember("Ben", "Benno"))
    await olga.ask(Moderate("mute", "Ben"))
    await cluster.nodes[0].members.reset(None, "Benno")
    await olga.ask(m.RemoveMember("Benno"))
    assert [(it.by, it.action, it.name, it.to) for it in (await olga.ask(m.GetClubLog())).lines] == [
        ("Olga", "add", "Ben", ""),
        ("Ben", "claim", "Ben", ""),
        ("Olga", "rename", "Ben", "Benno"),
        ("Olga", "mute", "Benno", ""),
        ("", "reset", "Benno", ""),
        ("Olga", "remove", "Benno", ""),
    ]
