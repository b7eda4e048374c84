"""The bot in docs/scripting.md."""

import re
import subprocess
import sys
from pathlib import Path

PAGE = Path(__file__).resolve().parents[2] / "docs/scripting.md"


def test_the_example_bot_ends_when_it_has_only_an_undo_left(start_server, home):
    server = start_server("--bot-pace", "0")
    example = re.search(r"```python\n(.*?)```", PAGE.read_text(encoding="utf-8"), re.DOTALL)[1]
    # On this deal its last move sends a card home and leaves no other. No time limit comes to its rescue.
    assert example.count("limit=60_000") == example.count("Client(name=") == 1
    example = example.replace("limit=60_000", "deal='30', limit=3_600_000")
    example = example.replace("Client(name=", f"Client({server.place!r}, name=")
    ran = subprocess.run(
        [sys.executable, "-c", example], capture_output=True, text=True, timeout=50, check=True
    )
    assert set(re.findall(r"^[12] (.+) \d+$", ran.stdout, re.MULTILINE)) == {"Greedy", "Easy (bot)"}
