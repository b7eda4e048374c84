"""Reading commands from standard input and carrying them out."""

import asyncio
import contextlib
import os
import select
import stat
import sys
import threading
from collections.abc import AsyncIterator, Awaitable, Callable
from functools import partial

from thieves_protocol.errors import Refusal, ThievesError
from thieves_protocol.messages.base import Reply, Request
from thieves_protocol.messages.evenings import EnterEvent
from thieves_protocol.messages.events import Withdraw
from thieves_protocol.messages.race import (
    Cancel,
    Done,
    Forfeit,
    FreeSeat,
    Hurry,
    Ready,
    Rematch,
    Say,
    Start,
    Watch,
)
from thieves_protocol.messages.windows import Begin, ChallengeBack, CloseChallenge, WindowView
from thieves_protocol.text import name_key, quoted, suggestion

from ..client import Client
from ..model.state import State
from ..model.windows import has_deal, is_settling
from .lines import emit
from .output import Reporter

_REQUESTS: dict[str, Callable[[], Request]] = {
    "ready": Ready,
    "start": Start,
    "cancel": Cancel,
    "done": Done,
    "forfeit": Forfeit,
    "hurry": Hurry,
    "rematch": Rematch,
    "offer": partial(Rematch, "yes"),
    "decline": partial(Rematch, "no"),
}
_LONGEST_COMMAND = 4096
_DEAL_SECONDS = 30
_RESULT_SECONDS = 12  # a result may wait ten for its par


async def run_json(client: Client, enter: Callable[[Client], Awaitable[object]], opens: bool) -> None:
    """Enter a race, queue, window or event, then run commands until the input ends. Raises ThievesError."""
    reporter = Reporter(client, opens)
    client.listen(reporter.hear)
    tasks: list[asyncio.Task[object]] = []
    try:
        await enter(client)
        tasks += (
            asyncio.create_task(_run_commands(client)),
            asyncio.create_task(client.until(lambda _: False)),
        )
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


async def _run_commands(client: Client) -> None:
    ready_early = False

    def get_ready_once_paired(_: Reply | None) -> None:
        nonlocal ready_early
        if ready_early and client.state.race:
            ready_early = False
            client.send(Ready())

    client.listen(get_ready_once_paired)
    async for command in _commands():
        if command.lower() == "ready" and client.state.queued:
            # Waiting here for a rival would stop the end of the input from leaving the queue.
            ready_early = True
            continue
        try:
            await client.patiently(partial(_run_command, client, command))
        except Refusal as refusal:
            if refusal is client.error:
                raise
            emit({"type": "refused", "reason": refusal.reason, "code": refusal.code})
    # What the input has set going may be a moment away: a deal, or the result of a race that it ended.
    with contextlib.suppress(TimeoutError):
        async with asyncio.timeout(_DEAL_SECONDS):
            await client.until(lambda state: not _is_being_dealt(state))
        async with asyncio.timeout(_RESULT_SECONDS):
            await client.until(lambda state: not _awaits_result(state))


async def _run_command(client: Client, command: str) -> None:
    word, _, rest = command.replace("\t", " ").partition(" ")
    word = word.lower()
    if word not in ("say", "free", "ready", "start", "cancel", "withdraw", "enter"):
        await client.until(lambda state: not _should_await_deal(state))
    if word == "say":
        # Between rounds, a player is still at the last deal's race, which the others may have left.
        followed = client.state.event
        await client.ask(Say(rest, event=followed is not None and followed.phase != "playing"), Reply)
    elif word == "free":
        await client.send(_free_seat(client.state, rest))
    elif client.state.window and word in ("ready", "rematch", "close", "watch"):
        await _run_window_command(client, word, rest)
    elif (event := client.state.event) and event.window and command.lower() == "ready":
        raise Refusal("no-deal", "no round is open yet: send `ready` after `seated`")
    elif (event := client.state.event) and command.lower() in ("ready", "withdraw", "enter"):
        # An event's rounds need no `ready`.
        if command.lower() == "enter" and event.may_enter:
            await client.ask(EnterEvent(event.event), Reply)
        elif command.lower() != "ready":
            await client.send(Withdraw(event.event, command.lower() == "withdraw"))
    elif command.lower() in _REQUESTS:
        if command.lower() in ("rematch", "offer", "decline"):
            # The result may still be waiting for its ratings, and is not sent once I am in the rematch.
            await client.until(lambda state: not _awaits_result(state))
        await client.send(_REQUESTS[command.lower()]())
    else:
        await client.play(command)


async def _run_window_command(client: Client, word: str, name: str) -> None:
    # A command may come straight after `done`, before the window has heard that my game has ended.
    await client.until(lambda state: not (_is_being_dealt(state) or _awaits_result(state)))
    view = client.state.window
    assert view
    if word == "watch":
        await client.send(_watch_attempt(view, name))
    else:
        kind = Begin if word == "ready" else ChallengeBack if word == "rematch" else CloseChallenge
        await client.send(kind(view.window))


def _watch_attempt(view: WindowView, name: str) -> Watch:
    if not view.scores:
        raise Refusal("private", "others' games on this deal are hidden until your own has ended")
    for row in view.rows:
        if row.race and name_key(row.name) == name_key(name):
            return Watch(race=row.race)
    others = suggestion(name, (row.name for row in view.rows if row.race))
    raise Refusal("unknown", f"nobody called {quoted(name)} has begun this deal{others}")


def _free_seat(state: State, name: str) -> FreeSeat:
    racers = state.progress.players if state.progress else []
    for racer in racers:
        if name_key(racer.name) == name_key(name):
            return FreeSeat(racer.seat, racer.name)
    others = suggestion(name, (racer.name for racer in racers))
    raise Refusal("unknown", f"nobody in this race is called {quoted(name)}{others}")


def _awaits_result(state: State) -> bool:
    over = state.race is not None and state.race.phase == "over"
    if window := state.window:
        return is_settling(window) or (over and window.turn in ("waiting", "playing"))
    return over and not state.result


def _is_being_dealt(state: State) -> bool:
    """Whether my board is on its way, with no countdown and no other player to wait for."""
    race, window = state.race, state.window
    if race is None or race.you is None:
        return window is not None and window.turn == "waiting" and not has_deal(window)
    if race.phase == "waiting":
        return bool(race.window) or (race.options.players == 1 and not race.event)
    if race.phase == "countdown":
        return not race.options.countdown
    return race.phase == "racing" and not state.board


def _should_await_deal(state: State) -> bool:
    """Whether the deal is about to come by itself, and the script had no way to wait for it."""
    counting = state.race is not None and state.race.you is not None and state.race.phase == "countdown"
    return _is_being_dealt(state) or (counting and _input_is_complete())


def _input_is_complete() -> bool:
    """True of a file and, where the system can tell, of a pipe that its writer has closed."""
    if stat.S_ISREG(os.fstat(sys.stdin.fileno()).st_mode):
        return True
    if not hasattr(select, "poll"):
        return False
    watch = select.poll()
    watch.register(sys.stdin, select.POLLHUP)
    return bool(watch.poll(0))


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
