"""What one piece shows of the document that it came from: its words, its margins and its type.

Nothing here depends on the other pieces. Running heads and page numbers that were found in a mixed
pile cannot be trusted, so a page's edges are read afresh.
"""

import math
import re
import zlib
from collections import Counter
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from functools import cache, lru_cache
from itertools import pairwise
from statistics import median

import numpy as np
from numpy.typing import NDArray

from unshuffle.core.cancelling import checkpoint
from unshuffle.core.layout import Layout, Line
from unshuffle.core.pieces import Piece
from unshuffle.models.book.model import read_lexicon
from unshuffle.models.cleaning import clean
from unshuffle.models.loading import SHIPPED
from unshuffle.text.scripts import KANA_AND_HAN

Bag = tuple[NDArray[np.uint32], NDArray[np.float32]]  # hashed things, and the weight of each

_MOST_CHARACTERS = 12_000
_EDGE_WORDS = 12
_EDGE_LINES = 3
_MARGIN = 0.14  # of a page's height
_COMMON, _RAREST = 150, 20_000  # ranks of words
_STEM = 5  # letters
# Chinese and Japanese have no spaces, so their words are taken to be pairs of characters.
_WORD = re.compile(rf"[{KANA_AND_HAN}]{{1,2}}|[^\W\d_{KANA_AND_HAN}]+|\d{{3,}}")
_NAME = re.compile(r"(?<=[a-z,;] )[A-Z]\w+|\b[A-Z]{2,}\b")
_MARK = re.compile(r"[^a-zA-Z0-9\s]")
_NUMERAL = re.compile(r"(?<![\d.,])\d+(?![.,]?\d)")
_FOLIO = re.compile(r"\W{0,2}(\d{1,3})\W{0,2}")
_DIGITS = re.compile(r"\d+")
_FAMILY = re.compile(r"[A-Za-z][a-z]+|[A-Z]{2}")


@dataclass(frozen=True)
class Traits:
    bags: dict[str, Bag]
    measures: dict[str, float]  # one that cannot be taken is left out
    numerals: frozenset[tuple[str, int]]  # near an edge, each with where it stands


def traits_of(piece: Piece) -> Traits:
    checkpoint()
    layout = piece.layout
    lines = [x for x in layout.lines if x.kind != "line number"] if layout else []
    if layout and lines:
        text = clean(" ".join(line.text for line in lines))
        edges = _edge_lines(layout, lines)
    else:
        number = str(piece.printed_number.value) if piece.printed_number else ""
        text = clean(f"{piece.head} {piece.text} {piece.foot or number * (not piece.head)}")
        top, foot = text.split(maxsplit=_EDGE_WORDS), text.rsplit(maxsplit=_EDGE_WORDS)
        edges = [("top", " ".join(top[:_EDGE_WORDS])), ("foot", " ".join(foot[-_EDGE_WORDS:]))]
    bags, measures = _wording(text[:_MOST_CHARACTERS])
    bags |= _heads(edges)
    if layout:
        long, short = max(layout.width, layout.height), min(layout.width, layout.height)
        bags["paper"] = _bag({f"{long:.1f} {short:.1f}": 1})
        measures |= {"area": _log(long * short), "shape": _log(long) - _log(short)}
        measures |= {"wide": layout.width > layout.height, "scanned": layout.scanned}
        if lines:
            bags |= _type(lines)
            measures |= _text_block(layout, lines)
    numerals = [(place, x[-4:]) for place, line in edges for x in _NUMERAL.findall(line)]
    # A number on a line of its own may follow the text, at any height.
    lowest = sorted(lines, key=lambda line: line.baseline)[-_EDGE_LINES:]
    numerals += [("below", found[1]) for x in lowest if (found := _FOLIO.fullmatch(x.text))]
    return Traits(bags, measures, frozenset((place, int(x)) for place, x in numerals))


def _edge_lines(layout: Layout, lines: list[Line]) -> list[tuple[str, str]]:
    """Each with a name for its place, which a scan does not keep from page to page."""
    rows = sorted(lines, key=lambda line: line.baseline)
    margin = _MARGIN * layout.height
    top = [x for x in rows[:_EDGE_LINES] if x.baseline <= max(margin, rows[0].baseline + 1)]
    floor = min(layout.height - margin, rows[-1].baseline - 1)
    foot = [line for line in rows[-_EDGE_LINES:] if line.baseline >= floor]
    return [
        (edge if layout.scanned else f"{edge} {line.baseline:.0f}", line.text)
        for edge, own in (("top", top), ("foot", foot), ("top", layout.of_kind("stamp")))
        for line in own
    ]


def _wording(text: str) -> tuple[dict[str, Bag], dict[str, float]]:
    words = _WORD.findall(text.lower())
    counts = Counter(words)
    rare = {word: (1 + math.log(n)) * r for word, n in counts.items() if (r := _rarity(word))}
    stems: dict[str, float] = {}
    for word, weight in rare.items():
        stems[word[:_STEM]] = max(stems.get(word[:_STEM], 0), weight)
    names = Counter(name.lower() for name in _NAME.findall(text))
    bags = {
        "words": _bag(rare),
        "stems": _bag(stems),
        "names": _bag({x: (1 + math.log(n)) * _rarity(x) for x, n in names.items()}),
        "common": _rooted(Counter({x: n for x, n in counts.items() if x not in rare})),
        "phrases": _bag({f"{a} {b}": 1 for a, b in pairwise(words) if a in rare or b in rare}),
        "marks": _rooted(Counter(_MARK.findall(text))),
    }
    measures = {"length": math.log1p(len(text))}
    if words:
        measures |= {
            "word_length": sum(map(len, words)) / len(words),
            "sentence_length": math.log(len(words) / (1 + text.count(". "))),
            "rarity": sum(n * _rarity(word) for word, n in counts.items()) / len(words),
            "digits": math.sqrt(len(_DIGITS.findall(text)) / len(words)),
        }
    return bags, measures


def _heads(edges: list[tuple[str, str]]) -> dict[str, Bag]:
    masked = [_DIGITS.sub("#", line.lower()) for _, line in edges]
    return {
        "head_lines": _bag({line: math.sqrt(len(line)) for line in masked}),
        "head_phrases": _counted(pair for x in masked for pair in pairwise(["", *x.split(), ""])),
        "head_codes": _counted(
            x for _, line in edges for x in line.split() if _DIGITS.search(x) and x[3:]
        ),
        "head_places": _counted(place for place, _ in edges),
    }


def _type(lines: list[Line]) -> dict[str, Bag]:
    def by_length(things: Iterable[object]) -> Bag:
        lengths = Counter[object]()
        for thing, line in zip(things, lines, strict=True):
            lengths[thing] += len(line.text) * bool(thing)
        return _rooted(lengths)

    families = (_FAMILY.search(line.font) for line in lines)
    return {
        "fonts": by_length(line.font for line in lines),
        "font_set": _counted({line.font for line in lines if line.font}),
        "families": by_length(family and family[0] for family in families),
        "sizes": by_length(round(line.size, 1) for line in lines),
        "faces": _counted({(line.font, round(line.size, 1)) for line in lines}),
        "lefts": _counted(round(line.left, 1) for line in lines),
        "rights": _counted(round(line.right) for line in lines),
        "leadings": _counted(round(b.baseline - a.baseline, 1) for a, b in pairwise(lines)),
    }


def _text_block(layout: Layout, lines: list[Line]) -> dict[str, float]:
    """Measures that survive scanning."""
    full = sorted(lines, key=lambda line: len(line.text))[len(lines) // 2 :]
    left, right = min(line.left for line in full), max(line.right for line in full)
    width = layout.width or 1
    measures = {
        "size": _log(median(line.size for line in full)),
        "pitch": _log(median((x.right - x.left) / (len(x.text) or 1) for x in full)),
        "measure": _log(median(line.right - line.left for line in full)),
        "block": (right - left) / width,
        "margin": min(left, width - right) / width,
        "top": min(line.baseline for line in lines) / (layout.height or 1),
        "bottom": max(line.baseline for line in lines) / (layout.height or 1),
    }
    largest = _log(max(line.size * bool(line.text[3:]) for line in lines))
    measures["display"] = min(max(largest - measures["size"], 0), 1)  # high on a title page
    steps = [b.baseline - a.baseline for a, b in pairwise(lines) if b.baseline > a.baseline + 1]
    return measures | ({"leading": _log(median(steps))} if steps else {})


@lru_cache(50_000)
def _rarity(word: str) -> float:
    """From 0, for the commonest English words, to 1."""
    rank = _ranks().get(word, _RAREST)
    return math.log(max(rank, _COMMON) / _COMMON) / math.log(_RAREST / _COMMON)


@cache
def _ranks() -> dict[str, int]:
    return {word: rank for rank, word in enumerate(read_lexicon(SHIPPED / "book").known)}


def _log(size: float) -> float:
    return math.log(max(size, 0.1))


def _counted(things: Iterable[object]) -> Bag:
    return _rooted(Counter(things))


def _rooted(counts: Mapping[object, int]) -> Bag:
    return _bag({str(thing): math.sqrt(count) for thing, count in counts.items()})


def _bag(weights: Mapping[str, float]) -> Bag:
    hashed = [zlib.crc32(thing.encode(errors="replace")) for thing in weights]
    return np.array(hashed, np.uint32), np.array(list(weights.values()), np.float32)
