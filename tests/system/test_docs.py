"""The docs keep up with the product."""

import re
import subprocess
import sys
from pathlib import Path

import pytest

from thieves_protocol import codec

PROJECT = Path(__file__).resolve().parents[2]
DOCS = PROJECT / "docs"


def test_the_example_bot_races_to_a_result(home, monkeypatch):
    monkeypatch.setenv("THIEVES_BOT_PACE", "0")
    example = re.search(r"```python\n(.*?)```", (DOCS / "scripting.md").read_text(), re.DOTALL)[1]
    printed = subprocess.run(
        [sys.executable, "-c", example], capture_output=True, text=True, check=True
    ).stdout
    assert set(re.findall(r"^[12] (.+) \d+$", printed, re.MULTILINE)) == {"Greedy", "Easy (bot)"}


def test_every_message_and_field_is_in_the_protocol_docs():
    words = set(re.findall(r"\w+", " ".join(page.read_text() for page in DOCS.glob("protocol*.md"))))
    for tag, message in (codec.REQUESTS | codec.REPLIES).items():
        assert {tag, *message.__struct_fields__} <= words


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
