"""Deals, walks and wins produced by PySolFC and a prototype solver, kept outside the project."""

import json
from functools import cache
from pathlib import Path

import pytest

ORACLE = Path(__file__).resolve().parents[3] / "shared" / "oracle"


@cache
def _read(name):
    path = ORACLE / f"{name}.jsonl"
    if not path.exists():
        pytest.skip("the reference data in ../shared/oracle is absent")
    return [json.loads(line) for line in path.read_text().splitlines()]


def oracle_lines(name, game=None):
    chosen = [line for line in _read(name) if game in (None, line["game"])]
    assert chosen
    return chosen
