"""Sharing out the window between several players' boards."""

from collections.abc import Sequence
from typing import NamedTuple, TypeVar

from thieves_protocol.messages.race import GameInfo, Place, Racer

from ..canvas import Area

Row = TypeVar("Row", bound=Racer | Place)

_NARROWEST_PITCH = 4
_LEAST_HEIGHT = 15


class Grid(NamedTuple):
    across: int
    down: int
    least_width: int  # of a board

    def cells(self, area: Area, count: int) -> list[Area]:
        width, height = area.width // self.across, area.height // self.down
        places = (divmod(index, self.across) for index in range(count))
        return [
            Area(area.y + row * height, area.x + column * width, height, width - 2) for row, column in places
        ]


def fit(area: Area, game: GameInfo, racers: Sequence[Racer]) -> Grid:
    """The smallest grid that holds as many of these boards as the area can. A duel's two share a row."""
    least = max(game.columns, 10) * _NARROWEST_PITCH + 8
    step = 2 if in_duels(racers) else 1
    across = area.width // least // step * step
    if not across or not racers:
        return Grid(1, 1, least)
    down = min(max(area.height // _LEAST_HEIGHT, 1), -(-len(racers) // across))
    return Grid(min(across, -(-len(racers) // (down * step)) * step), down, least)


def choose(ranked: Sequence[Row], count: int) -> list[Row]:
    """The first few, with each duellist's opponent next."""
    if count > 1 and in_duels(ranked):
        tables = list(dict.fromkeys(racer.table for racer in ranked))
        order = {table: index for index, table in enumerate(tables)}
        ranked = sorted(ranked, key=lambda racer: order[racer.table])
    return list(ranked[:count])


def in_duels(racers: Sequence[Racer | Place]) -> bool:
    return len({racer.table for racer in racers}) > 1
