"""A game's review as JSON lines."""

from msgspec.structs import asdict, replace

from thieves_protocol.messages.base import Reply
from thieves_protocol.messages.lobby import Review, Reviewed, Reviewing
from thieves_protocol.records import Record, spell_record

from ..client import Client
from .event_lines import pick
from .output import emit


async def print_review(client: Client, record: Record) -> None:
    def hear(reply: Reply | None) -> None:
        if isinstance(reply, Reviewing):
            emit({"type": "reviewing", "done": reply.done, "total": reply.total})

    client.listen(hear)
    review = await client.ask(Review(spell_record(replace(record, times=[]))), Reviewed)
    lists = {name: list(map(asdict, getattr(review, name))) for name in ("lessons", "stages", "slips")}
    emit({"type": "review", "player": record.player} | pick(review, "summary winnable_until line") | lists)
