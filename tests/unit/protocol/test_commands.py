import click
import pytest

from thieves_protocol.commands import Time, run_command
from thieves_protocol.errors import Refusal
from thieves_protocol.times import MINUTE


@click.command()
@click.option("--limit", type=Time(MINUTE))
@click.option("--file")
def command(limit, file):
    if file:
        open(file).close()
    raise Refusal("full", f"no seat\n\x1bfor {limit} ms")


@pytest.mark.parametrize(
    ("arguments", "status", "reason"),
    [
        (["--limit", "2"], 1, "no seat for 120000 ms"),
        (["--limit", "soon"], 2, "'soon' is not a time"),
        (["--file", "absent.jsonl"], 1, "absent.jsonl: No such file"),
    ],
)
def test_a_failure_is_one_line(arguments, status, reason, monkeypatch, capsys, tmp_path):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr("sys.argv", ["thieves", *arguments])
    with pytest.raises(SystemExit) as ending:
        run_command(command, "thieves")
    (line,) = capsys.readouterr().err.splitlines()
    assert ending.value.code == status
    assert line.startswith("thieves: ") and reason in line
