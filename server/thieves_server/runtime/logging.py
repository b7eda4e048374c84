"""What the server writes to standard error: one JSON object a line. Never pass it a secret or a live seed."""

import json
import logging
import sys
import traceback
from datetime import UTC, datetime

_LOGGER = logging.getLogger("thieves")


class _JsonLines(logging.Formatter):
    def format(self, record: logging.LogRecord) -> str:
        line = {
            "time": datetime.fromtimestamp(record.created, UTC).isoformat(timespec="milliseconds"),
            "level": record.levelname.lower(),
            # Below its first line, a message of asyncio's quotes arguments and exceptions.
            "event": record.getMessage().partition("\n")[0],
            **getattr(record, "fields", {}),
        }
        if record.exc_info and record.exc_info[0]:
            # Only the places are kept, because an exception's text may quote a secret.
            line["error"] = record.exc_info[0].__name__
            line["trace"] = [f"{at.filename}:{at.lineno}" for at in traceback.extract_tb(record.exc_info[2])]
        return json.dumps(line, default=str)


def start(level: str) -> None:
    handler = logging.StreamHandler(sys.stderr)
    handler.setFormatter(_JsonLines())
    logging.basicConfig(handlers=[handler], level=logging.WARNING, force=True)
    # If the disk is full, a traceback about that could not be written either.
    logging.raiseExceptions = False
    _LOGGER.setLevel(level.upper())
    # This library reports every port scan as an error, and its debug lines hold whole frames.
    logging.getLogger("websockets").setLevel(logging.CRITICAL)


def debug(event: str, **fields: object) -> None:
    _LOGGER.debug(event, extra={"fields": fields})


def info(event: str, **fields: object) -> None:
    _LOGGER.info(event, extra={"fields": fields})


def warn(event: str, **fields: object) -> None:
    _LOGGER.warning(event, extra={"fields": fields})


def bug(error: BaseException, **fields: object) -> None:
    _LOGGER.error("bug", exc_info=error, extra={"fields": fields})
