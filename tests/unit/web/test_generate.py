import re

from thieves_protocol.formats import FORMATS
from thieves_web import generate

FILES = generate.generated()


def test_what_the_page_takes_from_the_protocol_is_not_stale():
    stale = [path.name for path, text in FILES.items() if path.read_text(encoding="utf-8") != text]
    assert not stale, "run `python -m thieves_web.generate`"


def test_the_page_names_no_event_format():
    static = next(path.parents[1] for path in FILES if path.name == "generated.js")
    written = [path for path in static.rglob("*.js") if path not in FILES]
    names = re.compile("|".join(FORMATS), re.IGNORECASE)
    assert written
    assert [path.name for path in written if names.search(path.read_text(encoding="utf-8"))] == []
