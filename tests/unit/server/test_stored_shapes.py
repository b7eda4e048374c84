"""Stored data leaves out every field at its default, so a released default can never change."""

import json
from pathlib import Path

import pytest

from tests.unit.server.stored_shapes import shapes, stored_structs
from thieves_server.domain.deal import Deal
from thieves_server.domain.race.facts import Terms

RELEASED = json.loads((Path(__file__).parents[2] / "fixtures/format-2-shapes.json").read_text())
# A map may lose a field that nothing needs, but its name must never be used again.
del RELEASED["domain.event.facts.Timetable"]["defaults"]["last_attended"]
del RELEASED["store.stored.Account"]["defaults"]["claimed_as"]
# The migration to format 3 moves this into `keys`.
del RELEASED["store.stored.Account"]["defaults"]["secret"]


def test_released_tags_fields_and_defaults_stand():
    present = shapes()
    for name, old in RELEASED.items():
        new = present[name]
        assert (new["tag"], new["array"]) == (old["tag"], old["array"]), name
        for field, default in new["defaults"].items():
            assert old["defaults"].get(field) == default or default != "required", (name, field)
        assert {it for it in old["defaults"].items() if it[1] != "required"} <= new["defaults"].items(), name
        assert old["defaults"].keys() <= new["defaults"].keys(), name
        if old["array"]:
            assert list(new["defaults"])[: len(old["defaults"])] == list(old["defaults"]), name


def test_nothing_stored_embeds_a_struct_of_the_wire():
    found = stored_structs()
    assert Terms in found
    assert [kind for kind in found if kind.__module__.startswith("thieves_protocol")] == []


def test_a_deal_of_an_unknown_shuffle_is_never_dealt_by_another():
    with pytest.raises(KeyError):
        Deal(seed=bytes(32), shuffle=2).deck()
