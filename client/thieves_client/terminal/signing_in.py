"""Signing in on a screen, where I can be asked for a name."""

import asyncio
from collections.abc import Awaitable, Callable
from functools import partial

from thieves_protocol.errors import Refusal, ThievesError
from thieves_protocol.invites import parse_invite
from thieves_protocol.text import clean_name

from ..client import Client
from ..connection.connector import NameNeeded, Naming
from ..files.keyring import login_name
from ..screens.base import Choice, Shell
from ..screens.letting_in import how_to_get_in
from ..screens.prompts import Message, Question
from ..screens.words import as_sentence


class SigningIn:
    """`given_name` is from the command line. If that name is taken, no other is asked for."""

    def __init__(self, shell: Shell, given_name: str | None) -> None:
        self._shell, self._given_name = shell, given_name
        self._chosen_names: dict[str | None, str] = {}  # by server

    def new_client(self, server: str | None, invite: str | None = None) -> Client:
        place = parse_invite(invite).address.place if invite else server
        name = self._chosen_names.get(place, self._given_name)
        return Client(
            server, name, invite=invite, naming=Naming(self._shell.settings.name, ask=True, seat=True)
        )

    def keep_name(self, client: Client) -> None:
        client.keep_name()
        self._chosen_names[client.server] = client.name or ""

    async def connect(self, client: Client) -> None:
        """A failure is left in `client.error`."""
        client.is_that_me = self._is_that_me
        client.needs_name = partial(self._find_name, client, client.take_name)
        try:
            await self._find_name(client, client.connect)
        except ThievesError as error:
            await client.close(error)

    async def _find_name(self, client: Client, connect: Callable[[], Awaitable[None]]) -> None:
        renamed = False
        while name := await self._connect_or_ask(client, connect):
            client.name, renamed = name, True
        if renamed:
            self.keep_name(client)

    async def _connect_or_ask(self, client: Client, connect: Callable[[], Awaitable[None]]) -> str | None:
        """None once it is connected, and otherwise the name to try next."""
        try:
            await connect()
        except NameNeeded as error:
            question = f"What shall we call you on {client.server}? Enter alone keeps {login_name()}."
            return await self._ask_name(question, error, login_name())
        except Refusal as refusal:
            if refusal.code != "name-taken" or (self._given_name and client.name == self._given_name):
                raise
            taken, yours = client.name or login_name(), "If it is yours, Enter alone asks to be let in."
            question = f"{as_sentence(refusal.reason)} {yours} What shall we call you here?"
            if (name := await self._ask_name(question, refusal, taken)) != taken:
                return name
            await self._ask_in(client, taken)
        return None

    async def _ask_in(self, client: Client, name: str) -> None:
        """Raises ThievesError if nobody allows it, or I give up."""
        give_up = Choice("esc q", "give up", lambda: patience.reschedule(0))
        screen = Message(self._shell, "Ask to be let in", ["One moment…"], [give_up])
        screen.captures_mouse = False
        try:
            async with asyncio.timeout(None) as patience:
                self._shell.push(screen)
                await client.ask_in(lambda asked: setattr(screen, "lines", how_to_get_in(name, asked)))
        except TimeoutError:
            raise ThievesError("you have not been let in") from None
        finally:
            self._shell.dismiss(screen)

    async def _ask_name(self, words: str, error: ThievesError, default: str = "") -> str:
        """Raises `error` if the question is declined."""
        name: asyncio.Future[str] = asyncio.get_running_loop().create_future()

        def answered(text: str) -> None:
            name.set_result(clean_name(text or default))

        self._shell.push(
            Question(self._shell, "Your name", words, answered, lambda: name.set_exception(error))
        )
        return await name

    async def _is_that_me(self, question: Refusal) -> bool:
        """Raises ThievesError if the question is declined."""
        answer: asyncio.Future[bool | None] = asyncio.get_running_loop().create_future()
        answers = [
            Choice("y Y", "yes, that is me", partial(answer.set_result, True)),
            Choice("n N", "no, I am someone else", partial(answer.set_result, False)),
            Choice("esc q", "cancel", partial(answer.set_result, None)),
        ]
        lines = [question.reason, f"You came as {self._shell.name}."]
        self._shell.push(Message(self._shell, "Is that you?", lines, answers))
        if (me := await answer) is None:
            raise ThievesError("you have not entered the event")
        return me
