"""The stretches of a text that no sentence crosses: paragraphs and list items."""

import re
from collections import Counter
from collections.abc import Iterator
from itertools import pairwise

_BREAK = r"(?:\r\n|[\n\r\x85\u2028])"
_BLANK_LINE = re.compile(rf"(?>{_BREAK})[^\S\r\n\x85\u2028]*+{_BREAK}|\u2029")
_ITEM = re.compile(
    r"(?:^|(?<=[\n\r\x85\u2028]))[ \t]*+"
    r"(?:(?P<bullet>[-*+•◦▪‣–—])|\(?(?P<count>\d{1,4}|[A-Za-z])[.)])[ \t]"
)


def passage_spans(text: str) -> Iterator[tuple[int, int]]:
    """Spans that cover all of `text`, white space included."""
    cuts = [0, *(blank.end() for blank in _BLANK_LINE.finditer(text)), len(text)]
    for start, end in pairwise(cuts):
        items = [start + offset for offset in _item_starts(text[start:end])]
        yield from pairwise([start, *items, end])


def _item_starts(paragraph: str) -> list[int]:
    """A wrapped line can begin with a number or a dash by chance, so an item needs company."""
    if len(paragraph.splitlines()) < 2:
        return []
    items = list(_ITEM.finditer(paragraph))
    bullets = Counter(item["bullet"] for item in items)
    counts = {_value(item["count"]) for item in items if item["count"]}
    starts = [
        item.start()
        for item in items
        if (
            bullets[item["bullet"]] > 1
            if item["bullet"]
            else counts & {_value(item["count"]) - 1, _value(item["count"]) + 1}
        )
    ]
    # A list does not begin in the middle of a sentence.
    lead = paragraph[: starts[0]].rstrip() if starts else ""
    is_heading = len(lead.splitlines()) == 1 and len(lead) < 40
    return starts if not lead or lead[-1] in ":.!?" or is_heading else []


def _value(count: str) -> int:
    """Letters lie far below zero, so that none is the neighbour of a number."""
    return int(count) if count.isdigit() else ord(count) - 1000
