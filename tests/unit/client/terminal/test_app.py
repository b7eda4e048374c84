import asyncio

from thieves_client.client import Client
from thieves_client.config.settings import Settings
from thieves_client.screens.base import Screen
from thieves_client.terminal.app import App


async def test_what_a_screen_has_put_off_is_dropped_when_it_closes(tmp_path):
    app = App(None, Settings(), Client(home=tmp_path))
    app._paint = lambda: None
    under, over, done = Screen(app), Screen(app), asyncio.Queue()
    app.push(under)
    app.push(over)
    app.later(over, 0, lambda: done.put_nowait("over"))
    app.later(under, 0, lambda: done.put_nowait("under"))
    over.close()
    assert (await done.get(), done.empty()) == ("under", True)
