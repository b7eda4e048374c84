"""Seeded damage to good input."""

import random
import unicodedata

from thieves_protocol.errors import BadInput

_ODD_TEXT = [
    *"0123456789 .,:;/\\[]{}()<>*#%@?-_\"'=+\n\r\t\0\x1b\x7f\x85",
    *"cfwhmsdé♠²٣ßİ。／＠\u202e\u200d\u0301\ufeff\ud800\U0001f0a1",
    *("://", "::", "xn--", "..", "-1", "1e999", "NaN", "null", "true", "\\ud800", "9" * 30, "a" * 70),
]
# Mostly the bytes that open msgpack's maps, arrays, strings, numbers and extensions.
_ODD_BYTES = [bytes([byte]) for byte in (0, 1, 0x7F, 0x80, 0x81, 0x90, 0x91, 0xA1, *range(0xC0, 0xE0), 0xFF)]


def damaged(samples, count):
    """`count` of the samples, text or bytes, each cut, spliced or added to a few times."""
    chance = random.Random(1)
    for _ in range(count):
        sample = chance.choice(samples)
        for _ in range(chance.choice([1, 1, 2, 4])):
            other, start = chance.choice(samples), chance.randint(0, len(sample))
            odd = chance.choice(_ODD_TEXT if isinstance(sample, str) else _ODD_BYTES)
            piece = chance.choice([odd, odd, odd, sample[:0], other[chance.randint(0, len(other)) :]])
            sample = sample[:start] + piece + sample[start + chance.choice([0, 1, 1, 3, len(sample)]) :]
        yield sample


def is_plain(text):
    """True of one line with no controls, but for the two joiners that some scripts need."""
    kinds = {unicodedata.category(char) for char in set(text) - {"\u200c", "\u200d"}}
    return kinds.isdisjoint({"Cc", "Cf", "Cs", "Zl", "Zp"})


def survivors(read, inputs):
    """What `read` makes of the inputs that it accepts. It must refuse the rest in one short, plain line."""
    values, refused = [], 0
    for given in inputs:
        try:
            values.append(read(given))
        except BadInput as error:
            assert is_plain(str(error)) and 0 < len(str(error)) < 300, repr(given)
            refused += 1
        except Exception as error:
            raise AssertionError(f"{given!r} raised {error!r}") from error
    assert values and refused
    return values
