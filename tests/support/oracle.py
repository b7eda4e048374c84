"""Deals, walks and wins produced by PySolFC and a prototype solver, kept outside the project."""

import json
from pathlib import Path

import pytest

ORACLE = Path(__file__).resolve().parents[3] / "shared" / "oracle"


def oracle_lines(name, game=None):
    path = ORACLE / f"{name}.jsonl"
    if not path.exists():
        pytest.skip("the reference data in ../shared/oracle is absent")
    lines = [json.loads(line) for line in path.read_text().splitlines()]
    chosen = [line for line in lines if game in (None, line["game"])]
    assert chosen
    return chosen
