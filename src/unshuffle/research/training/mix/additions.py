"""Pages that real documents often end with, and the training set seldom does."""

import random
import re
from collections.abc import Iterator, Sequence
from dataclasses import replace

from unshuffle.core.layout import Layout, Line
from unshuffle.core.pieces import Piece
from unshuffle.pages.printed import page_pieces
from unshuffle.pages.reading.rows import type_size

_BACK_COVER, _ENCLOSURE = 0.45, 0.35  # of the documents that could have one
_SPARSE = 70  # words
_LONGEST_HOST, _LONGEST_ENCLOSURE = 34, 6  # pages
_CONTACT = re.compile(r"\w@\w|www\.|https?:|©")
_INVITATIONS = (
    "For more information, please contact",
    "To learn more, visit",
    "Questions and comments are welcome",
    "Thank you",
    "Contact us",
    "Published by",
)


def with_additions(
    document: Sequence[Piece], other: Sequence[Piece], chance: random.Random
) -> Iterator[list[Piece]]:
    """Now and then: the document with a back cover, and with the start of `other` enclosed."""
    own, enclosed = ([piece.layout for piece in x if piece.layout] for x in (document, other))
    if _is_sparse(own[0]) and not _is_sparse(own[-1]) and chance.random() < _BACK_COVER:
        yield page_pieces([*own, _back_cover(own, chance)])
    enclosed = enclosed[: chance.randint(2, _LONGEST_ENCLOSURE)]
    is_fit = 0 < 2 * len(enclosed) <= len(own) <= _LONGEST_HOST and not _is_sparse(enclosed[0])
    if is_fit and chance.random() < _ENCLOSURE:
        yield page_pieces([*own, *enclosed])


def _is_sparse(page: Layout) -> bool:
    return 0 < sum(len(line.text.split()) for line in page.lines) < _SPARSE


def _back_cover(pages: Sequence[Layout], chance: random.Random) -> Layout:
    """Its title again, a publisher's mark, an address: one of these or more, at any height."""
    cover, lines = pages[0], [line for page in pages for line in page.lines]
    em, title = type_size(lines), max(cover.lines, key=lambda line: line.size)
    names = [x for x in lines if x.kind in ("head", "foot") and x.text[:3].isalpha()]
    name = " ".join(chance.choice([*names[:4], *cover.lines]).text.split()[:3])
    contacts = [line.text for line in lines if _CONTACT.search(line.text) and len(line.text) < 70]
    domain = re.sub(r"\W", "", name.lower())[:12]
    contacts += [f"www.{domain}.org", f"info@{domain}.org"]
    address = [chance.choice(_INVITATIONS), *chance.sample(contacts, 2)][chance.randrange(3) :]
    shrunk, small = chance.uniform(0.5, 0.9), em * chance.uniform(0.9, 1.9)
    again = [(x.text, shrunk * x.size) for x in cover.lines if x.size > 0.6 * title.size][:3]
    mark = [(name.upper(), title.size * chance.uniform(0.4, 2.5))]
    below = [(text, small) for text in address]
    rows = chance.choice([mark, below, again + below, below + mark])
    height = sum(1.4 * size for _, size in rows)
    baseline = max(0, 0.95 * cover.height - height) * min(1, chance.uniform(0.15, 1.3))
    is_centred, laid = chance.random() < 0.5, []
    for text, size in rows:
        baseline += 1.4 * size
        width = min(0.5 * size * len(text), 0.8 * cover.width)
        left = (cover.width - width) / 2 if is_centred else cover.width / 10
        laid.append(Line(text, left, left + width, baseline, size, title.bold, title.font))
    return replace(cover, lines=tuple(laid), drawings=cover.drawings[: chance.randrange(4)])
