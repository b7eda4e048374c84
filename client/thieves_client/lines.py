"""`--json`: commands from standard input, one object a line to standard output."""

import asyncio
import json
import os
import select
import stat
import sys
import threading
from collections.abc import AsyncIterator, Awaitable, Callable
from functools import partial

from thieves_protocol.cards import pile_names
from thieves_protocol.errors import Refusal, ThievesError
from thieves_protocol.messages.base import Reply, Request
from thieves_protocol.messages.events import EventView, LiveScores, Standings, Withdraw
from thieves_protocol.messages.lobby import Queued
from thieves_protocol.messages.race import (
    Board,
    Cancel,
    Chat,
    Done,
    Forfeit,
    Hurry,
    Progress,
    RaceView,
    Ready,
    Rematch,
    Result,
    Say,
    Start,
)
from thieves_protocol.messages.session import Notice

from .client import Client
from .events.lines import EventLines
from .pacing import patiently
from .state import State

Line = dict[str, object]

_REQUESTS: dict[str, Callable[[], Request]] = {
    "ready": Ready,
    "start": Start,
    "cancel": Cancel,
    "done": Done,
    "forfeit": Forfeit,
    "hurry": Hurry,
    "rematch": Rematch,
}
_LONGEST_COMMAND = 4096
_RESULT_SECONDS = 2


def emit(line: Line) -> None:
    # ASCII only, so that no locale can fail to print a name and no name can steer a terminal.
    print(json.dumps(line), flush=True)


async def run_lines(client: Client, enter: Callable[[], Awaitable[object]], opens: bool = False) -> None:
    """Enter a race, a queue or an event, then obey standard input until it ends. Raises ThievesError."""
    reporter = _Reporter(client, opens)
    client.listen(reporter.hear)
    tasks: list[asyncio.Task[object]] = []
    try:
        await enter()
        tasks += asyncio.create_task(_obey(client)), asyncio.create_task(client.until(lambda _: False))
        done, _ = await asyncio.wait(tasks, return_when=asyncio.FIRST_COMPLETED)
        await done.pop()
    except ThievesError as error:
        if isinstance(error.__cause__, BrokenPipeError):
            # Whoever read the lines has gone, as `head` does.
            raise error.__cause__ from None
        raise
    finally:
        reporter.quiet = True
        for task in tasks:
            # Both may have failed, and asyncio prints a traceback for a failure that nobody took.
            if not task.cancel() and not task.cancelled():
                task.exception()


class _Reporter:
    def __init__(self, client: Client, opens: bool) -> None:
        self.quiet = False
        self._client = client
        self._owes_invite = opens
        self._race = self._phase = ""
        self._scores: object = None
        self._event = EventLines()
        self._link = client.state.link

    def hear(self, reply: Reply | None) -> None:
        if not self.quiet:
            for line in self._lines(reply, self._client.state):
                emit(line)

    def _lines(self, reply: Reply | None, state: State) -> list[Line]:
        match reply:
            case None if state.link not in (self._link, "closed"):
                self._link = state.link
                return [{"type": "link", "state": state.link, "reason": state.link_reason}]
            case RaceView():
                return self._race_lines(reply)
            case Board():
                return [self._board_line(reply, state)]
            case Progress():
                return self._progress_lines(reply)
            case Result():
                return [_result_line(reply, state.verified)]
            case Chat():
                return [{"type": "chat", "name": reply.name, "text": reply.text, "room": reply.room}]
            case Queued():
                return [{"type": "queued", "game": reply.game, "waiting": reply.waiting}]
            case EventView() | Standings() | LiveScores():
                return self._event.of(reply, state)
            case Notice():
                return [{"type": "notice", "text": reply.text}]
        return []

    def _race_lines(self, race: RaceView) -> list[Line]:
        lines: list[Line] = []
        arrived = race.race != self._race
        if self._owes_invite and race.join:
            self._owes_invite = False
            invite = self._client.invite
            lines.append({"type": "invite", "join": invite(race.join), "watch": invite(race.watch)})
        if arrived:
            self._scores = None
            if race.phase == "waiting" and race.you is not None and not race.event:
                lines.append({"type": "seated"})
        if arrived or race.phase != self._phase:
            lines.append(
                {
                    "type": "race",
                    "race": race.race,
                    "game": race.game.name,
                    "phase": race.phase,
                    "rated": race.rated,
                    "commitment": race.commitment.hex(),
                    "grade": race.grade,
                    "note": race.note,
                }
            )
        self._race, self._phase = race.race, race.phase
        return lines

    def _board_line(self, board: Board, state: State) -> Line:
        if not board.columns:
            return {"type": "held", "player": board.player, "held": board.held}
        line: Line = {
            "type": "board",
            "player": board.player or self._client.welcome.name,
            "moves": board.moves,
            "columns": [pile_names(column) for column in board.columns],
            "waste": pile_names(board.waste),
            "stock": board.stock,
            "home": board.home,
        }
        if board is state.board:
            line |= {"legal": board.legal, "stuck": board.stuck}
        if board.held:
            line["held"] = board.held
        return line

    def _progress_lines(self, progress: Progress) -> list[Line]:
        players = [
            {"name": racer.name, "home": racer.home, "status": racer.status, "away": racer.away}
            | ({"bot": racer.bot} if racer.bot else {})
            for racer in progress.players
        ]
        if (players, progress.watchers) == self._scores:
            return []
        self._scores = players, progress.watchers
        return [{"type": "progress", "players": players, "watchers": progress.watchers}]


def _result_line(result: Result, verified: bool | None) -> Line:
    places = [
        {"name": place.name, "place": place.place, "home": place.home, "status": place.status}
        | ({"bot": place.bot} if place.bot else {})
        | ({} if place.rating is None else {"rating": place.rating, "rating_change": place.rating_change})
        for place in result.places
    ]
    line: Line = {"type": "result", "race": result.race, "places": places}
    if result.seed:
        line["seed"] = result.seed.hex()
    if result.number:
        line["number"] = result.number
    if verified is not None:
        line["verified"] = verified
    if result.more or result.match_winner:
        line |= {"more": result.more, "match_winner": result.match_winner or None}
    return line


async def _obey(client: Client) -> None:
    ready_early = False

    def get_ready_once_paired(_: Reply | None) -> None:
        nonlocal ready_early
        if ready_early and client.state.race:
            ready_early = False
            client.send(Ready())

    client.listen(get_ready_once_paired)
    async for command in _commands():
        if command.lower() == "ready" and client.state.queued:
            # Not waited for, or the end of the input could not leave the queue.
            ready_early = True
            continue
        try:
            await patiently(client, partial(_carry_out, client, command))
        except Refusal as refusal:
            if refusal is client.error:
                raise
            emit({"type": "refused", "reason": refusal.reason, "code": refusal.code})
    # The last command may have ended the race; its result is worth a moment.
    state = client.state
    if state.race and state.race.phase == "over":
        await asyncio.wait(
            [asyncio.ensure_future(client.until(lambda _: state.result))], timeout=_RESULT_SECONDS
        )


async def _carry_out(client: Client, command: str) -> None:
    word, _, rest = command.replace("\t", " ").partition(" ")
    if word.lower() not in ("say", "ready", "start", "cancel", "withdraw", "enter"):
        await client.until(lambda state: not _should_await_deal(state.race))
    if word.lower() == "say":
        await client.send(Say(rest))
    elif (event := client.state.event) and command.lower() in ("ready", "withdraw", "enter"):
        # An event's rounds need no `ready`.
        if command.lower() != "ready":
            await client.send(Withdraw(event.event, command.lower() == "withdraw"))
    elif command.lower() in _REQUESTS:
        if command.lower() == "rematch":
            # A result that waits for its ratings would not follow me into the rematch.
            await client.until(lambda state: state.result or not state.race or state.race.phase != "over")
        await client.send(_REQUESTS[command.lower()]())
    else:
        await client.play(command)


def _should_await_deal(race: RaceView | None) -> bool:
    """Whether the deal is about to come by itself, and the script had no way to wait for it."""
    if race is None or race.you is None:
        return False
    if race.phase == "waiting":
        return race.options.players == 1 and not race.event
    return race.phase == "countdown" and (not race.options.countdown or _input_is_complete())


def _input_is_complete() -> bool:
    """True of a file, and of a pipe that its writer has closed."""
    watch = select.poll()
    watch.register(sys.stdin, select.POLLHUP)
    return stat.S_ISREG(os.fstat(sys.stdin.fileno()).st_mode) or bool(watch.poll(0))


async def _commands() -> AsyncIterator[str]:
    """Standard input's lines. A thread reads them, since it may be a file, which no event loop can watch."""
    loop = asyncio.get_running_loop()
    chunks: asyncio.Queue[bytes] = asyncio.Queue()
    wanted = threading.Semaphore(1)

    def read() -> None:
        chunk = b"start"
        while chunk and wanted.acquire():
            try:
                chunk = os.read(sys.stdin.fileno(), 65536) if sys.stdin else b""
            except OSError:
                chunk = b""
            try:
                loop.call_soon_threadsafe(chunks.put_nowait, chunk)
            except RuntimeError:
                return

    threading.Thread(target=read, daemon=True).start()
    pending, chunk = b"", b"start"
    while chunk:
        chunk = await chunks.get()
        *lines, pending = (pending + (chunk or b"\n")).split(b"\n")
        pending = pending[:_LONGEST_COMMAND]
        for line in lines:
            if command := line[:_LONGEST_COMMAND].decode("utf-8-sig", "replace").strip():
                yield command
        wanted.release()
