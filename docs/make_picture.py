"""Makes docs/race.svg from a real race in a terminal. Run `python -m docs.make_picture`."""

import re
import tempfile
from itertools import groupby
from pathlib import Path
from xml.sax.saxutils import escape

from tests.support.servers import Server
from tests.support.terminal import Terminal, winning_game

_DEAL, _LEAST_HOME = 27, 30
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


def main():
    with (
        tempfile.TemporaryDirectory() as folder,
        Server(Path(folder, "server"), "--bot-pace", "0.1") as server,
    ):
        bots = [word for level in ("easy", "medium", "hard") for word in ("--bot", level)]
        args = ["race", "--server", server.place, "--name", "You", "--deal", _DEAL, "--countdown", "0", *bots]
        with Terminal(Path(folder, "home"), *args, size=(120, 38)) as terminal:
            terminal.expect("Q end")
            for count, (_, keys, board) in enumerate(winning_game(_DEAL), 1):
                terminal.type(keys)
                terminal.expect(f" {count} move")
                if (
                    board.home >= _LEAST_HOME
                    and all(board.columns)
                    and len(re.findall("[↑◂]", terminal.text)) > 2
                ):
                    break
            terminal.until(lambda: int(re.search(r"Hard \(bot\) +(\d+)", terminal.text)[1]) >= 20)
            while terminal.read(0.02):
                pass
            Path(__file__).with_name("race.svg").write_text(svg_of(terminal), encoding="utf-8")


def svg_of(terminal):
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
    return "\n".join(
        [
            f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {width} {height}" width="{width}"'
            ' font-family="DejaVu Sans Mono,Menlo,Consolas,monospace" font-size="15">',
            f'<rect width="{width}" height="{height}" rx="8" fill="#{_TABLE}"/>',
            '<g shape-rendering="crispEdges">',
            *papers,
            "</g>",
            *marks,
            "</svg>\n",
        ]
    )


def _look(cell):
    ink, paper = _INK if cell.fg == "default" else cell.fg, _TABLE if cell.bg == "default" else cell.bg
    return (paper, ink, cell.bold) if cell.reverse else (ink, paper, cell.bold)


if __name__ == "__main__":
    main()
