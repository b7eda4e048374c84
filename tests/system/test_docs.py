"""The docs keep up with the product."""

import re
import subprocess
import sys
from pathlib import Path

import pytest

from docs.make_reference import PAGE, reference
from thieves_client.cli import thieves
from thieves_protocol import codec
from thieves_protocol.errors import RefusalCode

PROJECT = Path(__file__).resolve().parents[2]
DOCS = PROJECT / "docs"


def test_the_example_bot_races_to_a_result(home, monkeypatch):
    monkeypatch.setenv("THIEVES_BOT_PACE", "0")
    example = re.search(r"```python\n(.*?)```", (DOCS / "scripting.md").read_text(), re.DOTALL)[1]
    printed = subprocess.run(
        [sys.executable, "-c", example], capture_output=True, text=True, check=True
    ).stdout
    assert set(re.findall(r"^[12] (.+) \d+$", printed, re.MULTILINE)) == {"Greedy", "Easy (bot)"}


def test_the_protocol_reference_is_up_to_date():
    assert PAGE.read_text(encoding="utf-8") == reference(), "run `python docs/make_reference.py`"


def test_the_reference_has_every_message_with_its_own_fields_and_every_refusal_code():
    sections = re.split(r"^#+ .*\n\n", reference(), flags=re.MULTILINE)
    rows = {
        re.match(r"\W*(\w*)", section)[1]: set(re.findall(r"^\| `(\S+)`", section, re.MULTILINE))
        for section in sections
    }
    for tag, message in (codec.REQUESTS | codec.REPLIES).items():
        assert rows[tag] == set(message.__struct_fields__) - {"id"}
    assert set(RefusalCode) in rows.values()


@pytest.mark.parametrize(("program", "prefix"), [(thieves, ""), (thieves.commands["event"], "event ")])
def test_every_command_is_in_the_docs(program, prefix):
    page = (DOCS / ("events.md" if prefix else "playing.md")).read_text()
    assert set(program.commands) <= set(re.findall(rf"(?:thieves {prefix}|`(?!thieves))([a-z-]+)", page))


@pytest.mark.parametrize(
    "page", [PROJECT / "README.md", *sorted(DOCS.glob("*.md"))], ids=lambda page: page.name
)
def test_links_lead_somewhere(page):
    for path, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", page.read_text()):
        target = page.parent / path if path else page
        assert target.exists()
        if anchor:
            headings = re.findall(r"^#+ (.*)", target.read_text(), re.MULTILINE)
            assert anchor in {
                re.sub(r"[^\w -]", "", heading).lower().replace(" ", "-") for heading in headings
            }
