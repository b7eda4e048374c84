"""`thieves club` and `thieves-server reset`, with each person on a machine of their own."""

import csv
import io
import json
import subprocess

import pytest

from tests.support.races import Script
from tests.support.servers import CLIENT, clean_environment
from thieves_client.client import Client
from thieves_protocol.errors import Refusal
from thieves_protocol.messages import club as m
from thieves_protocol.messages.devices import LinkDevice
from thieves_protocol.messages.session import Code


@pytest.fixture
def run(tmp_path):
    """Runs the client on the named machine. Returns what it printed, or with `status` its error."""

    def run(machine, *words, command=CLIENT, status=0):
        env = clean_environment(THIEVES_HOME=str(tmp_path / machine))
        done = subprocess.run([*command, *map(str, words)], env=env, input=b"", capture_output=True)
        assert done.returncode == status, done.stderr
        return (done.stderr if status else done.stdout).decode("utf-8-sig")

    return run


@pytest.fixture
def sign_in(tmp_path):
    """Connects from the named machine, and returns the name that the server gives."""

    async def sign_in(machine, server, name=None, **options):
        async with Client(server, name, home=tmp_path / machine, **options) as client:
            assert client.name == client.welcome.name
            return client.name

    return sign_in


@pytest.mark.ci_only
async def test_from_a_roster_to_a_removal(start_server, run, sign_in, tmp_path):
    server = start_server("--private")
    at = "--server", server.invites["organiser"]
    (roster := tmp_path / "r.csv").write_text(
        "Name,Email,Link,Note\nCleo Díaz,cleo@example.org,x,=1+1\nBen,ben@example.org,,\n", "utf-8"
    )
    merge = run("olga", "club", "add", "--file", roster, *at, "--name", "Olga")
    cleo, ben = csv.DictReader(io.StringIO(merge))
    assert list(cleo) == ["Name", "Invite", "Link", "Email", "Link 2", "Note"]
    assert (cleo["Email"], cleo["Note"]) == ("cleo@example.org", "'=1+1")
    # A member who borrows the organiser's machine must not become an organiser by the next command.
    assert await sign_in("olga", cleo["Link"]) == "Cleo Díaz"
    assert await sign_in("ben", ben["Invite"]) == "Ben"
    assert run("olga", "club", "rename", "ben", "Benno", *at) == "Ben is now Benno.\n"
    listed = map(json.loads, run("olga", "club", "members", *at, "--json").splitlines())
    assert [(it["name"], it["claimed"], it["organiser"]) for it in listed] == [
        ("Benno", True, False),
        ("Cleo Díaz", True, False),
    ]
    given = json.loads(run("olga", "club", "reset", "Benno", *at, "--json"))
    assert await sign_in("new", given["link"]) == "Benno"
    assert "has been used" in run("ben", "join", given["invite"], "--json", status=1)
    run("olga", "club", "remove", "Cleo", "Díaz", *at)
    lines = run("olga", "club", "log", *at).splitlines()
    assert len(lines) == sum(line["event"] == "club" for line in server.events()) == 8
    assert lines[-1].endswith("Olga removed Cleo Díaz")
    assert not any(it.partition("/")[2] in server.log for it in (ben["Invite"], given["invite"]))
    assert not any(
        b"example.org" in file.read_bytes() for file in server.folder.glob("**/*") if file.is_file()
    )


async def test_every_device_goes_on_signing_in_after_renames(
    start_server, either_store, connect, sign_in, tmp_path
):
    server = start_server("--private", redis=either_store)
    olga = await connect(server.invites["organiser"], "Olga")
    everyone = ["Ben", *(f"Member {number}" for number in range(m.MOST_MEMBERS - 1))]
    invite = olga.invite((await olga.ask(m.AddMembers(everyone), m.MemberInvites)).invites[0].code)
    await olga.open_race()
    # The first use of a personal invite may be as the server, beside another invite.
    assert await sign_in("laptop", invite, invite=olga.invite(olga.state.race.join)) == "Ben"
    await olga.send(m.RenameMember("Ben", "Benno"))
    async with Client(server.place, "Benno", home=tmp_path / "laptop") as ben:
        assert await sign_in("phone", ben.invite((await ben.ask(LinkDevice(), Code)).code)) == "Benno"
    await olga.send(m.RenameMember("Benno", "Bernd"))
    assert await sign_in("phone", invite) == await sign_in("laptop", server.place) == "Bernd"
    with pytest.raises(Refusal, match="has been used"):
        await sign_in("other", invite)
    assert len((await olga.ask(m.ListMembers(), m.Members)).members) == m.MOST_MEMBERS


async def test_the_host_resets_a_name_on_a_running_open_server(server, home, sign_in):
    async with Script("race", "--server", server.place, "--name", "Ana") as lost:
        await lost.next("seated")
        done = server.command("reset", "ana", "--json")
        assert await lost.process.wait() == 1
    invite = json.loads(done.stdout)["invite"]
    assert await sign_in("new", invite) == "Ana"
    assert json.loads(done.stderr)["action"] == "reset"
    with pytest.raises(Refusal, match="signed out"):
        await sign_in(home.name, server.place, "Ana")
