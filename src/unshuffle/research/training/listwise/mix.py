"""What the shipped list-wise models learn from: which kinds of text, drawn how, and how often."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path

import numpy as np
from numpy.random import Generator

from unshuffle.evaluate.rows import Row, pieces_of, read_split
from unshuffle.research.corpora.native.sources import LEARNT_LANGUAGES
from unshuffle.research.training.listwise import draws

Text = Sequence[str]
Draw = Callable[[Text, Generator], list[str]]


@dataclass(frozen=True)
class Stream:
    texts: Sequence[Text]
    draw: Draw
    share: float  # of the sets
    language: str = "en"


# Each kind of text, a way to draw from it, and its sets in a hundred for a new network and for one
# that goes on from the shipped weights. Those know abstracts well, and need many so as not to
# forget. A set of paragraphs costs as much as eight stories.
_MIX: list[tuple[str, Draw, float, float]] = [
    ("story", draws.whole, 38, 30),
    ("recipe", draws.whole, 5, 5),
    ("recipe", draws.opening_sentences, 5, 3),
    ("procedure", draws.whole, 6, 3),
    ("dialogue", draws.run, 0.2, 0.5),
    ("tale", draws.opening_sentences, 2, 1.5),
    ("tale", draws.running_sentences, 2.5, 3),
    ("news", draws.opening_sentences, 3, 2),
    ("news", draws.running_sentences, 1, 1.5),
    ("encyclopaedia", draws.opening_sentences, 8, 7),
    ("encyclopaedia", draws.paragraph_sentences, 11, 9),
    ("encyclopaedia", draws.opening, 0.5, 1.5),
    ("encyclopaedia", draws.run, 0.3, 1.5),
    ("encyclopaedia", draws.scattered, 0, 0.3),
    ("health", draws.paragraph_sentences, 1.5, 2),
    ("essay", draws.paragraph_sentences, 2.5, 3),
    ("essay", draws.run, 0, 0.3),
    ("article", draws.paragraph_sentences, 10, 9),
    ("article", draws.run, 0.3, 1.5),
    ("chapter", draws.paragraph_sentences, 1.2, 2),
    ("chapter", draws.run, 0, 1),
    ("chapter", draws.scattered, 0, 0.4),
    ("abstract", draws.paragraph_sentences, 2, 12),
]
# The same for a model of many languages, beside a hundred English sets. The languages that have a
# kind of text share its sets equally.
_NATIVE_MIX: list[tuple[str, Draw, float]] = [
    ("news", draws.opening_sentences, 14),
    ("news", draws.running_sentences, 12),
    ("encyclopaedia", draws.opening_sentences, 14),
    ("encyclopaedia", draws.paragraph_sentences, 40),
    ("encyclopaedia", draws.run, 3),
    ("novel", draws.paragraph_sentences, 22),
    ("novel", draws.run, 2),
]
_CHAPTERS_A_BOOK = 6


def read_streams(data: Path, is_new: bool) -> list[Stream]:
    texts = defaultdict(list)
    for kind, text in _read_texts(data):
        texts[kind].append(text)
    return [
        Stream(texts[kind], draw, share)
        for kind, draw, new, trained in _MIX
        if texts[kind] and (share := new if is_new else trained)
    ]


def read_native_streams(data: Path) -> list[Stream]:
    texts: dict[str, dict[str, list[Text]]] = defaultdict(lambda: defaultdict(list))
    for row in read_split(data / "native", "train"):
        if row["language"] in LEARNT_LANGUAGES:
            own = _some_chapters(row) if "chapters" in row else [pieces_of(row, "paragraphs")]
            texts[row["kind"]][row["language"]] += own
    return [
        Stream(own, _in_language(draw, language), share / len(texts[kind]), language)
        for kind, draw, share in _NATIVE_MIX
        for language, own in texts[kind].items()
    ]


def _in_language(draw: Callable[..., list[str]], language: str) -> Draw:
    return draw if draw is draws.run else partial(draw, language=language)


def _some_chapters(novel: Row) -> list[Text]:
    chapters = pieces_of(novel, "chapters")
    return [each.split("\n\n") for each in chapters[:: len(chapters) // _CHAPTERS_A_BOOK + 1]]


def _read_texts(data: Path) -> Iterator[tuple[str, Text]]:
    for row in read_split(data / "abstracts", "train"):
        yield "abstract", [str(row.get("abstract", ""))]
    for row in read_split(data / "novels", "train"):
        yield from (("chapter", chapter) for chapter in _some_chapters(row))
    if (data / "articles").exists():
        for row in read_split(data / "articles", "train"):
            kind = "news" if row.get("source") == "onestop" else "article"
            yield kind, pieces_of(row, "paragraphs")
    if (data / "varied").exists():
        for row in read_split(data / "varied", "train"):
            field = "sentences" if "sentences" in row else "paragraphs"
            if "lines" not in row:
                yield str(row.get("kind")), pieces_of(row, field)


def endless_sets(streams: Sequence[Stream], seed: int) -> Iterator[tuple[int, list[str]]]:
    """Each set with the number of its stream, which goes through all its texts before repeating."""
    random = np.random.default_rng(seed)
    shares = np.array([stream.share for stream in streams])
    waiting: list[list[int]] = [[] for _ in streams]
    while True:
        number = int(random.choice(len(streams), p=shares / shares.sum()))
        stream = streams[number]
        waiting[number] = waiting[number] or random.permutation(len(stream.texts)).tolist()
        pieces = stream.draw(stream.texts[waiting[number].pop()], random)
        if len(pieces) > 1:
            yield number, draws.with_gaps(pieces, random)
