"""The errors whose text is fit to show to a person."""


class ThievesError(Exception):
    """Something went wrong, and `str()` names the cause in one line."""


class BadInput(ThievesError, ValueError):
    """A card, move, time, name, invite, record or frame that cannot be read."""


class Refusal(ThievesError):
    """A request was understood and turned down. `code` is for programs, `reason` for people."""

    def __init__(self, code: str, reason: str) -> None:
        super().__init__(code, reason)
        self.code = code
        self.reason = reason

    def __str__(self) -> str:
        return self.reason
