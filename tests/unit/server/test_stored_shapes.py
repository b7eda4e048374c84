"""Stored data leaves out every field at its default, so a released default can never change."""

import msgspec
import pytest
from msgspec import inspect, structs

from thieves_server.domain import careers, lobby
from thieves_server.domain.deal import Deal
from thieves_server.domain.event import facts as event
from thieves_server.domain.race import facts as race
from thieves_server.domain.race.ranking import Placing
from thieves_server.store import stored

FORMAT_1_DEFAULTS = {
    race.Terms: {
        "game": "forty-thieves",
        "players": 2,
        "limit": 900_000,
        "countdown": 3000,
        "deal": "",
        "winnable": False,
        "take_back": False,
        "best_of": 1,
        "watch": None,
        "waste": "all",
        "bots": (),
        "public": False,
    },
    race.Occupant: {"bot": "", "table": 0, "rating": None, "wins": 0, "earlier_home": 0},
    race.Setup: {
        "join": b"",
        "watch": b"",
        "title": "",
        "event": "",
        "rated": False,
        "game_number": 1,
        "starts_within": None,
        "expires_within": 0,
        "idle_limit": 0,
        "absent_limit": 0,
    },
    Deal: {"seed": b"", "number": "", "grade": "", "solution": "", "shuffle": 1},
    Placing: {"seat": 0, "table": 0, "time": 0, "bot": "", "wins": 0, "rating": None, "rating_change": 0},
    event.Plan: {"rounds": 0, "break_time": None, "absent_limit": 0, "idle_limit": 0},
    event.Entry: {"player": "", "bot": "", "rating": None, "code": b""},
    careers.LeaderboardRow: {"provisional": False},
    careers.Totals: {"practice": False}
    | dict.fromkeys(("played", "first", "solved", "total_home", "best_home", "best_time"), 0),
    careers.Rivalry: {"won": 0, "tied": 0, "lost": 0},
    stored.Account: {"role": None, "admitted_by": b""},
    stored.Grant: {"target": "", "name": "", "expires": 0},
    stored.Sanction: {"banned": False, "muted": False, "kicks": 0},
    stored.HistoryEntry: {"title": "", "number": "", "practice": False, "rated": False},
}


@pytest.mark.parametrize("kind", FORMAT_1_DEFAULTS, ids=lambda kind: kind.__name__)
def test_format_1_defaults_stand(kind):
    defaults = {field.encode_name: field.default for field in structs.fields(kind)}
    assert FORMAT_1_DEFAULTS[kind].items() <= defaults.items()


def structs_within(info):
    if isinstance(info, inspect.StructType):
        yield info.cls
    for value in structs.astuple(info):
        for part in value if isinstance(value, tuple) else [value]:
            if isinstance(part, inspect.Type | inspect.Field):
                yield from structs_within(part)


def test_nothing_stored_embeds_a_struct_of_the_wire():
    records = [it for it in vars(stored).values() if isinstance(it, type) and issubclass(it, msgspec.Struct)]
    roots = [race.RaceFact, event.EventFact, lobby.Lobby, careers.LeaderboardRow, *records]
    found = {kind for root in roots for kind in structs_within(inspect.type_info(root))}
    assert race.Terms in found
    assert [kind for kind in found if kind.__module__.startswith("thieves_protocol")] == []


def test_a_deal_of_an_unknown_shuffle_is_never_dealt_by_another():
    with pytest.raises(KeyError):
        Deal(seed=bytes(32), shuffle=2).deck()
