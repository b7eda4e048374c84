"""The terminal's side of reconnecting.json. reconnecting.test.js puts the page through the same cases.

A case is a list of steps. A reply has the `usual` fields of its type, besides those that are given.

    ask, play, leave    the player does that
    hear                news arrives
    answer              the oldest request that is unanswered on this connection is answered
    drop                the connection drops, and a new one signs in
    sent, settled       check the requests, or their outcomes, since the last such check or drop
"""

import asyncio
import json
import os
from pathlib import Path
from types import SimpleNamespace

import msgspec
import pytest

from tests.support.virtual_time import VirtualLoop
from thieves_client.client import Client
from thieves_protocol import codec
from thieves_protocol.messages.race import Leave
from thieves_protocol.messages.session import Ping

VECTORS = json.loads(Path(__file__).with_name("reconnecting.json").read_text())


def reply(fields):
    return msgspec.convert(VECTORS["usual"].get(fields["type"], {}) | fields, codec.REPLIES[fields["type"]])


def request(fields):
    return msgspec.convert(fields, codec.REQUESTS[fields["type"]])


class Server:
    """It stands in for the connector, and for each connection's socket."""

    def __init__(self):
        self.sent = []
        self.transport = SimpleNamespace(abort=lambda: None)

    async def connect(self, seconds):
        self.frames, self.unanswered = asyncio.Queue(), []
        return SimpleNamespace(socket=self), reply({"type": "welcome"})

    def keep_name_in_event(self, view):
        pass

    async def send(self, frame):
        if not isinstance(sent := codec.decode_request(frame), Ping):
            self.unanswered.append(sent.id)
            self.sent.append(msgspec.structs.replace(sent, id=0))

    async def __aiter__(self):
        while frame := await self.frames.get():
            yield frame


async def run(steps):
    client, server, settled = Client("127.0.0.1:1", "Ana", home=Path(os.devnull)), Server(), []
    client._connector = server

    def note(answer):
        error = answer.exception()
        settled.append(getattr(error, "code", "closed") if error else answer.result().__struct_config__.tag)

    async with client:
        for step in steps:
            await asyncio.sleep(1)
            match step:
                case "ask", fields:
                    client.send(request(fields)).add_done_callback(note)
                case "play", move:
                    client.play(move).add_done_callback(note)
                case ["leave"]:
                    client.send(Leave())
                case "hear", fields:
                    server.frames.put_nowait(codec.encode(reply(fields)))
                case "answer", fields:
                    server.frames.put_nowait(codec.encode(reply(fields | {"id": server.unanswered.pop(0)})))
                case ["drop"]:
                    server.sent.clear()
                    settled.clear()
                    server.frames.put_nowait(None)
                case "sent", expected:
                    assert server.sent == list(map(request, expected))
                    server.sent.clear()
                case "settled", expected:
                    assert settled == expected
                    settled.clear()
                case _:
                    pytest.fail(f"no such step: {step}")


@pytest.mark.parametrize("case", VECTORS["cases"])
def test_reconnecting(case):
    with asyncio.Runner(loop_factory=VirtualLoop) as runner:
        runner.run(run(VECTORS["cases"][case]))
