"""Guessing a legacy encoding from a few names.

A general detector needs sentences. Names give it too little, so each reading is judged by whether its words
could be written in some one language, and the detector is asked only about the multi-byte encodings.
"""

import re
import unicodedata
from contextlib import suppress

# Of those that read equally well, the first is taken.
_ENCODINGS = (
    *("windows-1252", "windows-1250", "windows-1251", "mac-roman", "windows-1254", "windows-1257"),
    *("windows-1253", "iso-8859-2", "cp850", "cp852", "koi8-r", "cp866", "mac-latin2", "mac-cyrillic"),
    *("windows-1255", "windows-1256"),
)
_MULTI_BYTE = ["cp932", "gb18030", "cp949", "big5", "euc_jp"]
_SAMPLE_BYTES = 8000

_LATIN = (
    *("àâæçéèêëîïôœùûüÿ", "äöüßé", "áéíñóúü", "áàâãçéêíóôõúü", "àèéìòù", "àçèéíïòóúü", "åäöéü", "æøåéü"),
    *("äöõüšž", "áðéíóúýþæö", "ąćęłńóśźż", "áčďéěíňóřšťúůýž", "áäčďéíĺľňóôŕšťúýž", "áéíóöőúüű"),
    *("čćđšž", "ăâîşţ", "çğıöşüâ", "āčēģīķļņšūž", "ąčęėįšųūž"),
)
_WORD = re.compile(
    "|".join(f"[a-z{letters}]+" for letters in _LATIN)
    + "|[а-яёіїєґў]+|[а-шђјљњћџѓќѕ]+|[α-ωάέήίόύώϊϋΐ]+|[א-ת]+|[ء-ي]+|[ぁ-ヿ一-鿿々]+|[가-힣]+"
)
# Letters in places where their languages hardly put them, but where a wrong encoding does.
_UNLIKELY = re.compile(
    r"[aeiou]ø|ø[aou]|^øe|è[aeiou]|[ae]è$|[aeio]èk|i[æè]$|ì.|ù.|ñ(?![aeiouáéíóú])|[kz]ê|^[ðß]|þ$|[aeiou]þ[eiklt]"
    r"|ý.*ý|[^aeiou]ý(?!r$)[lmnrz]|[aeo]ðlu|oðan|[à-ž]{4}"
    r"|õ$|ûc[sz]|ã[^oeis]|êd|œ[^ui]|^ý[^r]|^þ(ah|en|im|er)|j[šźľ]r|[hlb]š[rnh]"
    r"|[бвгджзклмнпрстфхцчшщ]й|[аеиоуэюя][ьы]|^[ьъы]|[бвгджзклмнпрстфхцчшщ]{5}|ς.|σ$|[ךםןףץ]."
)
_BETWEEN_WORDS = re.compile(r"[\0-@\[-`{-\x7f\u00a0\u3000]+")
_PUNCTUATION = "‘’‚“”„«»–—…•·€£°ºª№©®™´¿¡§½×"
# A sign that touches a word in this way is as likely to be a misread letter.
_STRAY_SIGN = re.compile(r"\w[‘„«£©®™¿¡§×·•‚]|^[^\w‘“„«][a-zA-Z]|^[ªº][a-z]")


def guess_encoding(data: bytes) -> str:
    """An encoding in which all of these bytes can be read."""
    readings = {}
    for encoding in _ENCODINGS:
        with suppress(UnicodeDecodeError):
            readings[encoding] = _faults(data.decode(encoding)[:_SAMPLE_BYTES])
    if min(readings.values()) > 0:
        from charset_normalizer import from_bytes

        for match in from_bytes(data, cp_isolation=_MULTI_BYTE):
            # Two bytes make one letter, so that chance fits these far more easily.
            readings[match.encoding] = _faults(str(match)[:_SAMPLE_BYTES]) + 1
    return min(readings, key=readings.__getitem__)


def _faults(text: str) -> int:
    words = {word for word in _BETWEEN_WORDS.split(text) if not word.isascii()}
    # An apostrophe deep in a word is likelier to be a Macintosh's í, as in María.
    apostrophes = sum(bool(re.search(r"[a-z]{2}’(?!s$)[a-z]", word)) for word in words)
    return apostrophes + sum(_word_faults(part) for word in words for part in re.split("[’´–—]", word))


def _word_faults(word: str) -> int:
    bare = word.strip(_PUNCTUATION)
    faults = int(bool(_STRAY_SIGN.search(word)))
    if bare.isascii():
        return faults
    if any(not unicodedata.category(char).startswith("L") for char in bare):
        return faults + 5
    lower = bare.replace("İ", "I").lower()
    faults += 3 * (not _WORD.fullmatch(lower)) + 2 * bool(_UNLIKELY.search(lower))
    # Capitals inside a word are known in plain letters only, as in McIntyre.
    inner = [at for at in range(1, len(bare)) if bare[at].isupper()]
    if not bare.replace("ß", "").isupper() and any(not bare[at - 1 : at + 1].isascii() for at in inner):
        return faults + 3
    return faults + (bare[0].islower() and not bare[0].isascii())
