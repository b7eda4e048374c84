"""The service worker, the manifest, and turning notifications on."""

import asyncio
import json

import pytest
from playwright.async_api import expect

from tests.support.push import PushService

pytestmark = [pytest.mark.ci_only, pytest.mark.asyncio(loop_scope="session")]

CONTROLLED = "navigator.serviceWorker.controller !== null"
SHOWN = """async () => (await (await navigator.serviceWorker.ready).getNotifications())
    .map(({title, body, data}) => [title, body, data])"""
# Listing notifications while one is on its way can make Chromium forget it, so the test waits in the worker.
NOTE_SHOWING = """() => {
    const show = registration.showNotification.bind(registration);
    self.shown = new Promise((done) => (registration.showNotification = (...it) => show(...it).then(done)));
}"""
# Chromium cannot reach its push service from here, so the subscription is the stand-in's.
SUBSCRIBES = """
PushManager.prototype.subscribe = async ({applicationServerKey}) => {
    const given = %s;
    window.serverKey = [...applicationServerKey];
    return {endpoint: given.endpoint, getKey: (name) => Uint8Array.from(given[name]).buffer};
};"""


async def test_news_is_pushed_to_a_closed_page_and_shown_by_its_worker(visit, player, start_server):
    async with PushService() as service:
        server = start_server("--push-service", service.origin)
        script = SUBSCRIBES % json.dumps(
            {"endpoint": service.endpoint, "p256dh": [*service.p256dh], "auth": [*service.auth]}
        )
        me = await visit("/reminders", "Ana", server=server, script=script, permissions=["notifications"])
        await me.click("Turn on notifications")
        await me.page.get_by_label("A result is in").click()
        await expect(me.page.get_by_label("A result is in")).not_to_be_checked()
        await expect(me.page.get_by_label("An evening starts soon")).to_be_checked()
        key = bytes(await me.page.evaluate("serverKey"))
        await me.go("/new/friend")
        await me.page.get_by_role("button", name="Open").click()
        invite = await me.page.get_by_role("textbox").first.input_value()
        race = me.page.url.rpartition("/")[2]
        await me.page.goto("about:blank")

        ben = await player("Ben", server, invite=invite)
        await ben.accept()
        pushed = await service.next(key)
    assert (pushed["text"], pushed["route"]) == (f"{ben.name} has joined your race.", f"/race/{race}")

    await me.go("/")
    registered = asyncio.Queue()
    me.devtools.on(
        "ServiceWorker.workerRegistrationUpdated",
        lambda it: [*map(registered.put_nowait, it["registrations"])],
    )
    await me.devtools.send("ServiceWorker.enable")
    found = await registered.get()
    message = {
        "origin": f"http://{server.place}",
        "registrationId": found["registrationId"],
        "data": json.dumps(pushed),
    }
    [worker] = me.page.context.service_workers
    await worker.evaluate(NOTE_SHOWING)
    await me.devtools.send("ServiceWorker.deliverPushMessage", message)
    await worker.evaluate("shown")
    assert await me.page.evaluate(SHOWN) == [["Thieves", pushed["text"], pushed["route"]]]


async def test_it_installs_says_when_there_is_no_network_and_keeps_no_page(visit, start_server):
    server = start_server()
    me = await visit("/", "Ana", server=server)
    await me.page.wait_for_function(f"() => {CONTROLLED}")
    manifest = await me.devtools.send("Page.getAppManifest")
    assert (manifest["errors"], json.loads(manifest["data"])["display"]) == ([], "standalone")
    problems = (await me.devtools.send("Page.getInstallabilityErrors"))["installabilityErrors"]
    assert {it["errorId"] for it in problems} <= {"in-incognito"}

    await me.page.goto("about:blank")
    server.kill()
    await me.go("/")
    await me.sees("No connection")
    await asyncio.to_thread(server.start)
    await me.sees("Hello, Ana")
    assert await me.page.evaluate("caches.keys()") == []
    me.errors[:] = [it for it in me.errors if "ERR_CONNECTION_REFUSED" not in it]


async def test_an_iphones_home_screen_is_signed_in_though_its_storage_is_its_own(visit):
    safari = await visit("/reminders", "Ana", script="navigator.standalone = false;")
    await safari.click("Add to my home screen")
    await safari.sees("Tap Share")
    assert "start_url" not in (await safari.devtools.send("Page.getAppManifest"))["data"]
    installed = await visit(script="navigator.standalone = true;")
    for _ in range(2):
        await installed.page.goto(safari.page.url)
        await installed.sees(f"Hello, {safari.name}")
