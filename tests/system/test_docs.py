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
README = PROJECT / "README.md"
PAGES = sorted(DOCS.rglob("*.md"))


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


def links_of(page):
    """Each link and picture that stays in the project, as its file and its anchor."""
    found = re.findall(r'(?:\]\(|src=")(?!http)([^)"#]*)#?([^)"]*)', page.read_text())
    return [((page.parent / (path or page.name)).resolve(), anchor) for path, anchor in found]


@pytest.mark.parametrize(
    ("program", "prefix", "page"),
    [
        (thieves, "", "play/terminal.md"),
        (thieves.commands["event"], "event ", "organise/events.md"),
        (thieves.commands["club"], "club ", "organise/club.md"),
    ],
)
def test_every_command_is_in_the_docs(program, prefix, page):
    named = re.findall(rf"(?:thieves {prefix}|`(?!thieves))([a-z-]+)", (DOCS / page).read_text())
    assert set(program.commands) <= set(named)


@pytest.mark.parametrize("page", [README, PROJECT / "CHANGELOG.md", *PAGES], ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    for target, anchor in links_of(page):
        assert target.exists()
        if anchor:
            headings = re.findall(r"^#+ (.*)", target.read_text(), re.MULTILINE)
            assert anchor in {
                re.sub(r"[^\w -]", "", heading).lower().replace(" ", "-") for heading in headings
            }


def test_the_readme_leads_to_every_page():
    assert set(PAGES) <= {target for target, _ in links_of(README)}


def test_every_picture_is_shown():
    shown = {target for page in (README, *PAGES) for target, _ in links_of(page)}
    assert set((DOCS / "pictures").iterdir()) <= shown
