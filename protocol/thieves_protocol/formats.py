"""The names of the event formats. Their rules are in the server's `domain/event/formats/`."""

from collections.abc import Mapping
from typing import Literal

Format = Literal["all-play", "swiss", "round-robin", "knockout"]
DEFAULT_FORMAT: Format = "all-play"

# Each one's title.
FORMATS: Mapping[Format, str] = {
    "all-play": "All-play",
    "swiss": "Swiss",
    "round-robin": "Round-robin",
    "knockout": "Knockout",
}
