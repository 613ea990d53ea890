"""What part a page plays in its document, as its layout and a few words show."""

import re
from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cache, cached_property

import numpy as np

from unshuffle.core.layout import ASIDE, RUNNING, Line
from unshuffle.core.pieces import Piece, PrintedNumber
from unshuffle.text.languages import pattern
from unshuffle.text.scripts import KANA_AND_HAN

# A word, a number, or one character of a script without spaces.
WORD = re.compile(rf"[{KANA_AND_HAN}]|[^\W\d_{KANA_AND_HAN}]+|\d+")
_LEADER = re.compile(r"(?:[.·…] ?){3,} ?[\dxvi]{1,4}\b")
_ENDS_IN_NUMBER = re.compile(r"[^\W\d_][ .]+\d{1,3}$")
_CITATION = re.compile(r"[ (](?:19|20)\d\d[a-z]?(?:\)?\.|, pp)|\bdoi\b|\bpp\. ?\d|\[\d+\] [A-Z]")
_SIGNING = re.compile(r"/s/|\b(?:By|Name|Title|Its|Dated?) ?:|_{8,}")
_INDEX_ENTRY = re.compile(r"[^\W\d_], \d{1,3}\b")
_HEADING_NUMBER = r"\W*(?:(?:[\d.]+|[IVX]+|[A-Z])\W+)?"
_LONGEST_HEADING = 60  # characters
_OPENING = 3  # lines
_LOWEST_TITLE = 0.85  # of the page's height


@dataclass(frozen=True)
class SeenPage:
    """A page, beside the size of its stack's ordinary type. Plain text has no lines."""

    piece: Piece
    em: float

    @cached_property
    def lines(self) -> list[Line]:
        """All but the furniture."""
        return self.piece.layout.of_kind(*RUNNING, *ASIDE) if self.piece.layout else []

    @cached_property
    def running(self) -> list[Line]:
        return [line for line in self.lines if line.kind in RUNNING] or self.lines

    @cached_property
    def text(self) -> str:
        return " ".join(line.text for line in self.lines) or self.piece.text

    @cached_property
    def words(self) -> list[str]:
        return WORD.findall(self.text.lower())

    @cached_property
    def headings(self) -> list[str]:
        """The opening lines, and later ones that stand out."""
        texts = [
            line.text
            for place, line in enumerate(self.running)
            if place < _OPENING or line.kind == "heading" or line.bold or line.text.isupper()
        ]
        return texts or [self.text[:_LONGEST_HEADING]]

    @property
    def number(self) -> PrintedNumber | None:
        """In plain text a number shows nothing that `numbering` does not make better use of."""
        return self.piece.printed_number if self.piece.layout else None

    @cached_property
    def title(self) -> Line | None:
        """Its largest line of words. What stands at the very foot is a publisher's mark."""
        floor = _LOWEST_TITLE * self.piece.layout.height if self.piece.layout else 0
        worded = (x for x in self.lines if sum(map(str.isalpha, x.text[:9])) > 1)
        return max((x for x in worded if x.baseline < floor), key=lambda x: x.size, default=None)

    @property
    def largest(self) -> float:
        """The size of its title, in ems."""
        return self.title.size / self.em if self.title else 1.0

    def is_headed(self, role: str, *, at_top: bool = False) -> bool:
        """A running head counts too, and so marks every page of its part."""
        headings = self.piece.head.splitlines() + self.headings[: _OPENING if at_top else None]
        return any(
            len(text) <= _LONGEST_HEADING and _heading(role).match(text) for text in headings
        )

    def density(self, marks: re.Pattern[str]) -> float:
        """How many there are in a hundred words."""
        return 100 * len(marks.findall(self.text)) / (len(self.words) + 20)


def see_pages(pieces: Sequence[Piece]) -> list[SeenPage]:
    sizes = Counter[float]()
    for piece in pieces:
        for line in piece.layout.of_kind(*RUNNING) if piece.layout else ():
            sizes[round(line.size, 1)] += len(line.text)
    rising = sorted(sizes) or [1.0]
    reached = np.cumsum([sizes[size] for size in rising])
    em = rising[int(np.searchsorted(reached, reached[-1] / 2))]
    return [SeenPage(piece, max(em, 0.1)) for piece in pieces]


def find_roles(pages: Sequence[SeenPage]) -> list[dict[str, float]]:
    """For each page, how much it looks the part of each role, from 0 to 1. Body is the rest."""
    largest = sorted(page.largest for page in pages)
    usual_words = float(np.median([len(page.words) for page in pages]))

    def roles(page: SeenPage) -> dict[str, float]:
        stands_out = _ramp(page.largest / largest[len(largest) // 2], 1, 1.3)
        title = stands_out * _ramp(page.largest / largest[-1], 0.7, 1)
        fullness = _ramp(len(page.words) / (usual_words + 40), 0.3, 0.6)
        found = {role: float(judge(page)) for role, judge in _JUDGES.items()}
        title *= 1 - max(found["contents"], found["appendix"], found["index"])
        return {"cover": title * (1 - fullness), "first page": title * fullness, **found}

    return [roles(page) for page in pages]


def _contents(page: SeenPage) -> float:
    numbered = sum(bool(_ENDS_IN_NUMBER.search(line.text[-30:])) for line in page.lines)
    listing = max(
        _ramp(page.density(_LEADER), 1, 4), _ramp(numbered / (len(page.lines) + 5), 0.3, 0.7)
    )
    return max(listing, 0.8 * page.is_headed("contents", at_top=True) * (0.5 + (numbered > 2) / 2))


def _references(page: SeenPage) -> float:
    return min(1, _ramp(page.density(_CITATION), 1, 4) + 0.6 * page.is_headed("references"))


def _signatures(page: SeenPage) -> float:
    is_said = bool(_anywhere("signatures").search(page.text))
    return min(1, _ramp(len(_SIGNING.findall(page.text)), 0, 5) + 0.4 * is_said)


def _index(page: SeenPage) -> float:
    return min(
        1, _ramp(page.density(_INDEX_ENTRY), 5, 15) + page.is_headed("index", at_top=True) / 2
    )


_JUDGES: dict[str, Callable[[SeenPage], float]] = {
    "contents": _contents,
    "opening": lambda page: page.is_headed("opening"),
    "closing": lambda page: page.is_headed("closing"),
    "references": _references,
    "signatures": _signatures,
    "appendix": lambda page: page.is_headed("appendix", at_top=True),
    "index": _index,
}


@cache
def _heading(role: str) -> re.Pattern[str]:
    return re.compile(rf"{_HEADING_NUMBER}{pattern('roles', role)}(?![a-z])", re.IGNORECASE)


@cache
def _anywhere(role: str) -> re.Pattern[str]:
    return re.compile(pattern("roles", role), re.IGNORECASE)


def _ramp(value: float, low: float, high: float) -> float:
    return min(1.0, max(0.0, (value - low) / (high - low)))
