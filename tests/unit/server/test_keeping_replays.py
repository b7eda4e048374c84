import click
import pytest

from thieves_server.commands.run import run


def test_replays_are_not_dropped_after_minutes_where_months_may_be_meant():
    with pytest.raises(click.BadParameter, match="12min, or 372d"):
        run.make_context("run", ["--keep-replays", "12m"])
    assert run.make_context("run", ["--keep-replays", "12min"]).params["keep_replays"] == 720_000
