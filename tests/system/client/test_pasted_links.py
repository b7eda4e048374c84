"""Links from a browser's address bar, given to the terminal's commands."""

import asyncio
import subprocess

from tests.support.events import hold
from tests.support.servers import CLIENT, clean_environment
from thieves_protocol.messages.race import Done, Options, Ready


async def thieves(home, *words):
    environment = clean_environment(THIEVES_HOME=str(home))
    done = await asyncio.to_thread(
        subprocess.run, [*CLIENT, *words], env=environment, capture_output=True, text=True, input=""
    )
    assert done.returncode == 0, done
    return done.stdout


async def test_replay_takes_a_races_link_in_any_state(server, connect, home):
    ana = await connect(server, "Ana")
    await ana.open_race(Options(players=1, countdown=0))
    await ana.send(Ready())
    await ana.until(lambda state: state.board)
    await ana.send(Done())
    race = (await ana.until(lambda state: state.result)).race
    for rest in (f"/replay/{race}.", f"/%23/race/{race}&fbclid=1"):
        assert '"Ana"' in await thieves(home, "replay", f"http://{server.place}{rest}", "--json")


async def test_an_events_address_stands_for_its_id_and_any_pages_for_the_server(server, connect, home):
    organiser = await connect(server, "Olga")
    event = await hold(organiser, public=True)
    link = f"http://{server.place}/#/event/{event.event}."
    assert event.event in await thieves(home, "watch", link, "--json")
    assert "join" in await thieves(home, "event", "invites", link, "--name", "Olga")
    listed = await thieves(home, "event", "list", "--server", f"http://{server.place}/#/", "--name", "Olga")
    assert event.event in listed
