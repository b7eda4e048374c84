"""What both clients must do alike. Each vector is an input, and what the terminal's code makes of it."""

import hashlib
import random

import msgspec
from msgspec import inspect
from msgspec.structs import asdict, replace

from tests.unit.client.fake_shell import FakeShell
from thieves_client.model.state import State
from thieves_client.screens.race.move_queue import MoveQueue
from thieves_protocol import codec
from thieves_protocol.address import Address
from thieves_protocol.errors import BadInput
from thieves_protocol.invites import Invite, parse_invite
from thieves_protocol.messages.race import Result
from thieves_protocol.notation import HOME, WASTE, Move, parse_move
from thieves_protocol.shuffle import commitment, numbered_deck, secret_deck
from thieves_server.rules.board import deal
from thieves_server.rules.games import GAMES

_SIMPLE = {
    inspect.BoolType: [False, True],
    inspect.BytesType: [b"", b"\0\xff", bytes(300)],
    inspect.FloatType: [0.5, -2.5, 3],
    inspect.IntType: [0, 127, 128, 300, 70_000, 2**41, -1, -33, -300, -70_000, -(2**41)],
    inspect.NoneType: [None],
    inspect.StrType: ["", "__proto__", "Zoë 🂡", "\ufeffx", "y" * 32, "é" * 200],
}


def plain(value):
    """As JSON, with every field spelt out."""
    if isinstance(value, msgspec.Struct):
        tag = value.__struct_config__.tag
        return plain(asdict(value) | ({"type": tag} if tag else {}))
    if isinstance(value, dict):
        return {str(key): plain(item) for key, item in value.items()}
    if isinstance(value, bytes):
        return {"hex": value.hex()}
    return [plain(item) for item in value] if isinstance(value, list | tuple) else value


def _any(kind, chance):
    match kind:
        case inspect.StructType():
            fields = [field for field in kind.fields if field.required or chance.random() < 0.5]
            return kind.cls(**{field.name: _any(field.type, chance) for field in fields})
        case inspect.ListType() | inspect.VarTupleType():
            most = 17 if type(kind.item_type) in _SIMPLE else 2
            return [_any(kind.item_type, chance) for _ in range(chance.choice([0, 1, most]))]
        case inspect.TupleType():
            return [_any(item, chance) for item in kind.item_types]
        case inspect.DictType():
            return {_any(kind.key_type, chance): _any(kind.value_type, chance) for _ in range(2)}
        case inspect.UnionType():
            return _any(chance.choice(kind.types), chance)
        case inspect.LiteralType():
            return chance.choice(kind.values)
    return chance.choice(_SIMPLE[type(kind)])


def _messages(kinds):
    chance = random.Random(1)
    return [_any(inspect.type_info(kind), chance) for kind in kinds.values() for _ in range(4)]


def _frame(message):
    return plain(codec.encode(message))


def replies():
    yield plain(msgspec.msgpack.encode({"type": "from_a_later_release"})), None
    for reply in _messages(codec.REPLIES):
        yield _frame(reply), plain(reply)


def requests():
    """Each with the message that the server should read in the page's frame."""
    for request in _messages(codec.REQUESTS):
        yield plain(request), plain(request)


def _invites():
    chance = random.Random(2)
    for host in ("127.0.0.1", "cards.example.org", "::1", "2001:db8::8:800:200c:417a", "::ffff:10.0.0.1"):
        for trust in ("plain", "pinned", "certified"):
            pin = chance.randbytes(12) if trust == "pinned" else b""
            yield Invite(Address(host, chance.choice([1, 443, 65535]), trust, pin), chance.randbytes(8))


def spelt_invites():
    for invite in _invites():
        yield [plain(invite.address), plain(invite.code)], str(invite)


def pasted_invites():
    for word in map(str, _invites()):
        damaged = [word[:-1], word[:-9], word[1:], word[:-2] + "zz", word + "0", "", "hello"]
        tidy = [
            word.upper(),
            f"{word}>.",
            f"{word[:20]}\n \u200b{word[20:]}",
            f"{word}/",
            f"{word}?view=wall&a=b",
        ]
        for text in (word, word[:-12] + word[-12:].replace("1", "l").replace("0", "O"), *tidy, *damaged):
            try:
                yield text, plain(parse_invite(f"https://example.org/#{text}").code)
            except BadInput:
                yield text, None


def hashes():
    for length in (0, 1, 55, 56, 63, 64, 65, 200):
        yield plain(bytes(range(length))), plain(hashlib.sha256(bytes(range(length))).digest())


def numbered_decks():
    for number in (1, 31999, 32000, 20310425, 2**32 - 1, 2**32, 2**64, 10**20 - 1):
        yield str(number), list(numbered_deck(number))


def _playable(board):
    return [parse_move(offer) for offer in board.offers if ">" in offer]


def typing_ahead():
    """Moves outrun their answers. After each step: what has been sent, and what shows."""
    for name in GAMES:
        for auto_play in (False, True):
            chance, shell = random.Random(name), FakeShell(name, 3, take_back=True)
            shell.settings.auto_play = auto_play
            queue, steps, seen = MoveQueue(shell), [["board", _frame(shell.state.board)]], [None]
            for _ in range(150):
                steps.append(_act(chance, shell, queue))
                board, whole = queue.shown()
                piles = plain([board.columns, board.waste, board.foundations])
                seen.append([[intent for intent, *_ in shell.plays], piles, whole])
            yield {"autoPlay": auto_play, "steps": steps}, seen


def _act(chance, shell, queue):
    board = shell.state.board
    piles = range(len(board.columns))
    move = chance.choice([*_playable(board) * 6, Move(chance.choice([*piles, HOME]), chance.choice(piles))])
    kind = chance.choice(["answer"] * 4 * bool(shell.plays) + ["pile", "pile", "place", "draw"])
    if kind == "answer":
        shell.answer(1)
        queue.send_queued()
        return ["refused"] if shell.state.board is board else ["board", _frame(shell.state.board)]
    if kind == "draw":
        queue.play("draw")
        return ["play", "draw"]
    if kind == "pile" and move.source >= WASTE:
        queue.play_pile(move.source)
        return ["playPile", move.source]
    move = move._replace(length=chance.choice([1, move.length]))
    queue.place(move)
    return ["place", move._asdict()]


def deal_checks():
    """An honest deal of each game, and three dishonest ones."""
    for name, game in GAMES.items():
        seed = hashlib.sha256(name.encode()).digest()
        deck, other = secret_deck(seed), secret_deck(seed[::-1])
        dealt = game.columns * game.depth
        for cards, revealed in (
            (deck, seed),
            (other, seed),
            (deck[:dealt] + other[dealt:], seed),
            (other, seed[::-1]),
        ):
            chance, shell = random.Random(name), FakeShell(name, board=deal(game, cards))
            news = [
                replace(
                    shell.state.race,
                    race=f"{name} {cards.hex()} {revealed.hex()}",
                    commitment=commitment(seed),
                )
            ]
            for _ in range(12):
                news.append(shell.state.board)
                shell.play(chance.choice(shell.state.board.offers), False, None)
                shell.answer()
            news += [Result(news[0].race, [], secret=True), Result(news[0].race, [], seed=revealed)]
            state, verdicts = State(), []
            for reply in news:
                state.take(reply)
                verdicts.append(state.verified)
            yield list(map(_frame, news)), verdicts
