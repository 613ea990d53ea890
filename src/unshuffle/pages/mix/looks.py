"""What a person sees on each page and at its two edges, as named numbers of about unit size."""

import math
import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from unshuffle.core.layout import ASIDE, Line
from unshuffle.core.pieces import PrintedNumber
from unshuffle.pages.counters import WEIGHTS, Counters
from unshuffle.pages.roles import WORD, SeenPage, find_roles
from unshuffle.text.marks import ends_sentence

Named = Iterator[tuple[str, float]]

_MARKS = {
    "digits": r"\d+",
    "capitals": r"\b[A-Z]{3,}\b",
    "stops": r"[.。] ",
    "years": r"\b(?:19|20)\d\d\b",
    "links": r"https?:|www\.",
    "mail": r"\w@\w",
    "rights": r"©|\(c\) ?\d{4}|[Cc]opyright|ISBN",
    "definitions": r"\((?:\w+ ){0,3}[\"“]|\([A-Z]{2,6}\)",
    "bullets": r"[•●▪■◦○➢\uf000-\uf8ff]",
}
_STARTS = {
    "digit": r"\d",
    "section": r"(?:\d+(?:\.\d+)*|[IVX]+|[A-Z])[.)]? +[^\W\d_a-z]",
    "one": r"(?:\w+ )?(?:1|I|A)\b(?!\.\d)",
    "item": r"\(?\w{1,4}\)|\[\d",
    "bullet": r"[•●▪■◦○➢\uf000-\uf8ff-]",
    "quote": r"[\"']",
}
_ENDS = {
    "colon": ":",
    "comma": ",，、",
    "semicolon": ";",
    "hyphen": "-",
    "bracket": ")]",
    "quote": "\"'",
}
_NEAR = 8  # lines, at an edge
_EDGE = 300  # characters


@dataclass(frozen=True)
class Frame:
    """Where a stack's full pages have their text. Heights are shares of the page's."""

    top: float
    bottom: float
    left: float
    right: float
    measure: float  # the width of a full line
    font: str

    @classmethod
    def of(cls, pages: Sequence[SeenPage]) -> "Frame":
        laid = [page for page in pages if page.lines]
        lines = [line for page in laid for line in page.running]
        if not lines:
            return cls(0, 1, 0, 1, 1, "")
        tops, bottoms = np.transpose([_extent(page) for page in laid])
        left, right = np.quantile([_margins(page) for page in laid], [0.25, 0.75], axis=0).mean(0)
        widths = [line.right - line.left for line in lines]
        fonts = Counter(line.font for line in lines)
        return cls(
            float(np.quantile(tops, 0.3)),
            float(np.quantile(bottoms, 0.75)),
            left,
            right,
            max(float(np.quantile(widths, 0.85)), 1),
            max(sorted(fonts), key=fonts.__getitem__),
        )


def page_looks(pages: Sequence[SeenPage], counters: Counters) -> list[dict[str, float]]:
    """A name that a page lacks stands for 0."""
    frame = Frame.of(pages)
    looks = [
        dict((*roles.items(), *_wording(page), *(_setting(page, frame) if page.lines else ())))
        for page, roles in zip(pages, find_roles(pages), strict=True)
    ]
    for name in (
        "length",
        "largest",
        "centred",
        "in usual size",
        "foot gap",
        "cover",
        "first page",
    ):
        values = np.array([look.get(name, 0.0) for look in looks])
        middle, rising = np.median(values), np.sort(values)
        for look, value in zip(looks, values, strict=True):
            look[f"{name}, over usual"] = value - middle
            look[f"{name}, alone highest"] = value > rising[-2] + 0.01
    kinds = {
        "head": [wording_of(page.piece.head) for page in pages],
        "foot": [wording_of(page.piece.foot) for page in pages],
        "shape": [shape_of(page) for page in pages],
        "title": [wording_of(page.headings[0]) for page in pages],
    }
    for name, own in kinds.items():
        counts = Counter(own)
        for look, kind in zip(looks, own, strict=True):
            look[f"has {name}"], look[f"{name} shared"] = bool(kind), (counts[kind] - 1) / len(own)
    for more in (_numbers(pages), _reach(pages), _counted(counters)):
        for look, added in zip(looks, more, strict=True):
            look.update(added)
    return looks


def cue_words(page: SeenPage) -> set[str]:
    """The words that may tell where a page belongs, each marked with where it stands."""
    body = (
        WORD.findall(page.piece.text[:40].lower())[:1],
        WORD.findall(page.piece.text[-40:].lower())[-1:],
    )
    places = {
        "": page.words,
        "heading ": WORD.findall(" ".join(text[:40] for text in page.headings).lower()),
        "start ": body[0],
        "end ": [] if ends_sentence(page.piece.text) else body[1],
    }
    return {place + word for place, words in places.items() for word in words if word.isalpha()}


def wording_of(text: str) -> str:
    return re.sub(r"\d+", "#", " ".join(text.lower().split()))


def shape_of(page: SeenPage) -> str:
    layout = page.piece.layout
    return f"{layout.width / max(layout.height, 1):.1f}" if layout else ""


def _wording(page: SeenPage) -> Named:
    text = page.piece.text or page.text
    yield "length", math.log(len(page.words) + 5) / 2 - 2.5
    for name, marks in _MARKS.items():
        yield name, math.log1p(page.density(re.compile(marks))) / 2
    yield "starts in lower case", text[:1].islower()
    yield "starts in upper case", text[:1].isupper()
    yield "starts in capitals", text[:12].isupper()
    for name, start in _STARTS.items():
        yield f"starts with {name}", bool(re.match(start, text))
    yield "ends a sentence", ends_sentence(text)
    yield "ends in a letter", text[-1:].isalpha()
    yield "ends in lower case", (text[-30:].split() or [""])[-1].islower()
    yield "ends in a digit", text[-1:].isdigit()
    for name, ends in _ENDS.items():
        yield f"ends in {name}", text.endswith(tuple(ends))
    yield "leaves a bracket open", text[-_EDGE:].rfind("(") > text[-_EDGE:].rfind(")")
    yield "closes a bracket", bool(re.match(r"[^(]{5,300}\)", text))


def _setting(page: SeenPage, frame: Frame) -> Named:
    layout, lines, em = page.piece.layout, page.lines, page.em
    assert layout is not None
    total = sum(len(line.text) for line in lines) or 1

    def share(chosen: Iterable[Line]) -> float:
        return math.sqrt(sum(len(line.text) for line in chosen) / total)

    def is_centred(line: Line) -> bool:
        is_inset = line.left > frame.left + 2 * em
        return is_inset and abs(line.left + line.right - layout.width) < 3 * em

    yield "laid out", 1
    yield "scanned", layout.scanned
    yield "landscape", layout.width > layout.height
    yield "largest", math.log2(max(page.largest, 0.5))
    yield "title's depth", 2 * page.title.baseline / max(layout.height, 1) if page.title else 2
    yield "in large type", share(line for line in lines if line.size > 1.15 * em)
    yield "in small type", share(line for line in lines if line.size < 0.93 * em)
    yield "in usual size", share(line for line in lines if abs(line.size / em - 1) < 0.05)
    yield "in usual font", share(line for line in lines if line.font == frame.font)
    yield "bold", share(line for line in lines if line.bold)
    yield "centred", share(filter(is_centred, lines))
    yield "in full lines", share(x for x in lines if x.right - x.left > 0.9 * frame.measure)
    for kind in ("heading", *sorted(ASIDE)):
        yield f"in {kind}", share(line for line in lines if line.kind == kind)
    area = sum(box.width * box.height for box in layout.drawings)
    yield "drawn", math.sqrt(min(1, max(0, area) / max(1, layout.width * layout.height)))

    (top, bottom), ems = _extent(page), layout.height / em
    yield "head gap", _eased((top - frame.top) * ems)
    yield "foot gap", _eased((frame.bottom - bottom) * ems)
    yield "empty below", 2 * (frame.bottom - bottom)
    yield "text starts low", _eased(page.running[0].top / em - frame.top * ems)
    yield "text ends high", _eased(frame.bottom * ems - page.running[-1].bottom / em)
    shifts = (np.array(_margins(page)) - (frame.left, frame.right)) / em
    yield "side", float(np.clip(2 * np.median([*shifts, 0]), -1, 1))  # where both margins move
    yield "table at head", min(lines, key=lambda line: line.top).kind == "table"
    above_notes = [line for line in lines if line.kind != "note"] or lines
    yield "table at foot", max(above_notes, key=lambda line: line.bottom).kind == "table"

    for edge, near in (("first", page.running[:_NEAR]), ("last", page.running[::-1][:_NEAR])):
        line = near[0]
        column = [x for x in near if x.left <= line.right and x.right >= line.left] or near
        yield f"{edge} line: heading", line.kind == "heading"
        yield f"{edge} line: bold", line.bold
        yield f"{edge} line: centred", is_centred(line)
        yield f"{edge} line: usual font", line.font == frame.font
        yield f"{edge} line: size", float(np.clip(2 * math.log2(max(line.size / em, 0.1)), -2, 3))
        yield f"{edge} line: width", min(2, (line.right - line.left) / frame.measure)
        yield f"{edge} line: indent", _eased((line.left - min(x.left for x in column)) / em)
        yield f"{edge} line: inset", _eased((line.left - frame.left) / em)
        yield f"{edge} line: slack", _eased((max(x.right for x in column) - line.right) / em)
        yield f"{edge} line: ends a sentence", ends_sentence(line.text)
        if len(near) > 1:
            yield f"{edge} line: apart", _eased(abs(near[1].baseline - line.baseline) / em - 1)


def _numbers(pages: Sequence[SeenPage]) -> Iterator[dict[str, float]]:
    numbers = [page.number for page in pages]
    counts = Counter(numbers)
    room = _room(counts)
    for number in numbers:
        if number is None:
            yield {"unnumbered, alone": 1 / counts[None], **room}
            continue
        yield {
            "numbered": 1,
            "roman": number.roman,
            "prefixed": bool(number.prefix),
            "number one": number.value == 1,
            "number two": number.value == 2,
            "number three": number.value == 3,
            "number's height": min(2, number.value / len(pages)),
            "number repeated": counts[number] > 1,
            "number is total": number.value == number.total,
            "number below total": number.value < (number.total or 0),
            **{f"number {step:+} absent": not counts[number.plus(step)] for step in (-2, -1, 1, 2)},
        }


def _room(counts: Counter[PrintedNumber | None]) -> dict[str, float]:
    """Whether the numbers leave places for all the pages that have none."""
    held = [number for number in counts if number]
    if len(held) < 2:
        return {}
    values = {number.value for number in held if number.series == min(held, key=_rank).series}
    in_front, inside = min(values) - 1, max(values) - min(values) + 1 - len(values)
    spare = counts[None] - in_front - inside
    return {
        "no room in front": in_front == 0,
        "room for one in front": in_front == 1,
        "room inside": min(1, inside / max(1, counts[None])),
        "one page spare": spare == 1,
        "pages spare": max(0, spare) / max(1, counts[None]),
    }


def _rank(number: PrintedNumber) -> tuple[bool, str]:
    return not number.roman, number.prefix


def _counted(counters: Counters) -> list[dict[str, float]]:
    """Where a page's sections, notes and so on stand among those of the others."""
    looks: list[dict[str, float]] = [defaultdict(float) for _ in range(counters.count)]
    for series in counters.series:
        weight = WEIGHTS[f"{series.kind}_before"] / 3 * min(1, len(series.spans) / 4)
        for (page, span), rank in zip(series.spans.items(), series.ranks(), strict=True):
            look, sure = looks[page], weight * span.sureness
            look[f"counts {series.kind}"] = span.sureness
            look["counted"] += sure / 2
            look["count's height"] += sure * rank / 2
            look["opens a count"] += sure * (rank == -1) / 2
            look["closes a count"] += sure * (rank == 1) / 2
            if series.kind in ("section", "contents"):
                look[f"{series.kind}: height"] = sure * rank
                look[f"{series.kind}: lowest"] = sure * (rank == -1)
                look[f"{series.kind}: highest"] = sure * (rank == 1)
    return looks


def _reach(pages: Sequence[SeenPage]) -> Iterator[dict[str, float]]:
    """Titles and summaries are made of words that the whole document uses."""
    holders = Counter(word for page in pages for word in set(page.words))
    furniture = Counter(
        word for p in pages for word in set(WORD.findall(f"{p.piece.head} {p.piece.foot}".lower()))
    )
    for page in pages:
        own = np.array([holders[word] - 1 for word in sorted(set(page.words))] or [0])
        title = page.title.text if page.title else page.text[:60]
        named = [word for word in WORD.findall(title.lower()) if word.isalpha()] or [""]
        yield {
            "words of its own": 2 * float(np.mean(own == 0)),
            "words spread": 2 * float(own.mean()) / len(pages),
            "title spread": sum(holders[word] for word in named) / len(named) / len(pages),
            "title in furniture": sum(furniture[word] for word in named) / len(named) / len(pages),
        }


def _extent(page: SeenPage) -> tuple[float, float]:
    """The top and bottom of its text and pictures, as shares of its height."""
    layout = page.piece.layout
    assert layout is not None
    height = max(layout.height, 1)
    pictures = [box for box in layout.drawings if 0.1 < box.height / height < 0.85]
    tops = [*(line.top for line in page.lines), *(box.top for box in pictures)]
    bottoms = [*(line.bottom for line in page.lines), *(box.bottom for box in pictures)]
    return min(tops) / height, max(bottoms) / height


def _margins(page: SeenPage) -> tuple[float, float]:
    stray = len(page.running) // 10
    lefts, rights = sorted(x.left for x in page.running), sorted(x.right for x in page.running)
    return lefts[stray], rights[-1 - stray]


def _eased(ems: float) -> float:
    return math.asinh(ems) / 2
