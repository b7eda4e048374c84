"""Rules of the source's layout that an import contract cannot state."""

import ast
from pathlib import Path

import pytest

from thieves_protocol import formats
from thieves_protocol.errors import RefusalCode
from thieves_server.domain.event.formats import FORMATS

ROOT = Path(__file__).parents[2]


@pytest.fixture(scope="module")
def nodes():
    return [
        (path.relative_to(ROOT).as_posix(), node)
        for package in ("protocol", "server", "client")
        for path in (ROOT / package).rglob("*.py")
        for node in ast.walk(ast.parse(path.read_text()))
        if isinstance(node, ast.Call) or (isinstance(node, ast.Constant) and node.value in FORMATS)
    ]


def test_only_the_lists_of_choices_name_a_format(nodes):
    assert {path for path, node in nodes if isinstance(node, ast.Constant)} == {
        "protocol/thieves_protocol/formats.py",
        "server/thieves_server/domain/event/formats/__init__.py",
    }
    assert FORMATS.keys() == formats.FORMATS.keys()


def is_known(code):
    return not isinstance(code, ast.Constant) or code.value in list(RefusalCode)


def test_no_refusal_has_a_code_outside_the_enumeration(nodes):
    calls = [(path, node) for path, node in nodes if isinstance(node, ast.Call) and node.args]
    refusals = [
        it
        for it in calls
        if getattr(it[1].func, "id", getattr(it[1].func, "attr", "")) in ("Refusal", "dismiss")
    ]
    assert len(refusals) > 50
    assert [(path, node.lineno) for path, node in refusals if not is_known(node.args[0])] == []
