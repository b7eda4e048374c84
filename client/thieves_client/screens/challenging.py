"""Challenging someone by name, from wherever their name is."""

from functools import partial

from thieves_protocol.messages.race import Options
from thieves_protocol.messages.windows import OpenChallenge

from .base import Choice, Screen
from .prompts import Confirm


def challenge_choice(screen: Screen, name: str, game: str = "forty-thieves") -> Choice:
    def ask() -> None:
        request = OpenChallenge(
            Options(game=game, prefer_winnable=True), key=screen.shell.random_key(), to=name
        )
        yes = Choice("y Y", "challenge", partial(screen.shell.go, request))
        screen.shell.push(Confirm(screen, f"Challenge {name}? You each play one deal, within a week.", [yes]))

    return Choice("C", "challenge", ask)
