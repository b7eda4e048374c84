"""`thieves-server deal`, `verify` and `solve`."""

import json
import subprocess

import pytest

from tests.support.oracle import oracle_lines
from tests.support.races import a_win
from tests.support.servers import SERVER


def run(*arguments, records=()):
    given = "".join(f"{record if isinstance(record, str) else json.dumps(record)}\n" for record in records)
    done = subprocess.run([*SERVER, *arguments], input=given, capture_output=True, text=True)
    assert done.stderr.count("\n") == (done.returncode != 0)
    return [json.loads(line) for line in done.stdout.splitlines()], done.stderr


def test_deal_prints_the_reference_lines():
    expected = oracle_lines("deals", "josephine")
    assert run("deal", "Josephine", *(str(line["number"]) for line in expected)) == (expected, "")


def test_verify_answers_every_line_and_names_the_first_bad_one():
    good = {"game": "forty-thieves", "number": 1, "moves": ["draw"]}
    lines, error = run(
        "verify", "--trace", "-", records=[good, good | {"moves": ["draw", "redeal"]}, "{oops"]
    )
    assert [(line["ok"], line.get("at"), line.get("stock")) for line in lines] == [
        (True, None, 63),
        (False, 1, 63),
        (False, None, None),
    ]
    assert "draw" in lines[0]["legal"][0]
    assert "line 2: Forty Thieves has no redeal (and 1 more)" in error


def test_verify_and_solve_read_an_indented_record():
    record = json.dumps({"game": "forty-thieves", "number": "#ms1", "moves": ["draw"]}, indent=2)
    assert [line["stock"] for line in run("verify", "-", records=[record, record])[0]] == [63, 63]
    assert run("solve", "--seconds", "0", "-", records=[record])[0][0]["game"] == "forty-thieves"


def test_what_solve_prints_passes_verify():
    (line,), _ = run(
        "solve", "--seconds", "60", "-", records=[{"game": "forty-and-eight", "number": a_win()[0]}]
    )
    assert run("verify", "-", records=[line])[0][0]["home"] == 104


def test_solve_gives_null_when_out_of_time_and_says_when_a_game_has_no_solver():
    records = [{"game": game, "number": 1} for game in ("forty-thieves", "lucas")]
    lines, error = run("solve", "--seconds", "0", "-", records=records)
    assert [line["moves"] for line in lines] == [None, None]
    assert "Lucas has no solver" in error


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        (["deal", "klondike", "1"], "unknown game"),
        (["deal", "lucas", "x"], "deal number"),
        (["verify", "-"], "no records"),
    ],
)
def test_a_failure_is_one_line(arguments, words):
    assert words in run(*arguments)[1]
