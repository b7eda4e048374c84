"""Turning the server's messages into JSON lines."""

import json

from thieves_protocol.cards import pile_names
from thieves_protocol.messages.base import Reply
from thieves_protocol.messages.evenings import EventChat
from thieves_protocol.messages.events import EventView, LiveScores, Standings
from thieves_protocol.messages.lobby import Featured, Lists, Queued
from thieves_protocol.messages.race import (
    Board,
    Chat,
    Progress,
    RaceView,
    Result,
)
from thieves_protocol.messages.session import Notice, Shared
from thieves_protocol.messages.windows import WindowView

from ..client import Client
from ..model.state import State
from ..screens.windows.words import STAY_REACHABLE
from .event_lines import EventLines, JsonLine, pick
from .window_lines import WindowLines


def emit(line: JsonLine) -> None:
    # The output is ASCII, so that any locale can print a name and no name can control a terminal.
    print(json.dumps(line), flush=True)


def invite_line(client: Client, join: bytes, watch: bytes) -> JsonLine:
    links = {"link": client.link(join) or None, "watch_link": client.link(watch) or None}
    return {"type": "invite", "join": client.invite(join), "watch": client.invite(watch), **links} | (
        {"port": client.public_port} if client.public_port else {}
    )


class Reporter:
    def __init__(self, client: Client, opens: bool) -> None:
        self.quiet = False
        self._client = client
        self._owes_invite = opens
        self._race = self._rematch = ""
        self._told: object = None
        self._scores: object = None
        self._featured: object = None
        self._event = EventLines()
        self._window = WindowLines()
        self._invited = self._site = ""
        self._link = client.state.link

    def hear(self, reply: Reply | None) -> None:
        if not self.quiet:
            for line in self._lines(reply, self._client.state):
                emit(line)

    def _lines(self, reply: Reply | None, state: State) -> list[JsonLine]:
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
            case WindowView():
                return self._window_invite(reply) + self._window.of(reply, state.window_verified)
            case Result() if not (state.race and state.race.window):
                return [_result_line(reply, state.verified)]
            case Chat():
                return [{"type": "chat", "name": reply.name, "text": reply.text, "room": reply.room}]
            case EventChat():
                return [{"type": "chat", "name": reply.name, "text": reply.text, "room": "event"}]
            case Lists(featured=Featured() as it):
                return self._featured_lines(it)
            case Queued():
                return [{"type": "queued", "game": reply.game, "waiting": reply.waiting}]
            case EventView() | Standings() | LiveScores():
                return self._event.of(reply, state)
            case Shared() if (
                self._site not in ("", reply.site) and reply.port and (game := state.event or state.race)
            ):
                self._site = reply.site
                return [invite_line(self._client, game.join, game.watch)] if game.join else []
            case Shared() if reply.port:
                self._site = reply.site
            case Notice():
                return [{"type": "notice"} | pick(reply, "text", "code")]
        return []

    def _featured_lines(self, it: Featured) -> list[JsonLine]:
        """One for each race, which a script can then watch or replay by its ID."""
        before, self._featured = self._featured, (it.race and it.race.race, it.replay)
        if it.race is None or before == self._featured:
            return []
        players = [pick(racer, "name home status") for racer in it.players]
        line = {"race": it.race.race, "game": it.race.game.title, "replay": it.replay, "players": players}
        return [{"type": "featured", **line}]

    def _window_invite(self, view: WindowView) -> list[JsonLine]:
        """Of the challenge that this command opens, and of each that it goes on to."""
        first, moved_on = self._owes_invite, self._invited not in ("", view.window)
        self._owes_invite, self._invited = False, view.window
        if not (view.join and (first or moved_on)):
            return []
        lines = [invite_line(self._client, view.join, view.watch) | {"window": view.window}]
        if self._client.is_local:
            lines.append({"type": "notice", "text": STAY_REACHABLE})
        return lines

    def _race_lines(self, race: RaceView) -> list[JsonLine]:
        lines: list[JsonLine] = []
        arrived = race.race != self._race
        if self._owes_invite and race.join:
            self._owes_invite = False
            lines.append(invite_line(self._client, race.join, race.watch))
        if arrived:
            self._scores = None
            if race.phase == "waiting" and race.you is not None and not (race.event or race.window):
                lines.append({"type": "seated"})
        if arrived or (race.phase, race.note, race.can_hurry) != self._told:
            fields = pick(race, "race phase rated commitment grade note can_hurry")
            lines.append({"type": "race", "game": race.game.name} | fields)
        if race.rematch.text != self._rematch and (race.rematch.text or not arrived):
            lines.append({"type": "rematch", "text": race.rematch.text, "step": race.rematch.code})
        self._rematch = race.rematch.text
        self._race, self._told = race.race, (race.phase, race.note, race.can_hurry)
        return lines

    def _board_line(self, board: Board, state: State) -> JsonLine:
        if not board.columns:
            return {"type": "held", "player": board.player, "held": board.held}
        line: JsonLine = {
            "type": "board",
            "player": board.player or self._client.welcome.name,
            "moves": board.moves,
            "columns": [pile_names(column) for column in board.columns],
            "waste": pile_names(board.waste),
            "stock": board.stock,
            "home": board.home,
        }
        return line | pick(board, "legal stuck" if board is state.board else "", "held")

    def _progress_lines(self, progress: Progress) -> list[JsonLine]:
        players = [pick(racer, "name home status away", "bot ghost") for racer in progress.players]
        if (players, progress.watchers) == self._scores:
            return []
        self._scores = players, progress.watchers
        return [{"type": "progress", "players": players, "watchers": progress.watchers}]


def _result_line(result: Result, verified: bool | None) -> JsonLine:
    places = [
        pick(
            place,
            "name place home status" + " rating rating_change" * (place.rating is not None),
            "bot ghost",
        )
        for place in result.places
    ]
    line: JsonLine = {"type": "result", "places": places} | pick(result, "race par", "seed number")
    if verified is not None:
        line["verified"] = verified
    if result.more or result.match_winner:
        line |= {"more": result.more, "match_winner": result.match_winner or None}
    return line
