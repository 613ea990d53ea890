"""What a person sees when one page is laid after another, as named tables [earlier, later]."""

import re
from collections import defaultdict
from collections.abc import Collection, Hashable, Iterator, Sequence
from itertools import pairwise

import numpy as np
from numpy.typing import NDArray

from unshuffle.core.cancelling import checkpoint
from unshuffle.core.evidence import Evidence
from unshuffle.core.layout import Line
from unshuffle.pages.broken_words import broken_word_evidence
from unshuffle.pages.counters import NAMES, WEIGHTS, Counters
from unshuffle.pages.mix.looks import shape_of, wording_of
from unshuffle.pages.roles import WORD, SeenPage
from unshuffle.solve.chaining import join_chances

Table = NDArray[np.floating] | NDArray[np.bool_]
Tables = Iterator[tuple[str, Table]]
Bags = Sequence[Collection[Hashable]]

_MOST_HOLDERS = 60  # a mark that more pages have says little, and is slow to pair
_EDGE_WORDS, _EDGE_LINES = 50, 6
_STEM = 5  # letters
_LABEL = re.compile(r"\b([A-ZА-Я][^\W\d_]{2})[^\W\d_]*\.? ?(\d+(?:[.-]\d+)?)|([図图表]) ?(\d+)")
_DEFINED = re.compile(
    r"[\"“]([A-Z][^\W\d_]+)(?: \w+){0,3}[\"”](?:\)| means| shall)|\(([A-Z]{2,7})s?\)"
)
_NAME = re.compile(r"\b[A-Z][^\W\d_]+")
_UNBROKEN = ("section", "paragraph", "note", "figure", "equation", "reference", "line", "contents")


def pair_tables(pages: Sequence[SeenPage], model: Evidence, counters: Counters) -> Tables:
    for tables in (
        _model(model),
        _counters(counters),
        _numbers(pages),
        _words(pages),
        _mentions(pages),
        _likeness(pages),
        _setting(pages),
    ):
        for table in tables:
            checkpoint()
            yield table


def _model(model: Evidence) -> Tables:
    chances = join_chances(model)
    yield "model's chance", 2 * chances
    yield "model's odds", np.log(len(model) * chances + 1e-3).clip(max=3.5) / 2
    yield "model's order", np.tanh(len(model) * (model.before - model.before.T) / 4)


def _counters(counters: Counters) -> Tables:
    """Each kind, and all together: most kinds are too rare to be learnt alone."""
    for name in NAMES:
        if counters.pairs.get(name):
            evidence = counters.evidence({name: 1})
            yield name, evidence.next + evidence.before - evidence.before.T
    pooled = counters.evidence(WEIGHTS)
    runs_on, precedes = np.log1p(pooled.next), np.log1p(pooled.before)
    yield "counters run on", runs_on
    yield "counters run back", runs_on.T
    yield "counters rise", precedes
    yield "counters fall", precedes.T
    rises = np.zeros_like(precedes, dtype=np.float32)
    for series in counters.series:
        pages, spans = list(series.spans), series.spans.values()
        ranks = np.array(series.ranks())
        sureness = (
            np.array([span.sureness for span in spans]) * WEIGHTS[f"{series.kind}_before"] / 3
        )
        rises[np.ix_(pages, pages)] += np.sign(ranks - ranks[:, None]) * np.outer(
            sureness, sureness
        )
    yield "counters' order", rises
    for name in ("section_both", "item_both", "note_both", "paragraph_both", "contents_both"):
        yield name, counters.evidence({name: 1}).next
    broken = counters.evidence({f"{kind}_both": 1 for kind in _UNBROKEN}).next
    yield "counters break off", broken * (runs_on == 0)


def _numbers(pages: Sequence[SeenPage]) -> Tables:
    numbers = [page.number for page in pages]
    values = np.array([np.nan if n is None else n.value for n in numbers], dtype=np.float32)
    alike = _equal([n and n.series for n in numbers])
    steps = np.where(alike, values - values[:, None], np.nan)
    yield "same series", alike
    yield "same place for number", _equal([n and n.slot for n in numbers])
    yield "same total", _equal([n and n.total for n in numbers])
    for step in (-1, 0, 1, 2):
        yield f"number {step:+}", steps == step
    yield "number rises", np.sign(np.nan_to_num(steps))
    yield "prefix rises", _rising([n.prefix if n else "" for n in numbers])


def _words(pages: Sequence[SeenPage]) -> Tables:
    texts = [page.piece.text for page in pages]
    words = [set(page.words) for page in pages]
    phrases = [set(pairwise(page.words)) for page in pages]
    body = [WORD.findall(text.lower()) for text in texts]
    tails, heads = [{*own[-_EDGE_WORDS:]} for own in body], [{*own[:_EDGE_WORDS]} for own in body]
    titles = [set(WORD.findall(" ".join(page.headings).lower())) for page in pages]
    yield from _similar("words", words, words)
    yield from _topics([{word[:_STEM] for word in own} for own in words])
    yield from _similar("phrases", phrases, phrases)
    yield from _similar("edges", tails, heads)
    yield from _similar("end and page", tails, words)
    yield from _similar("page and start", words, heads)
    yield from _similar("headings", titles, titles)
    yield from _similar("page and headings", words, titles)
    yield "repeats", 2 * _covered(phrases, phrases) ** 2
    yield "broken word", broken_word_evidence(texts).next > 0
    # The stack's own phrases tell what may run over a break, in any language.
    following = defaultdict(list)
    for own in phrases:
        for a, b in own:
            following[a].append(b)
    ends = [set(following[own[-1]] if own else ()) for own in body]
    yield "known phrase", _covered([set(own[:1]) for own in body], ends).T


def _topics(stems: Bags) -> Tables:
    """Two slides of one section may share no word, and yet have the same close neighbours."""
    tables = dict(_similar("stems", stems, stems))
    yield from tables.items()
    reach = np.square(tables["stems most alike"]) + np.eye(len(stems), dtype=np.float32)
    reach /= np.linalg.norm(reach, axis=1, keepdims=True)
    yield "same neighbours", 2 * reach @ reach.T


def _mentions(pages: Sequence[SeenPage]) -> Tables:
    """A figure stands near its mention, and a term is defined before it is used."""
    mentioned = [set(_LABEL.findall(page.piece.text)) for page in pages]
    captions = [
        {
            found.groups("")
            for x in page.lines
            if x.kind == "caption" and (found := _LABEL.match(x.text))
        }
        for page in pages
    ]
    shown = _covered(captions, mentioned)
    yield "figure mentioned after", shown
    yield "figure mentioned before", shown.T
    defined = [{a or b for a, b in _DEFINED.findall(page.text)} for page in pages]
    used = [set(_NAME.findall(page.text)) - own for page, own in zip(pages, defined, strict=True)]
    uses = np.log1p(_covered(defined, used) * np.array([[len(own)] for own in defined]))
    yield "defines", uses
    yield "uses", uses.T


def _likeness(pages: Sequence[SeenPage]) -> Tables:
    heads, foots = (
        [wording_of(getattr(p.piece, side)) for p in pages] for side in ("head", "foot")
    )
    furniture = [set(WORD.findall(f"{a} {b}")) for a, b in zip(heads, foots, strict=True)]
    yield "same head", _equal(heads)
    yield "same foot", _equal(foots)
    yield "same shape", _equal([shape_of(page) for page in pages])
    titles = [page.headings[0] for page in pages]
    yield "same title", _equal([wording_of(title)[:25] for title in titles])
    yield "title rises", _equal([*map(wording_of, titles)]) * _rising(titles)
    yield from _similar("furniture", furniture, furniture)
    named = [set(WORD.findall(" ".join(page.headings[:2]).lower())) for page in pages]
    yield from _similar("title and furniture", named, furniture)
    largest = [set(WORD.findall(p.title.text.lower() if p.title else "")) for p in pages]
    yield from _similar("titles", largest, largest)
    drawn = [
        {tuple(map(round, box)) for box in page.piece.layout.drawings} if page.piece.layout else ()
        for page in pages
    ]
    yield from _similar("drawings", drawn, drawn)


def _setting(pages: Sequence[SeenPage]) -> Tables:
    def styles(lines: Sequence[Line], em: float) -> set[Hashable]:
        return {(line.font, round(10 * line.size / em), line.bold) for line in lines}

    def places(lines: Sequence[Line], em: float) -> set[Hashable]:
        return {
            (round(2 * line.left / em), round(10 * line.size / em), line.kind) for line in lines
        }

    seen = [([line for line in page.lines if line.kind != "note"], page.em) for page in pages]
    for name, marks in (("type", styles), ("indents", places)):
        whole = [marks(lines, em) for lines, em in seen]
        tails = [marks(lines[-_EDGE_LINES:], em) for lines, em in seen]
        heads = [marks(lines[:_EDGE_LINES], em) for lines, em in seen]
        yield from _similar(name, whole, whole)
        yield from _similar(f"{name} at edges", tails, heads)
        lasts = [frozenset(marks(page.running[-1:], page.em)) for page in pages]
        firsts = [frozenset(marks(page.running[:1], page.em)) for page in pages]
        yield f"{name} runs on", _equal(lasts, firsts)


def _equal(earlier: Sequence[Hashable], later: Sequence[Hashable] | None = None) -> Table:
    """Nothing is equal to what is empty."""
    codes: dict[Hashable, int] = {}
    a, b = (
        np.array([codes.setdefault(value, len(codes) + 1) if value else 0 for value in values])
        for values in (earlier, later or earlier)
    )
    return np.asarray((a[:, None] == b) & (b > 0))


def _rising(texts: Sequence[str]) -> Table:
    ranks = np.unique(texts, return_inverse=True)[1].astype(np.float32)
    has = np.array([bool(text) for text in texts])
    return np.asarray(np.sign(ranks - ranks[:, None]) * (has & has[:, None]))


def _similar(name: str, earlier: Bags, later: Bags) -> Tables:
    """Cosines, in which rare marks count most, and how near each comes to the best of its pages."""
    shared, own, others = _shared(earlier, later)
    cosines = shared / np.sqrt(own[:, None] * others)
    yield f"{name} alike", 2 * np.sqrt(cosines)
    yield f"{name} most alike", cosines / np.sqrt(cosines.max(1)[:, None] * cosines.max(0) + 1e-4)


def _covered(earlier: Bags, later: Bags) -> Table:
    """How much of the earlier page's marks the later one has."""
    shared, own, _ = _shared(earlier, later)
    return np.asarray(shared / own[:, None])


def _shared(earlier: Bags, later: Bags) -> tuple[NDArray[np.float32], ...]:
    """The weight of the marks that each pair shares, and that of each side's own."""
    from scipy.sparse import csr_array  # slow to import; only pages need it

    columns: dict[Hashable, int] = {}
    sides = [
        (
            [columns.setdefault(mark, len(columns)) for bag in bags for mark in bag],
            np.cumsum([0, *map(len, bags)]),
        )
        for bags in ([earlier] if later is earlier else [earlier, later])
    ]
    shape = len(earlier), len(columns)
    held = [csr_array((np.ones(len(marks)), marks, starts), shape) for marks, starts in sides]
    holders = held[0].maximum(held[-1]).sum(0)
    # Whole numbers add up alike in whatever order a set gives its marks.
    weights = np.rint(16 * np.log((len(earlier) + 1) / holders) ** 2) * (holders <= _MOST_HOLDERS)
    useful = np.flatnonzero((holders > 1) & (weights > 0))
    shared = ((held[0][:, useful] * weights[useful]) @ held[-1][:, useful].T).toarray()
    np.fill_diagonal(shared, 0)
    return tuple(np.float32(x) for x in (shared, held[0] @ weights + 16, held[-1] @ weights + 16))  # type: ignore[misc]
