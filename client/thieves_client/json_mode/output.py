"""Turning the server's messages into JSON lines."""

from collections.abc import Iterator

from thieves_protocol.cards import pile_names
from thieves_protocol.messages.base import Reply
from thieves_protocol.messages.evenings import EventChat
from thieves_protocol.messages.events import EventView, LiveScores, Standings
from thieves_protocol.messages.lobby import Featured, Lists, Queued
from thieves_protocol.messages.race import Board, Chat, Progress, RaceView, Result
from thieves_protocol.messages.session import Notice, Shared
from thieves_protocol.messages.windows import WindowView

from ..client import Client
from ..model.state import State
from ..screens.windows.words import STAY_REACHABLE
from .event_lines import standings_line, view_lines
from .lines import JsonLine, Said, emit, pick
from .window_lines import window_lines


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
        self._said = Said(link=client.state.link, entered=False, rematch="")
        self._revision = 0
        self._invited = self._site = ""

    def hear(self, reply: Reply | None) -> None:
        if not self.quiet:
            for line in self._lines(reply, self._client.state):
                emit(line)

    def _lines(self, reply: Reply | None, state: State) -> Iterator[JsonLine]:
        said = self._said
        match reply:
            case None if state.link != "closed" and said.is_news("link", state.link):
                yield {"type": "link", "state": state.link, "reason": state.link_reason}
            case RaceView():
                yield from self._race_lines(reply)
            case Board():
                yield self._board_line(reply, state)
            case Progress():
                players = [pick(racer, "name home status away", "bot ghost") for racer in reply.players]
                if said.is_news("progress", (said.get("race"), players, reply.watchers)):
                    yield {"type": "progress", "players": players, "watchers": reply.watchers}
            case WindowView():
                yield from self._window_invite(reply)
                yield from window_lines(reply, state.window_verified, said)
            case Result() if not (state.race and state.race.window):
                yield _result_line(reply, state.verified)
            case Chat():
                yield {"type": "chat", "name": reply.name, "text": reply.text, "room": reply.room}
            case EventChat():
                yield {"type": "chat", "name": reply.name, "text": reply.text, "room": "event"}
            case Lists(featured=Featured() as it):
                yield from self._featured_lines(it)
            case Queued():
                yield {"type": "queued", "game": reply.game, "waiting": reply.waiting}
            case EventView():
                yield from view_lines(reply, said)
            case Standings():
                if reply.revision > self._revision:
                    yield standings_line(reply)
                self._revision = reply.revision
            # Someone at the race gets its own progress.
            case LiveScores() if not (state.race and state.race.race == reply.race):
                players = [pick(racer, "name home status table") for racer in reply.players]
                yield {"type": "live", "players": players}
            case Shared() if reply.port:
                game = state.event or state.race
                if game and game.join and self._site not in ("", reply.site):
                    yield invite_line(self._client, game.join, game.watch)
                self._site = reply.site
            case Notice():
                yield {"type": "notice"} | pick(reply, "text", "code")

    def _featured_lines(self, it: Featured) -> Iterator[JsonLine]:
        """One for each race, which a script can then watch or replay by its ID."""
        if self._said.is_news("featured", (it.race and it.race.race, it.replay)) and it.race:
            players = [pick(racer, "name home status") for racer in it.players]
            line = {"race": it.race.race, "game": it.race.game.title, "replay": it.replay, "players": players}
            yield {"type": "featured", **line}

    def _window_invite(self, view: WindowView) -> Iterator[JsonLine]:
        """Of the challenge that this command opens, and of each that it goes on to."""
        first, moved_on = self._owes_invite, self._invited not in ("", view.window)
        self._owes_invite, self._invited = False, view.window
        if view.join and (first or moved_on):
            yield invite_line(self._client, view.join, view.watch) | {"window": view.window}
            if self._client.is_local:
                yield {"type": "notice", "text": STAY_REACHABLE}

    def _race_lines(self, race: RaceView) -> Iterator[JsonLine]:
        arrived = self._said.is_news("race", race.race)
        if self._owes_invite and race.join:
            self._owes_invite = False
            yield invite_line(self._client, race.join, race.watch)
        if arrived and race.phase == "waiting" and race.you is not None and not (race.event or race.window):
            yield {"type": "seated"}
        if self._said.is_news("phase", (race.race, race.phase, race.note, race.can_hurry)):
            fields = pick(race, "race phase rated commitment grade note can_hurry")
            yield {"type": "race", "game": race.game.name} | fields
        if self._said.is_news("rematch", race.rematch.text) and (race.rematch.text or not arrived):
            yield {"type": "rematch", "text": race.rematch.text, "step": race.rematch.code}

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
