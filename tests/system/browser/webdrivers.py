"""Someone at the page in Safari's engine or in Firefox, through WebDriver."""

import contextlib
import os
import signal
import socket
import subprocess

from selenium import webdriver
from selenium.common.exceptions import StaleElementReferenceException
from selenium.webdriver.common.actions.action_builder import ActionBuilder
from selenium.webdriver.common.actions.pointer_input import PointerInput
from selenium.webdriver.common.by import By
from selenium.webdriver.common.proxy import Proxy, ProxyType
from selenium.webdriver.common.utils import is_connectable
from selenium.webdriver.remote.client_config import ClientConfig
from selenium.webdriver.support.wait import WebDriverWait

from tests.support.programs import debian_program, program
from tests.support.servers import free_port, wait_for

# About the narrowest window that both browsers allow.
_WINDOW = (500, 900)
_PATIENCE = 60
_NOTE_ERRORS = """if (!window.errors) {
    window.errors = [];
    addEventListener("error", event => errors.push(event.message));
    addEventListener("unhandledrejection", event => errors.push(String(event.reason)));
    addEventListener("securitypolicyviolation", event => errors.push(event.violatedDirective));
}"""
_PILES = """return Object.fromEntries([...document.querySelectorAll(".pile")].reverse()
    .map(pile => [pile.dataset.pile, pile.getAttribute("aria-label")]))"""
_CENTRE = """const box = document.querySelector(`[data-pile="${arguments[0]}"]`).getBoundingClientRect();
    return [box.x + box.width / 2, box.y + box.height / 2].map(Math.round)"""


@contextlib.contextmanager
def webkit(folder):
    driver = debian_program("WebKitWebDriver", "webkit2gtk-driver")
    # With no program named, the driver starts its own MiniBrowser.
    options = webdriver.WebKitGTKOptions()
    with _screen() as display:
        variables = {"DISPLAY": display, "WEBKIT_DISABLE_COMPOSITING_MODE": "1", "NO_AT_BRIDGE": "1"}
        with _session([driver], options, folder, variables) as session:
            yield session


@contextlib.contextmanager
def firefox(folder):
    options = webdriver.FirefoxOptions()
    options.binary_location = debian_program("firefox-esr", "firefox-esr")
    options.add_argument("-headless")
    # Firefox's own services would go round a proxy that fails.
    options.set_preference("network.proxy.allow_bypass", False)
    options.set_preference("network.proxy.failover_direct", False)
    options.set_preference("network.dns.disabled", True)
    driver = [program("geckodriver", "geckodriver"), f"--websocket-port={free_port()}"]
    with _session([*driver, f"--profile-root={folder}"], options, folder, {}) as session:
        yield session


@contextlib.contextmanager
def _screen():
    """An X server, which picks a free display and names it when it is ready."""
    command = [debian_program("Xvfb", "xvfb"), "-displayfd", "1", "-nolisten", "tcp", "-noreset"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as screen:
        try:
            yield f":{int(screen.stdout.readline())}"
        finally:
            screen.terminate()


@contextlib.contextmanager
def _session(command, options, folder, variables):
    port = free_port()
    url, variables = f"http://127.0.0.1:{port}", {"PATH": os.environ["PATH"], "HOME": str(folder)} | variables
    with contextlib.ExitStack() as stack:
        # All but loopback goes to a proxy that refuses, since its port is held and not listened on.
        dead_end = stack.enter_context(socket.socket())
        dead_end.bind(("127.0.0.1", 0))
        proxy = f"127.0.0.1:{dead_end.getsockname()[1]}"
        options.proxy = Proxy({"httpProxy": proxy, "sslProxy": proxy, "noProxy": ["127.0.0.1"]})

        driver = subprocess.Popen([*command, f"--port={port}"], env=variables, start_new_session=True)
        stack.enter_context(driver)
        stack.callback(os.killpg, driver.pid, signal.SIGKILL)
        wait_for(lambda: is_connectable(port, "127.0.0.1"))
        direct = ClientConfig(url, proxy=Proxy({"proxyType": ProxyType.DIRECT}))
        session = stack.enter_context(webdriver.Remote(url, options=options, client_config=direct))
        session.set_window_size(*_WINDOW)
        yield session


class DrivenVisitor:
    """Any error in a page that has loaded fails the test, when the page is left or at `has_met_no_error`."""

    def __init__(self, session, place):
        self.session, self.place = session, place
        self._wait = WebDriverWait(session, _PATIENCE, 0.05, [StaleElementReferenceException])

    def go(self, fragment):
        self.session.get(f"http://{self.place}/#{fragment}")
        self.session.execute_script(_NOTE_ERRORS)

    def reload(self):
        self.has_met_no_error()
        self.session.refresh()
        self.session.execute_script(_NOTE_ERRORS)

    def has_met_no_error(self):
        assert self.session.execute_script("return window.errors") == []

    def sees(self, words):
        self._until(lambda: words in self._text(), words)

    def click(self, name):
        def pressed():
            for button in self.session.find_elements(By.XPATH, f'//button[normalize-space()="{name}"]'):
                if button.is_displayed() and button.is_enabled():
                    button.click()
                    return True
            return False

        self._until(pressed, f"the button {name}")

    def piles(self):
        """Each pile's accessible name. The first of the piles at home stands for them all."""
        return {int(pile): name for pile, name in self.session.execute_script(_PILES).items()}

    def has(self, pile, words):
        self._until(lambda: f": {words}" in self.piles().get(pile, ""), f"{words} on pile {pile}")

    def stroke(self, first, *others):
        """One pile is a tap, and more are a drag. WebKitGTK hands the page a mouse's events for a touch."""
        actions = ActionBuilder(self.session, mouse=PointerInput("touch", "finger"), duration=0)
        finger = actions.pointer_action
        finger.move_to_location(*self.session.execute_script(_CENTRE, first)).pointer_down()
        for pile in others:
            finger.move_to_location(*self.session.execute_script(_CENTRE, pile))
        finger.pointer_up()
        actions.perform()

    def _text(self):
        return self.session.execute_script("return document.body.innerText")

    def _until(self, condition, what):
        self._wait.until(lambda _: condition(), f"waited in vain for {what}")
