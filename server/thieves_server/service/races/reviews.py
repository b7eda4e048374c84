"""Reviews: worked out in another process, and kept once found."""

import contextlib
import hashlib
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import TypeVar

from msgspec import msgpack
from msgspec.structs import replace

from thieves_protocol.errors import BadInput
from thieves_protocol.messages.lessons import Lesson, Tried
from thieves_protocol.messages.lobby import Reviewed, Reviewing
from thieves_protocol.records import Record, spell_record

from ...domain.race.replays import walk
from ...runtime.process_pool import ProcessPool
from ...solver.lessons import verdict
from ...solver.review import Review
from ...store import key_of
from ...store.base import Store, Unavailable
from ..limits import REVIEW_COST, Limits
from ..session import Session

T = TypeVar("T")

# Change this along with the coach or with `Reviewed`, and kept reviews are found anew.
_COACH_VERSION = 2


@dataclass
class Reviews:
    """Every method may raise ThievesError."""

    store: Store
    limits: Limits
    solver: ProcessPool

    async def review(self, session: Session, record: Record) -> Reviewed:
        game = replace(record, format=None, race="", date=0, player="", place=0, solution=False, times=[])
        digest = hashlib.sha256(f"{_COACH_VERSION} {spell_record(game)}".encode()).digest()
        (kept,) = await self.store.get([key_of.review(digest)])
        if kept and kept.startswith(digest):
            return msgpack.decode(kept[len(digest) :], type=Reviewed)
        with self.limits.paying(session.player, REVIEW_COST):
            review = await self._run(session, partial(_begin, game))
            while job := review.next_job():
                if session.closed:
                    return Reviewed()
                session.send(Reviewing(review.done, review.total))
                review.record(await self._run(session, job))
            found = await self._run(session, review.result)
        # A store that is full is no reason to withhold it.
        with contextlib.suppress(Unavailable):
            await self.store.commit({}, {key_of.review(digest): digest + msgpack.encode(found)})
        return found

    async def judge(self, session: Session, record: Record, after: int, line: list[str]) -> Tried:
        lessons = (await self.review(session, record)).lessons
        lesson = next((it for it in lessons if it.after == after), None)
        if lesson is None:
            raise BadInput(f"this game has no lesson after move {after}")
        return await self._run(session, partial(_judge, record, lesson, line))

    async def _run(self, session: Session, job: Callable[[], T]) -> T:
        return await self.solver.run_for(session.player.address, session.player.id, job)


def _begin(record: Record) -> Review:
    return Review(*walk(record))


def _judge(record: Record, lesson: Lesson, line: list[str]) -> Tried:
    game, boards, _ = walk(record)
    return verdict(game, boards[lesson.after], lesson, line)
