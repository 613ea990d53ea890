"""The marks that open and close sentences and speech. Each set is a string of characters."""

import re

from unshuffle.text.languages import words

STOPS, WIDE_STOPS, WIDE_CLOSERS, OPENING_QUOTES, CLOSING_QUOTES = (
    "".join(words("marks", key))
    for key in ("stops", "wide_stops", "wide_closers", "opening_quotes", "closing_quotes")
)
SCENE_BREAK = re.compile(r"[-–—*_=~#•·⁂\s]+")  # if it is all of a block
_SENTENCE_END = re.compile(rf"[:{STOPS}{WIDE_STOPS}][\W_]*$")
_CLOSED = re.compile(rf"(?:[{STOPS}{WIDE_STOPS}]|--) ?[{CLOSING_QUOTES}{WIDE_CLOSERS})\]]*$")
_GOES_ON = ",;:)、"


def ends_sentence(text: str) -> bool:
    """Whether a stop or a colon follows the last word."""
    return bool(_SENTENCE_END.search(text.rstrip()[-20:]))


def ends_at_pause(cleaned: str) -> bool:
    """Whether a page, as a model sees it, ends between two sentences."""
    return bool(_CLOSED.search(cleaned[-10:]))


def starts_at_pause(cleaned: str) -> bool:
    """Whether it may. A script without capitals seldom shows that it does not."""
    first = cleaned.lstrip(f"{OPENING_QUOTES}([¿¡- ")[:1]
    return not first.islower() and first not in _GOES_ON
