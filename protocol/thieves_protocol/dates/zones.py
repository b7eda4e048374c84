"""Time zones as people type them."""

import re
from difflib import get_close_matches
from functools import cache
from zoneinfo import available_timezones

from ..errors import BadInput
from ..text import quoted

_LONGEST = 60
# The database knows many of these words, but as another place's, or as an offset with no summer time.
_LIKELY = {
    word: zones.split()
    for words, zones in {
        "est edt et eastern east": "America/New_York America/Toronto Australia/Sydney",
        "cst cdt ct central": "America/Chicago America/Mexico_City Asia/Shanghai",
        "mst mdt mt mountain": "America/Denver America/Phoenix",
        "pst pdt pt pacific": "America/Los_Angeles America/Vancouver",
        "ast adt atlantic san_juan": "America/Halifax America/Puerto_Rico",
        "hst": "Pacific/Honolulu",
        "gmt bst uk greenwich": "Europe/London UTC",
        "wet west": "Europe/Lisbon Australia/Perth",
        "cet cest met mez mesz": "Europe/Berlin Europe/Paris",
        "eet eest": "Europe/Athens Europe/Helsinki",
        "msk petersburg": "Europe/Moscow",
        "ist": "Asia/Kolkata Europe/Dublin Asia/Jerusalem",
        "jst": "Asia/Tokyo",
        "aest aedt act": "Australia/Sydney Australia/Brisbane",
        "acst acdt north south": "Australia/Adelaide Australia/Darwin",
        "nzst nzdt": "Pacific/Auckland",
        "cordoba": "Europe/Madrid America/Argentina/Cordoba",
        "victoria": "Australia/Melbourne America/Vancouver",
        "samoa": "Pacific/Apia Pacific/Pago_Pago",
    }.items()
    for word in words.split()
}
# `Etc/GMT+2` is two hours behind UTC, where whoever types it means two hours ahead.
_NO_PLACE = re.compile(r"localtime|Factory|GMT.*|Etc/GMT[+-][1-9].*")
# The last word of these names is a research station, a village or no place at all.
_NOT_BY_CITY = re.compile(
    r"Antarctica/.*|America/(Indiana|Kentucky|North_Dakota)/.*|.*/(General|Continental)"
)


def parse_zone(text: str) -> str:
    """The proper name of a zone such as `europe/berlin`, `New York` or `UTC`. Raises BadInput."""
    word, zones = "_".join(text[:_LONGEST].lower().split()), _zones()
    likely = _LIKELY.get(re.sub(r"(_standard|_daylight)?_time$", "", word))
    if word in zones and not likely:
        return zones[word]
    if not likely and not re.search("[0-9]", word):
        likely = [zones[it] for it in get_close_matches(word, zones.keys() - _LIKELY.keys(), cutoff=0.8)]
    if likely:
        choices = " or ".join(dict.fromkeys(likely))
        raise BadInput(f"{quoted(text)} is not one place's time zone: do you mean {choices}?")
    raise BadInput(f"{quoted(text)} is not a time zone: write it like Europe/Berlin or America/New_York")


@cache
def _zones() -> dict[str, str]:
    """Each zone by its name in lower case, and by its city alone."""
    names = sorted(name for name in available_timezones() if not _NO_PLACE.fullmatch(name))
    cities = [name for name in names if not (name.startswith("Etc/") or _NOT_BY_CITY.fullmatch(name))]
    return {it.lower().rpartition("/")[2]: it for it in cities} | {it.lower(): it for it in names}
