"""Whatever the server says to a player is true in any client, and facts store none of it."""

import ast
import re
from pathlib import Path

import msgspec
import pytest

from thieves_client.commands.run import ADVICE
from thieves_protocol import codec
from thieves_protocol.errors import Refusal, RefusalCode
from thieves_protocol.messages.base import Refused
from thieves_server.domain import causes
from thieves_server.domain.causes import Cause
from thieves_server.domain.event import facts as event_facts
from thieves_server.domain.race.facts import Cancelled, RaceFact
from thieves_server.domain.window.state import Closed, WindowFact

ROOT = Path(__file__).parents[3]
# What the rest says goes to the server's host, or to a command line, or is about a frame that no page sends.
SPEAK_TO_PLAYERS = [
    *(
        path
        for part in ("domain", "eventlog", "handlers", "rules", "service")
        for path in (ROOT / "server/thieves_server" / part).rglob("*.py")
    ),
    ROOT / "server/thieves_server/net/connection.py",
    ROOT / "server/thieves_server/runtime/process_pool.py",
    *(
        path
        for path in (ROOT / "protocol/thieves_protocol").rglob("*.py")
        if path.stem not in ("address", "codec", "commands", "errors", "files", "local")
    ),
]
ONE_CLIENTS_OWN = re.compile(
    r"(?<![\w-])--[a-z]|`|\bthieves(-server)? [a-z]|\b([Pp]ress|[Cc]lick|[Tt]ap|Esc|Ctrl|terminal|the key)\b"
)
# These are fields of a replay file, which is the same in any client, and what only a program can forget.
QUOTABLE = {"records": r"`\w+`", "permissions": r"^send `$|^` first$"}


def nodes(path):
    tree = ast.parse(path.read_text())
    docstrings = {node.value for node in ast.walk(tree) if isinstance(node, ast.Expr)}
    return [node for node in ast.walk(tree) if node not in docstrings]


def names_a_control(text, module=""):
    return " " in text and bool(ONE_CLIENTS_OWN.search(re.sub(QUOTABLE.get(module, "^$"), "", text)))


def calls():
    return [node for path in SPEAK_TO_PLAYERS for node in nodes(path) if isinstance(node, ast.Call)]


def test_no_sentence_names_a_flag_a_command_or_a_key():
    found = [
        (path.name, node.value)
        for path in SPEAK_TO_PLAYERS
        for node in nodes(path)
        if isinstance(node, ast.Constant) and isinstance(node.value, str)
        if names_a_control(node.value, path.stem)
    ]
    assert found == []


@pytest.mark.parametrize(
    "text", ["choose another with --name", "`hurry` ends it", "use thieves club add", "press h to hurry"]
)
def test_such_a_sentence_would_be_noticed(text):
    assert names_a_control(text)


def test_the_command_line_has_advice_for_every_remedy_and_no_other():
    remedies = {it.value.value for call in calls() for it in call.keywords if it.arg == "remedy"}
    assert remedies == ADVICE.keys() - set(RefusalCode)


def test_every_cause_has_words():
    codes = [call.args[0] for call in calls() if getattr(call.func, "id", "") == "Cause"]
    limits = {
        f"series/{it.value.value}"
        for call in calls()
        for it in call.keywords
        if it.arg == "limit" and getattr(call.func, "id", "") == "Refusal"
    }
    assert len(codes) > 10
    assert {it.value for it in codes if isinstance(it, ast.Constant)} | limits <= causes._WORDS.keys()


def test_a_refusal_crosses_the_wire_with_its_fields_and_a_name_stays_text():
    sent = Refusal("name-taken", "{name} is taken {here}", name="{remedy}\x1b", remedy="choose-name")
    refused = codec.decode_reply(codec.encode(Refused.of(sent, 7)))
    assert refused.reason == "{remedy}\x1b is taken {here}"
    refusal = refused.refusal()
    assert (str(refusal), refusal.fields["remedy"]) == ("{remedy} is taken {here}", "choose-name")


@pytest.mark.parametrize("why", ["Ana left", Cause("left", {"name": "Ana"})])
@pytest.mark.parametrize(
    ("make", "kinds", "field"),
    [
        (Cancelled, RaceFact, "reason"),
        (Closed, WindowFact, "cancelled"),
        (event_facts.Stuck, event_facts.EventFact, "reason"),
        (lambda why: event_facts.CalledOff(None, why), event_facts.EventFact, "notice"),
    ],
)
def test_a_fact_reads_the_same_with_a_cause_as_with_an_older_formats_sentence(why, make, kinds, field):
    fact = msgspec.msgpack.decode(msgspec.msgpack.encode(make(why)), type=kinds)
    assert str(getattr(fact, field)) == "Ana left"
