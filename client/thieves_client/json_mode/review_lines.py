"""A game's review as JSON lines."""

from msgspec.structs import replace

from thieves_protocol.messages.base import Reply
from thieves_protocol.messages.lobby import Review, Reviewed, Reviewing
from thieves_protocol.records import Record, spell_record

from ..client import Client
from .lines import emit, pick


async def print_review(client: Client, record: Record) -> None:
    def hear(reply: Reply | None) -> None:
        if isinstance(reply, Reviewing):
            emit({"type": "reviewing", "done": reply.done, "total": reply.total})

    client.listen(hear)
    review = await client.ask(Review(spell_record(replace(record, times=[]))), Reviewed)
    fields = pick(review, "summary winnable_until line lessons stages slips")
    emit({"type": "review", "player": record.player} | fields)
