"""A member's personal link in the page."""

import pytest

from thieves_protocol.messages import club as m

pytestmark = pytest.mark.asyncio(loop_scope="session")


async def test_a_personal_link_serves_one_browser_through_a_rename_and_a_reset(visit, player, start_server):
    server = start_server("--private")
    olga = await player("Olga", server, invite=server.invites["organiser"])
    invite = olga.invite((await olga.ask(m.AddMembers(["Ben Ott"]), m.MemberInvites)).invites[0].code)
    ben = await visit(invite, server=server)
    # Merely opening it, as a mail scanner does, uses nothing up.
    await ben.button("Sign in as Ben Ott").wait_for()
    await ben.page.reload()
    await ben.click("Sign in as Ben Ott")
    await ben.sees("Hello, Ben Ott")
    other = await visit(invite, server=server)
    await other.click("Sign in as Ben Ott")
    await other.sees("it has been used")
    await olga.send(m.RenameMember("Ben Ott", "Benno"))
    for _ in range(2):
        await ben.page.goto("about:blank")
        await ben.go(invite)
        await ben.page.wait_for_url("**/#/")
        await ben.sees("Benno")
    given = (await olga.ask(m.ResetName("Benno"), m.MemberInvites)).invites[0]
    await ben.sees("This device is signed out")
    await other.go(olga.invite(given.code))
    await other.click("Sign in as Benno")
    await other.page.wait_for_url("**/#/")
    await other.sees("Benno")
