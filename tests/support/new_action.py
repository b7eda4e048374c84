"""An organiser's action that no client knows of."""

from unittest import mock

from thieves_protocol.messages.actions import Action, Field
from thieves_protocol.messages.events import Organise
from thieves_server.service.events import actions


def add_an_action():
    """A context in which the server's list starts with one more entry."""
    entries = actions._entries

    def with_praise(event, moderator):
        everyone = [it.number for it in event.listed]
        praise = actions._Entry(
            Action("praise", "Praise {name}", "", (Field("for", "What for"),), entrants=everyone),
            True,
            lambda it: Organise(event.id, "announce", text=f"Well done, {it['entrant']}, for {it['for']}"),
        )
        return [praise, *entries(event, moderator)]

    return mock.patch.object(actions, "_entries", with_praise)
