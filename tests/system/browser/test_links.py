"""Links, good and bad; names and devices; and what keeps the page safe."""

import asyncio

import pytest
from playwright.async_api import expect

from tests.support.events import hold
from tests.system.browser.tour import invited
from thieves_protocol.invites import Invite
from thieves_protocol.messages.devices import LinkDevice
from thieves_protocol.messages.events import AddEntrants
from thieves_protocol.messages.race import Cancel, Options, Say
from thieves_protocol.messages.session import Code

pytestmark = pytest.mark.asyncio(loop_scope="session")

MARKUP = "<img src=x onerror=alert(1)>"


async def test_a_link_shows_what_it_opens_and_takes_no_seat_and_its_code_reaches_no_log(visit, player, club):
    ana = await player("Ana")
    await ana.open_race()
    invite = ana.invite(ana.state.race.join)
    me, fetched = await visit("/leaderboard", name="Known"), []
    me.page.on("request", lambda request: fetched.append(request.url.partition("#")[0]))
    # As an app might pass it on: escaped, in capitals, and with the sentence's full stop.
    await me.go(invite.upper().replace("/", "%2F") + ".")
    await me.page.reload()
    await me.sees(f"Forty Thieves race with {ana.name}")
    assert len(ana.state.progress.players) == 1
    await me.click("Take my seat")
    await ana.until(lambda state: len(state.progress.players) == 2)
    assert all(url.startswith(f"http://{club.place}/") for url in fetched) and fetched
    assert invite.partition("/")[2] not in "".join([*fetched, club.log]).lower()


async def test_each_bad_link_gets_a_sentence_and_a_way_forward(visit, player):
    ana = await player("Ana")
    await ana.open_race(Options(players=2))
    invite = ana.invite(ana.state.race.join)
    me = await visit(invite)
    await me.page.get_by_label("Name").fill(ana.name.upper())
    await me.page.keyboard.press("Enter")
    await me.sees("is taken here. Choose another")
    await invited(player, "Bo", invite)
    await me.give_name("Late")
    await me.sees("all 2 seats are taken")
    await ana.send(Cancel())
    for fragment, words in (
        (invite[:-4], "cut short"),
        (invite[:9] + "%2", "cut short"),
        (Invite(ana.welcome.address, b"12345678"), "wrong, used or expired"),
        ("/replay/nonsense", "not a race's ID"),
        ("/profile/Nobody%20Here", "Nobody on this server is called"),
        ("/nowhere", "no page at that address"),
    ):
        await me.go(fragment)
        await me.sees(words)
        await me.click("Go to the home page")
        await me.sees("Race a friend")


async def test_a_browser_that_is_too_old_and_a_server_that_is_down_are_told_plainly(visit, link):
    old = await visit(script="delete window.HTMLDialogElement;")
    await old.sees("This browser is too old")
    me = await visit(server=link)
    await me.sees("Race at solitaire")
    link.stall()
    await me.give_name("Patient")
    await me.sees("this page keeps trying")
    link.flow()
    await me.sees("Race a friend")


async def test_names_and_chat_are_only_text_and_no_other_script_runs(visit, player):
    mallory = await player(MARKUP)
    await mallory.open_race()
    me = await visit(mallory.invite(mallory.state.race.join))
    await me.give_name("Friend")
    await mallory.send(Say(f"<b>hi</b> {MARKUP}"))
    await expect(me.page.get_by_role("log")).to_have_text(f"{MARKUP} <b>hi</b> {MARKUP}")
    await expect(me.page.locator("main img")).to_have_count(0)
    await me.page.evaluate(
        "document.body.append(Object.assign(document.createElement('script'), {text: 'ran = 1'}))"
    )
    assert await me.page.evaluate("window.ran") is None
    assert "Content Security Policy" in me.errors.pop()


async def serve_an_empty_page(reader, writer):
    await reader.read(4096)
    writer.write(b"HTTP/1.0 200 OK\r\nContent-Type: text/html\r\n\r\n<p>")
    writer.close()


async def test_another_sites_page_cannot_open_the_socket(visit, club):
    dial = """url => new Promise(done => Object.assign(new WebSocket(url), {
        onopen: () => done("open"), onerror: () => done("refused") }))"""
    me = await visit()
    assert await me.page.evaluate(dial, f"ws://{club.place}/") == "open"
    other_site = await asyncio.start_server(serve_an_empty_page, "127.0.0.1", 0)
    await me.page.goto(f"http://127.0.0.1:{other_site.sockets[0].getsockname()[1]}/")
    assert await me.page.evaluate(dial, f"ws://{club.place}/") == "refused"
    other_site.close()
    assert "403" in me.errors.pop()


async def test_a_private_server_shows_nothing_without_an_invite_and_says_whom_to_ask(
    visit, player, start_server
):
    server = start_server("--private")
    me = await visit("/leaderboard", server=server)
    await me.sees("You need an invite")
    invite = server.invites["player"]
    member = await player("Ana", server, invite=invite)
    await member.open_race()
    await me.go(member.invite(member.state.race.join))
    await me.give_name("Friend")
    await me.sees(f"ask {member.name} for an invite")
    await me.go(invite)
    await me.give_name("Member")
    await me.sees("Race a friend")


async def test_a_name_goes_to_other_devices_and_each_is_signed_out_by_itself(visit, player):
    terminal = await player("Traveller")
    link = terminal.invite((await terminal.ask(LinkDevice(), Code)).code)
    phone = await visit(link)
    await phone.sees(f"Hello, {terminal.name}")
    await phone.click("My devices")
    await phone.click("Make a sign-in link to keep")
    kept = (await phone.page.get_by_label("Sign-in link", exact=True).input_value()).partition("#")[2]
    await phone.click("Close")

    laptop = await visit(link, name="Other")
    await laptop.sees("wrong, used or expired")
    await laptop.go(kept)
    await laptop.click(f"Sign in as {terminal.name}")
    await laptop.sees(f"Hello, {terminal.name}")
    await laptop.click("My devices")
    await expect(laptop.button("Sign out")).to_have_count(3)

    for row, verb in (("Sign-in link", "Revoke"), ("This device", "Sign out")):
        await phone.page.get_by_role("listitem").filter(has_text=row).get_by_role("button").click()
        await phone.page.get_by_role("dialog").get_by_role("button", name=verb).click()
    await phone.sees("This device is signed out")
    await phone.go(kept)
    await phone.sees("This link no longer works")
    await expect(laptop.button("Sign out")).to_have_count(2)


async def test_a_private_server_can_admit_a_friend_to_one_race(visit, player, start_server):
    server = start_server("--private", "--guests")
    member = await player("Ana", server, invite=server.invites["player"])
    await member.open_race()
    me = await visit(member.invite(member.state.race.join), server=server)
    await me.give_name("Guest")
    await me.sees("Waiting room")
    await me.page.reload()
    await me.click("Thieves")
    await me.sees("You are a guest here")
    await me.click("Resume")
    await me.click("Ready")
    await member.until(lambda state: any(it.status == "ready" for it in state.progress.players))


async def test_a_name_much_like_a_listed_one_is_asked_whether_it_is_that_one(visit, player):
    organiser = await player("Olga")
    event = await hold(organiser)
    await organiser.send(AddEntrants(event.event, ["Zoë Díaz"]))
    me = await visit(organiser.invite(event.join))
    await me.give_name("Zoe Diaz")
    await me.sees("Zoë Díaz is on this event's list")
    await me.click("Yes, that is me")
    await expect(me.page.get_by_role("cell")).to_have_text(["Zoë Díaz checked in"])
