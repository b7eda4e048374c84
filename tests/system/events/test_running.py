"""Events over real sockets."""

import asyncio
from typing import get_args

import pytest

from tests.support.events import all_done, dealt, do, entered, hold, report, seated_in, standings_after
from tests.support.races import accept, refusal, result_of, score
from tests.support.servers import Server, redis_in_ci_only, wait_for
from thieves_protocol.errors import Refusal
from thieves_protocol.messages import events as m
from thieves_protocol.messages.lobby import GetReplay
from thieves_protocol.messages.race import Board, Done, Forfeit, Result, Resume, Watch
from thieves_protocol.messages.session import Notice
from thieves_protocol.times import MINUTE


async def crash(server, clients):
    await asyncio.to_thread(server.kill)
    for client in clients:
        await client.until(lambda state: state.link == "down")
    await asyncio.to_thread(server.start)
    for client in clients:
        await client.until(lambda state: state.link == "ok")


@redis_in_ci_only
async def test_nine_players_survive_kills_in_a_round_and_between_rounds(start_server, either_store, connect):
    server = start_server(redis=either_store)
    organiser = await connect(server, "Org")
    await hold(organiser, "swiss", rounds=2)
    players = await entered(connect, server, organiser, "ABCDEFGHI")
    await do(organiser, "start")
    seated = await seated_in(1, organiser, players)
    for player in seated[:4]:
        await score(player)
    await seated[0].send(Done())
    boards = [player.state.board.columns for player in seated]

    await crash(server, [organiser, *players])
    assert [player.state.board.columns for player in seated] == boards
    assert not (await report(organiser)).standings.rounds
    await all_done(seated)
    first = await standings_after(organiser, 1)
    assert {row.name for row in first.rows if row.points} == set("ABCDI")

    await crash(server, [organiser, *players])
    assert (await report(organiser)).standings == first
    await do(organiser, "start")
    await all_done(await seated_in(2, organiser, players))
    final = await standings_after(players[0], 2)
    assert final.final
    assert sum(row.points for row in final.rows) == 10


@pytest.mark.ci_only
async def test_two_consoles_on_two_nodes_start_one_round_and_the_rest_follow(start_server, redis, connect):
    one, other = start_server(redis=redis), start_server(redis=redis)
    organiser = await connect(one, "Org")
    view = await hold(organiser, "knockout", break_time=0, best_of=3)
    second = await accept(connect, other, "Deputy", organiser.invite(view.organise))
    players = await entered(connect, one, organiser, "A") + await entered(connect, other, organiser, "BC")
    await asyncio.gather(*(do(console, "start", round=1) for console in (organiser, second) * 2))
    assert len((await report(second)).rounds) == 1
    for round, winner, loser in ((1, players[2], players[1]), (2, players[2], players[0])):
        for game in (1, 2):
            for player in (winner, loser):
                await player.until(lambda it, game=game: it.race and it.race.game_number == game)
                await dealt(player, round)
            # By the time that the answer to Done has been read, the next game may have come too.
            race = winner.state.race.race
            await loser.send(Forfeit())
            await winner.send(Done())
            await result_of(winner, race)
    final = await standings_after(second, 2)
    assert [(row.place, row.name) for row in final.rows] == [(1, "C"), (2, "A"), (3, "B")]
    assert len({deal.seed for round in (await report(second)).rounds for deal in round.deals}) == 4


async def test_pause_void_no_show_and_announce_reach_the_players_and_the_log(server, connect):
    organiser = await connect(server, "Org")
    view = await hold(organiser, rounds=1, deal="3")
    ana, bob = await entered(connect, server, organiser, ["Ana", "Bob"])
    await organiser.ask(m.AddEntrants(view.event, ["Cy"], check_in=True), m.Passes)
    await do(organiser, "start")
    await seated_in(1, organiser, [ana, bob])
    await score(ana)
    assert "has moved" in (await refusal(do(organiser, "no-show", "Ana"))).reason

    await do(organiser, "pause")
    await bob.until(lambda state: state.race.phase == "paused")
    assert (await refusal(bob.play("draw"))).code == "paused"
    await do(organiser, "announce", text="Fire\x1b[2J alarm")
    assert (await bob.until(lambda state: state.latest(Notice))).text == "Org: Fire[2J alarm"
    voided = ana.state.race.race
    await do(organiser, "void", race=voided, text="alarm")
    await ana.until(lambda state: state.race.phase == "cancelled")
    await do(organiser, "resume")

    log = (await bob.ask(m.GetEventLog(view.event), m.EventLog)).lines
    assert [line.text.split()[0] for line in log] == [
        "entered",
        "started",
        "paused",
        "announced:",
        "voided",
        "resumed",
    ]
    assert log[4].home == {"Ana": 1, "Bob": 0, "Cy": 0}


async def test_a_voided_deal_is_replaced_and_a_no_show_holds_nobody_up(server, connect):
    organiser = await connect(server, "Org")
    view = await hold(organiser, rounds=1, break_time=0)
    ana, bob = await entered(connect, server, organiser, ["Ana", "Bob"])
    await organiser.ask(m.AddEntrants(view.event, ["Cy"], check_in=True), m.Passes)
    await do(organiser, "start")
    await seated_in(1, organiser, [ana, bob])
    voided = ana.state.race.race
    await do(organiser, "void", race=voided, text="alarm")
    for player in (ana, bob):
        await player.until(lambda state: state.race.race != voided and state.board)
    await score(bob)
    await all_done([ana, bob])
    await do(organiser, "no-show", "Cy")
    final = await standings_after(ana, 1)
    assert [(row.name, row.points) for row in final.rows] == [("Bob", 2), ("Ana", 1), ("Cy", 0)]


async def test_an_entrant_whose_link_is_down_is_paired_and_marked_absent(server, connect):
    organiser = await connect(server, "Org")
    await hold(organiser, "swiss", rounds=1, limit=MINUTE)
    ana, bob = await entered(connect, server, organiser, ["Ana", "Bob"])
    await bob.close()
    await asyncio.to_thread(wait_for, lambda: server.metric("connections") == 2)
    await do(organiser, "start")
    await dealt(ana, 1)
    await server.put_forward(MINUTE)
    await standings_after(ana, 1)
    assert [mark.outcome for mark in (await report(ana)).rounds[0].marks.values()] == ["win", "absent"]


async def test_a_seat_moves_to_another_laptop_with_its_board(server, connect, tmp_path):
    organiser = await connect(server, "Org")
    view = await hold(organiser, rounds=2)
    ana, bob = await entered(connect, server, organiser, ["Ana", "Bob"])
    await do(organiser, "start")
    await seated_in(1, organiser, [ana, bob])
    await score(ana)
    (moving,) = (await organiser.ask(m.MoveSeat(view.event, "ana"), m.Passes)).passes
    laptop = await connect(server, None, invite=organiser.invite(moving.code), home=tmp_path / "laptop")
    await laptop.accept()
    assert (await dealt(laptop, 1)).columns == ana.state.board.columns
    with pytest.raises(Refusal, match="moved to another"):
        await ana.until(lambda _: False)
    thief = await connect(server, "Eve", invite=organiser.invite(moving.code))
    assert (await refusal(thief.accept())).code == "replaced"
    await all_done([laptop, bob])
    assert (await standings_after(bob, 1)).rows[0].name == "Ana"
    await do(organiser, "start")
    await dealt(laptop, 2)


async def test_my_newest_terminal_is_the_one_taken_to_the_round(server, connect):
    organiser = await connect(server, "Org")
    await hold(organiser)
    old, _, new = await entered(connect, server, organiser, ["Ana", "Bob", "Ana"])
    with pytest.raises(Refusal, match="moved to another"):
        await old.until(lambda _: False)
    await do(organiser, "start")
    await dealt(new, 1)
    resumed = await connect(server, "Ana")
    await resumed.send(Resume(new.state.race.race))
    assert resumed.state.event.playing
    assert resumed.state.board.columns == new.state.board.columns


async def test_the_organiser_is_told_when_the_break_ends_with_one_player_left(server, connect):
    organiser = await connect(server, "Org")
    view = await hold(organiser, rounds=2, break_time=0)
    ana, bob = await entered(connect, server, organiser, ["Ana", "Bob"])
    await do(organiser, "start")
    await seated_in(1, organiser, [ana, bob])
    await bob.send(m.Withdraw(view.event))
    await ana.send(Done())
    assert "only Ana is left" in await organiser.until(lambda state: state.event.note)
    await bob.send(m.Withdraw(view.event, withdrawn=False))
    await dealt(bob, 2)


async def test_an_organiser_who_plays_sees_no_hidden_card(server, connect):
    organiser = await connect(server, "Org")
    view = await hold(organiser, "swiss", rounds=1)
    console = await accept(connect, server, "Org", organiser.invite(view.organise))
    players = await entered(connect, server, organiser, ["Org", "Ana", "Bob", "Cy"])
    await do(console, "start")
    me, ana, bob, cy = await seated_in(1, console, players)
    race = me.state.race.race
    for _ in range(5):
        await ana.play("draw")
    await all_done([ana, cy, bob])
    assert (await result_of(ana)).secret

    await console.send(Watch(view.watch))
    await console.send(m.FollowEvent(view.event, boards=True))
    await refusal(console.send(Watch(race=race)))
    await refusal(console.send(GetReplay(race)))
    assert not (await report(console)).rounds[0].deals[0].seed
    accomplice = await accept(connect, server, "Viv", organiser.invite(view.watch))
    await accomplice.until(lambda state: len(state.boards) == 4)
    assert not any(board.waste for board in accomplice.state.boards.values())
    heard = organiser.heard + console.heard + me.heard
    assert not [it for it in heard if isinstance(it, Result) or (isinstance(it, Board) and it.player)]

    await me.send(Done())
    await standings_after(console, 1)
    assert (await report(console)).rounds[0].deals[0].seed == (await result_of(me)).seed != b""


async def test_a_private_server_shows_an_event_only_to_those_invited(start_server, connect):
    server = start_server("--private")
    invite = server.invites["player"]
    organiser, neighbour = [await connect(server, name, invite=invite) for name in ("Org", "Other")]
    view, other = await hold(organiser), await hold(neighbour)
    (ana,) = await entered(connect, server, organiser, ["Ana"])
    (guest,) = await entered(connect, server, neighbour, ["Guest"])
    assert (await refusal(connect(server, "Stranger"))).code == "private"

    actions = [m.Organise(view.event, action, "Ana", text="so") for action in get_args(m.OrganiseAction)]
    actions += [
        m.AddEntrants(view.event, ["X"]),
        m.AddBots(view.event, "easy"),
        m.MoveSeat(view.event, "Ana"),
    ]
    for request in actions:
        for client in (ana, neighbour):
            assert (await refusal(client.send(request))).code == "not-allowed"
    readings = [kind(view.event) for kind in (m.GetReport, m.GetEventLog, m.FollowEvent, m.Withdraw)]
    for request in actions + readings:
        assert "has no event" in (await refusal(guest.send(request))).reason
    assert [it.event for it in (await guest.ask(m.ListEvents(), m.Events)).events] == [other.event]
    await refusal(hold(guest))
    assert not any(word in repr(guest.heard) for word in ("Ana", "'Org'"))

    seen = await neighbour.ask(m.GetReport(view.event), m.Report)
    assert (seen.view.join, seen.view.organise, ana.state.event.join, ana.state.event.organise) == (b"",) * 4
    assert not (await report(organiser)).view.log


@pytest.mark.ci_only
async def test_bots_fill_an_event_on_winnable_deals(start_server, connect):
    server = start_server(env={"THIEVES_BOT_PACE": "0.01"})
    organiser = await connect(server, "Org")
    view = await hold(organiser, rounds=1, bots=("easy",), winnable=True, game="forty-and-eight", limit=1000)
    (ana,) = await entered(connect, server, organiser, ["Ana"])
    await organiser.send(m.AddBots(view.event, "easy", fill=3))
    await do(organiser, "start")
    final = await standings_after(ana, 1)
    assert {row.name for row in final.rows if row.bot} == {"Easy 1 (bot)", "Easy 2 (bot)"}
    assert ana.state.race.grade


@pytest.mark.ci_only
async def test_an_event_goes_on_from_a_backup_in_the_other_store(start_server, redis, connect, tmp_path):
    old = start_server()
    organiser = await connect(old, "Org")
    view = await hold(organiser, rounds=2, break_time=0)
    players = await entered(connect, old, organiser, ["Ana", "Bob"])
    await do(organiser, "start")
    await score((await seated_in(1, organiser, players))[1])
    await all_done(players)
    await seated_in(2, organiser, players)
    before = await report(organiser)
    old.command("backup", tmp_path / "backup")
    old.kill()

    new = Server(tmp_path / "new", redis=redis)
    assert "1 event" in new.command("restore", tmp_path / "backup").stdout
    new = start_server(redis=redis, folder="new")
    players = [await accept(connect, new, name, organiser.invite(view.join)) for name in ("Ana", "Bob")]
    assert (await report(players[0])).standings == before.standings
    for player in players:
        await dealt(player, 2)
    await all_done(players)
    assert [(row.name, row.points) for row in (await standings_after(players[0], 2)).rows] == [
        ("Bob", 1.5),
        ("Ana", 0.5),
    ]
