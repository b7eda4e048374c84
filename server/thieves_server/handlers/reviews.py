"""Reviews: worked out in another process, and kept once found."""

import contextlib
import hashlib
from dataclasses import dataclass

from msgspec import msgpack
from msgspec.structs import replace

from thieves_protocol.errors import BadInput
from thieves_protocol.messages import lobby as m
from thieves_protocol.messages.lessons import Lesson, Tried, TryLesson
from thieves_protocol.records import Record, parse_record, spell_record

from ..domain.race.replays import walk
from ..runtime.process_pool import ProcessPool
from ..service.limits import REVIEW_COST, TRY_COST, Limits
from ..service.session import Session
from ..solver.lessons import verdict
from ..solver.review import Review
from ..store import key_of
from ..store.base import Store, Unavailable
from .registry import handles

# Change this along with the coach or with `Reviewed`, and kept reviews are found anew.
_COACH_VERSION = 2


@dataclass
class ReviewHandlers:
    store: Store
    limits: Limits
    solver: ProcessPool

    @handles(m.Review, "guest", cost=20, slow=True)
    async def review(self, session: Session, request: m.Review) -> m.Reviewed:
        player, record = session.player, parse_record(request.record)
        game = replace(record, format=None, race="", date=0, player="", place=0, solution=False, times=[])
        digest = hashlib.sha256(f"{_COACH_VERSION} {spell_record(game)}".encode()).digest()
        (kept,) = await self.store.get([key_of.review(digest)])
        if kept and kept.startswith(digest):
            return msgpack.decode(kept[len(digest) :], type=m.Reviewed)
        with self.limits.paying(player, REVIEW_COST):
            review = await player.run_in(self.solver, _begin, game)
            while job := review.next_job():
                if session.closed:
                    return m.Reviewed()
                session.send(m.Reviewing(review.done, review.total))
                review.record(await player.run_in(self.solver, job))
            found = await player.run_in(self.solver, review.result)
        # A store that is full is no reason to withhold it.
        with contextlib.suppress(Unavailable):
            await self.store.commit({}, {key_of.review(digest): digest + msgpack.encode(found)})
        return found

    @handles(TryLesson, "guest", cost=20, slow=True, units=TRY_COST)
    async def try_lesson(self, session: Session, request: TryLesson) -> Tried:
        lessons = (await self.review(session, m.Review(request.record))).lessons
        lesson = next((it for it in lessons if it.after == request.after), None)
        if lesson is None:
            raise BadInput(f"this game has no lesson after move {request.after}")
        return await session.player.run_in(self.solver, _judge, request, lesson)


def _begin(record: Record) -> Review:
    return Review(*walk(record))


def _judge(request: TryLesson, lesson: Lesson) -> Tried:
    game, boards, _ = walk(parse_record(request.record))
    return verdict(game, boards[lesson.after], lesson, request.line)
