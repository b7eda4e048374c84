"""The one list of an organiser's actions."""

import asyncio

import pytest

from tests.support.cluster import simulated
from tests.support.new_action import add_an_action
from tests.unit.client.fake_shell import FakeShell
from tests.unit.server.service.events.club import at, call, organiser, play_round
from thieves_client.screens.events.screen import EventScreen
from thieves_protocol.errors import Refusal
from thieves_protocol.messages.actions import Act, Actions
from thieves_protocol.messages.events import AddEntrants, GetReport
from thieves_protocol.messages.tables import ShowTable


async def allowed(peer):
    await asyncio.sleep(4)
    return {it.name: it for it in peer.state.latest(Actions).actions}


def act(peer, action, entrant="", **values):
    return Act(peer.state.event.event, action, entrant, values)


@simulated
async def test_the_list_follows_the_event_and_goes_to_organisers_only(cluster):
    olga = await organiser(cluster)
    view = await call(olga, format="swiss", rounds=2)
    peers = await at(cluster, view, "Ana", "Bob")
    await olga.ask(AddEntrants(view.event, ["Cy"]))
    actions = await allowed(olga)
    assert actions["start"].confirm == "Not checked in: Cy. Start without them?"
    assert (actions["check-in"].entrants, actions["no-show"].entrants) == ([2], [0, 1])
    assert not {"correct", "void", "resume", "extend", "skip", "meet"} & set(actions)
    for _ in range(2):
        await olga.ask(act(olga, "start", **actions["start"].sends))
    assert [name for name, it in (await allowed(olga)).items() if it.leads] == ["pause"]
    await play_round(peers)
    actions = await allowed(olga)
    assert (actions["start"].label, actions["correct"].fields[0].value) == ("Start round 2", "1")
    keys = [it.key for it in actions.values() if it.key]
    assert len(keys) == len(set(keys))
    assert peers[0].all(Actions) == []


@simulated
async def test_an_action_needs_the_rights_of_the_request_that_it_stands_for(cluster):
    hal = await cluster.connect("Hal")
    (ana,) = await at(cluster, await call(hal), "Ana")
    assert "ban" not in await allowed(hal)
    assert await hal.refused(act(hal, "ban", "Ana", do="ban")) == "not-allowed"
    assert await ana.refused(act(ana, "finish")) == "not-allowed"


@pytest.mark.parametrize(
    ("action", "values"),
    [
        ("fly", {}),
        ("start", {"round": "-1"}),
        ("extend", {"by": "soon"}),
        ("announce", {}),
        ("mute", {"do": "shout"}),
        ("edit", {"rated": "perhaps"}),
        ("edit", {"start": "19:30"}),
    ],
)
@simulated
async def test_what_cannot_be_read_is_refused(cluster, action, values):
    olga = await organiser(cluster)
    await call(olga)
    assert await olga.refused(act(olga, action, **values)) == "bad-input"


@simulated
async def test_settings_and_tables_are_read_as_typed(cluster):
    olga = await organiser(cluster)
    view = await call(olga, format="swiss", rounds=2)
    await at(cluster, view, "Ana", "Bob", "Cy")
    await olga.ask(act(olga, "edit", limit="5 min", take_back="yes"))
    now = {it.name: it.value for it in (await allowed(olga))["edit"].fields}
    assert (now["limit"], now["take_back"], now["rounds"]) == ("5m", "yes", "2")
    await olga.ask(act(olga, "pair", tables="Bob\n\nCy\nAna"))
    assert sorted(map(sorted, (await olga.ask(GetReport(view.event))).rounds[0].tables)) == [[0, 2], [1]]


async def console_of(olga):
    await olga.ask(ShowTable("Standings"))
    await allowed(olga)
    shell = FakeShell()
    shell.state, shell.date, shell.dismiss = olga.state, lambda: 0, shell.screens.remove
    shell.push(EventScreen(shell))
    return shell


@simulated
async def test_a_refusal_brings_the_consoles_question_back_with_what_was_typed(cluster):
    olga = await organiser(cluster)
    await call(olga)
    shell, waiting = await console_of(olga), []
    shell.ask = lambda request, kind, then, failed: waiting.append(failed)
    shell.press("b", *"eazy", "enter")
    assert "eazy" not in shell.text()
    waiting[0](Refusal("bad-input", "no such level"))
    assert "› eazy" in shell.text()
    assert "no such level" in shell.text()


@simulated
async def test_an_action_that_is_added_to_the_list_works_in_the_terminal(cluster):
    with add_an_action():
        olga = await organiser(cluster)
        await at(cluster, await call(olga), "Ana")
        shell = await console_of(olga)
        shell.press("?")
        assert "Praise Ana" in shell.text()
        shell.press("enter", *"style", "enter")
        await olga.ask(shell.requests[-1])
    await asyncio.sleep(4)
    assert "Well done, Ana, for style" in olga.state.event.log[-1].text
