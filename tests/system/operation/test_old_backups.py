"""Every version opens the backup that the first one made. If this fails, mend the code, not the file."""

import asyncio

from tests.support.races import finish, refusal
from tests.support.servers import Server
from thieves_client.files.keyring import Keyring
from thieves_protocol.messages.events import FollowEvent, GetReport, ListEvents, Standings
from thieves_protocol.messages.lobby import GetLeaderboard, GetProfile, GetReplay, ListRaces
from thieves_protocol.messages.race import Resume, Say
from thieves_server.domain.race.replays import walk


def points(standings):
    return {row.name: row.points for row in standings.rows}


async def test_format_1_opens_with_its_ratings_replays_live_race_and_events(
    either_store, connect, tmp_path, monkeypatch, request
):
    monkeypatch.setattr(Keyring, "secret", lambda self, server, name: name.encode().ljust(32, b"."))
    server = Server(tmp_path, redis=either_store)
    restored = server.command("restore", request.config.rootpath / "tests/fixtures/format-1.backup")
    assert restored.stdout == "Restored 5 players, 6 races, 2 events.\n"
    with server:
        ana, bob, cy, zoe, dee = [await connect(server, name) for name in ("Ana", "Bob", "Cy", "Zoë", "Dee")]

        ratings = (await ana.send(GetLeaderboard())).ratings
        assert [(row.name, row.rating, row.races) for row in ratings] == [("Ana", 1686, 2), ("Bob", 1314, 2)]
        profile = await ana.send(GetProfile())
        assert (len(profile.history), profile.rivals[0].won) == (2, 2)
        # The older of the two is packed.
        for past in profile.history:
            records = (await ana.send(GetReplay(past.race))).records
            assert [(r.player, walk(r)[1][-1].home) for r in records] == [("Ana", 1), ("Bob", 0)]

        (live,) = (await ana.send(ListRaces(mine=True))).races
        for client in (ana, bob):
            await client.send(Resume(live.race))
        assert [line.text for line in ana.state.chat] == ["tea first"]
        assert (await ana.play("draw")).stock == 64 - 6
        assert (await bob.play("undo")).redo == 1
        await finish(ana, bob)
        assert ana.state.verified

        events = {listing.name: listing.event for listing in (await cy.send(ListEvents())).events}
        swiss = (await cy.send(GetReport(events["Spring Swiss"]))).standings
        assert (swiss.final, points(swiss)) == (True, {"Zoë": 1, "Cy": 0})
        for client in (cy, zoe, dee):
            await client.send(FollowEvent(events["Club night"], seat=True))
        await asyncio.gather(*(client.until(lambda state: state.board) for client in (cy, zoe, dee)))
        assert points(cy.state.latest(Standings)) == {"Dee": 2, "Cy": 0.5, "Zoë": 0.5}
        assert (await refusal(dee.send(Say("hello")))).code == "muted"
        await finish(cy, zoe, dee)
        await cy.until(lambda state: state.latest(Standings).final)
        assert points(cy.state.latest(Standings)) == {"Dee": 4, "Cy": 1, "Zoë": 1}
