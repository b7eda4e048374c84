"""Makes docs/pictures from a real race and a real event. Run `python -m docs.make_pictures`."""

import asyncio
import re
import tempfile
from base64 import b64decode, b64encode
from contextlib import AsyncExitStack
from itertools import groupby, islice
from pathlib import Path
from xml.sax.saxutils import escape

import thieves_web
from tests.support.events import all_done, do, hold, seated_in, standings_after
from tests.support.servers import Server
from tests.support.terminal import Terminal, winning_game
from tests.system.browser.tour import play_some
from tests.system.browser.visitors import LAPTOP, PHONE, Visitor, chromium
from thieves_client.client import Client
from thieves_protocol.notation import STOCK

_PICTURES = Path(__file__).with_name("pictures")
# How many moves of the winning line each plays.
_ENTRANTS = {"Priya": 95, "Tom": 40, "Cleo Díaz": 80, "Chen": 55, "Dev": 62, "Eli": 70}
_DEAL, _LEAST_HOME, _PHONE_MOVES = 27, 30, 78
_BEZEL = 11
_CELL_WIDTH, _CELL_HEIGHT, _MARGIN = 9, 18, 14
_INK, _TABLE = "d8d8d8", "14181c"
# Drawn as paths, so that they join up whatever the reader's font.
_STROKES = {
    "─": "m0 9h9",
    "│": "m4.5 0v18",
    "╭": "m9 9q-4.5 0 -4.5 4.5v4.5",
    "╮": "m0 9q4.5 0 4.5 4.5v4.5",
    "╰": "m4.5 0v4.5q0 4.5 4.5 4.5",
    "╯": "m4.5 0v4.5q0 4.5 -4.5 4.5",
    "━": "m0 8h9m-9 1h9m-9 1h9",
}


async def main():
    with tempfile.TemporaryDirectory() as folder, Server(Path(folder, "server")) as server:
        async with chromium() as browser:
            await _race(browser, server, Path(folder, "terminal"))
            await _evening(browser, server, Path(folder, "players"))


async def _race(browser, server, home):
    args = ["race", "--server", server.place, "--name", "Ana", "--deal", _DEAL, "--countdown", "0"]
    with Terminal(home, *args, size=(112, 38)) as terminal:
        invite = terminal.expect(r"thieves join (\S+)")[1]
        phone = await Visitor.arrive(browser, server.place, invite, device_scale_factor=2)
        await phone.sees("invited to race")
        await _save(phone, "invite")
        await phone.give_name("Bo")
        await phone.click("Ready")
        terminal.expect("Enter ready")
        terminal.press("enter")
        await phone.has(STOCK, "64 cards")
        await phone.play(islice(winning_game(_DEAL), _PHONE_MOVES))
        cards_home = _play(terminal)
        rival = phone.page.get_by_role("listitem").filter(has_text="Ana")
        await rival.get_by_text(str(cards_home), exact=True).first.wait_for()
        screen = await _save(phone, "game")
        (_PICTURES / "race.svg").write_text(svg_of(terminal, screen), encoding="utf-8")
        await phone.end_game()
        terminal.type("Qy")
        await phone.sees("You came")
        await _save(phone, "result")
        await phone.page.close()


async def _evening(browser, server, home):
    async with AsyncExitStack() as clients:
        organiser = await clients.enter_async_context(Client(server.place, "Olga", home=home))
        invite = organiser.invite((await hold(organiser, "swiss", 4, deal=str(_DEAL))).join)
        players = [
            await clients.enter_async_context(Client(name=name, invite=invite, home=home))
            for name in _ENTRANTS
        ]
        for player in players:
            await player.accept()
        await do(organiser, "start")
        await seated_in(1, organiser, players)
        for player, moves in zip(players, _ENTRANTS.values(), strict=True):
            await play_some(player, moves)
        wall = await Visitor.arrive(browser, server.place, f"{invite}?view=wall", size=LAPTOP)
        await wall.page.get_by_role("heading", name="Round 1", exact=True).wait_for()
        await wall.page.locator(".qr path[d^=M]").wait_for()
        await _save(wall, "wall")
        await wall.page.close()
        await all_done(players)
        await standings_after(organiser, 1)
        phone = await Visitor.arrive(
            browser, server.place, organiser.invite(organiser.state.event.organise), device_scale_factor=2
        )
        await phone.give_name("Pia")
        await phone.sees("Next: start round 2")
        await _save(phone, "console")
        await phone.page.close()


async def _save(visitor, name):
    """As WebP, which is the smallest, and which Chromium makes but Playwright does not offer."""
    await visitor.settle()
    whole = {"x": 0, "y": 0, "scale": await visitor.page.evaluate("devicePixelRatio")}
    options = {"format": "webp", "quality": 75, "clip": whole | visitor.page.viewport_size}
    picture = b64decode((await visitor.devtools.send("Page.captureScreenshot", options))["data"])
    (_PICTURES / f"{name}.webp").write_bytes(picture)
    return picture


def _play(terminal):
    """Until the board has something to show. Returns the cards home."""
    terminal.expect("Q end")
    for count, (_, keys, board) in enumerate(winning_game(_DEAL), 1):
        terminal.type(keys)
        terminal.expect(f" {count} move")
        if board.home >= _LEAST_HOME and all(board.columns) and len(re.findall("[↑◂]", terminal.text)) > 2:
            break
    while terminal.read(0.2):
        pass
    return board.home


def _phone(screen, x, height):
    """Returns its marks, and its right edge."""
    inner = height - 2 * _BEZEL
    picture = f"data:image/webp;base64,{b64encode(screen).decode()}"
    width = inner * PHONE[0] // PHONE[1]
    place = f'x="{x + _BEZEL}" y="{_BEZEL}" width="{width}" height="{inner}"'
    marks = [
        f'<rect x="{x}" width="{width + 2 * _BEZEL}" height="{height}" rx="28" fill="#{_TABLE}"/>',
        f'<clipPath id="glass"><rect {place} rx="18"/></clipPath>',
        f'<image {place} clip-path="url(#glass)" href="{picture}"/>',
    ]
    return marks, x + width + 2 * _BEZEL


def svg_of(terminal, screen):
    width = terminal.screen.columns * _CELL_WIDTH + 2 * _MARGIN
    height = terminal.screen.lines * _CELL_HEIGHT + 2 * _MARGIN
    papers, marks = [], []
    for row in range(terminal.screen.lines):
        x, y = _MARGIN, _MARGIN + row * _CELL_HEIGHT
        for (ink, paper, bold), run in groupby(terminal.cells(row), _look):
            cells = [(x + n * _CELL_WIDTH, cell.data) for n, cell in enumerate(run)]
            length = len(cells) * _CELL_WIDTH
            if paper != _TABLE:
                papers.append(
                    f'<rect x="{x}" y="{y}" width="{length}" height="{_CELL_HEIGHT}" fill="#{paper}"/>'
                )
            if path := "".join(f"M{left} {y}{_STROKES[char]}" for left, char in cells if char in _STROKES):
                marks.append(f'<path d="{path}" stroke="#{ink}" fill="none"/>')
            weight = ' font-weight="bold"' if bold else ""
            for blank, word in groupby(cells, lambda cell: cell[1] == " " or cell[1] in _STROKES):
                if not blank:
                    lefts, chars = zip(*word, strict=True)
                    text = escape("".join(chars))
                    marks.append(f'<text x="{lefts[0]}" y="{y + 14}" fill="#{ink}"{weight}>{text}</text>')
            x += length
    phone, whole = _phone(screen, width + 2 * _MARGIN, height)
    return "\n".join(
        [
            f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {whole} {height}" width="{whole}"'
            ' font-family="DejaVu Sans Mono,Menlo,Consolas,monospace" font-size="15">',
            f'<rect width="{width}" height="{height}" rx="8" fill="#{_TABLE}"/>',
            '<g shape-rendering="crispEdges">',
            *papers,
            "</g>",
            *marks,
            *phone,
            "</svg>\n",
        ]
    )


def _look(cell):
    ink, paper = _INK if cell.fg == "default" else cell.fg, _TABLE if cell.bg == "default" else cell.bg
    return (paper, ink, cell.bold) if cell.reverse else (ink, paper, cell.bold)


async def make_icons():
    """The home screen's, from icon.svg. They fill their squares, since each system cuts its own shape."""
    static = Path(thieves_web.__file__).with_name("static")
    picture = (static / "icon.svg").read_text().replace("<svg", '<svg style="width:80%;margin:10%"')
    async with chromium() as browser:
        for size in (192, 512):
            page = await browser.new_page(viewport={"width": size, "height": size})
            await page.set_content(f'<body style="margin:0;background:#14614a;overflow:hidden">{picture}')
            await page.screenshot(path=static / f"icon-{size}.png")


if __name__ == "__main__":
    asyncio.run(main())
    asyncio.run(make_icons())
