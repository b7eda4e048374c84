from typing import get_args

from thieves_protocol.formats import DEFAULT_FORMAT, FORMATS
from thieves_protocol.messages.events import Format


def test_a_client_can_draw_every_format_that_the_wire_allows():
    assert tuple(FORMATS) == get_args(Format), "both must be in the same order"


def test_the_default_comes_first_since_a_form_starts_on_its_first_choice():
    assert next(iter(FORMATS)) == DEFAULT_FORMAT
