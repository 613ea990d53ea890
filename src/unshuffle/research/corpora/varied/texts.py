"""Which texts go into the varied corpus, and as what rows."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import accumulate
from pathlib import Path

from unshuffle.evaluate.rows import read_rows
from unshuffle.research.corpora.building.outcomes import (
    RESERVED,
    Dropped,
    Kept,
    Outcome,
    checksum,
)
from unshuffle.research.corpora.splits import split_of
from unshuffle.research.corpora.varied.sources import Source
from unshuffle.text.scripts import count_words

SHORT = "short"
HELD_OUT = "held out"

_MOST_PARAGRAPHS = 40  # openings stand alone, as users' texts do
_FEWEST_PIECES = 3
_FEWEST_CHARACTERS = 250  # of prose
_FEWEST_CHAPTERS = 5
_FEWEST_WORDS = 10_000  # of a novel
_TELLING_LETTERS = 40  # two texts may share a shorter sentence by chance
_MEASURING_SETS = ("everyday/*", "languages/*", "benchmarks/*/*", "articles/[tv][ea]*")
_ENDS_AS_PROSE = re.compile(r"""[.!?。！？]["'”’»“」)]*$""")
_STOP = re.compile(r"[.!?。！？]")
_NOT_LETTERS = re.compile(r"[\W\d_]+")


@dataclass(frozen=True)
class Text:
    name: str
    source: Source
    pieces: Sequence[str]


def judge_text(text: Text) -> Outcome:
    return _judge_novel(text) if text.source.field == "chapters" else _judge_prose(text)


def _judge_novel(text: Text) -> Outcome:
    author = text.name.split("/")[1]
    split = split_of("novels", author)
    if split is None:
        return Dropped(text.name, RESERVED)
    chapters = [chapter for chapter in text.pieces if chapter.strip()]
    words = accumulate(map(count_words, chapters))
    if len(chapters) < _FEWEST_CHAPTERS or all(count < _FEWEST_WORDS for count in words):
        return Dropped(text.name, SHORT)
    row = {**_labels(text), "author": author, "chapters": chapters}
    openings = (_letters(chapter[:200])[:_TELLING_LETTERS] for chapter in chapters)
    return Kept(text.name, split, row, frozenset(map(checksum, openings)))


def _labels(text: Text) -> dict[str, str]:
    labels = {"id": text.name, "kind": text.source.kind, "language": text.source.language}
    return {key: label for key, label in labels.items() if label}


def _judge_prose(text: Text) -> Outcome:
    split = split_of("varied", text.name)
    if split is None:
        return Dropped(text.name, RESERVED)
    pieces = [flat for piece in text.pieces if (flat := " ".join(piece.split()))]
    if text.source.field == "paragraphs":
        # Headings, captions and the items of lists have no closing stop.
        pieces = [piece for piece in pieces if _ENDS_AS_PROSE.search(piece)][:_MOST_PARAGRAPHS]
        is_short = sum(map(len, pieces)) < _FEWEST_CHARACTERS
    else:
        is_short = len(pieces) < _FEWEST_PIECES
    if is_short:
        return Dropped(text.name, SHORT)
    row = {**_labels(text), text.source.field: pieces}
    return Kept(text.name, split, row, frozenset([checksum(_letters("".join(pieces)))]))


def held_out_marks(data: Path) -> frozenset[str]:
    """The marks of all the texts in a data folder that measure, and so must not be learnt."""
    paths = [path for name in _MEASURING_SETS for path in data.glob(f"{name}.jsonl*")]
    rows = (row for path in paths for row in read_rows(path))
    texts = (row.get("sentences") or row.get("paragraphs") or [] for row in rows)
    return frozenset(mark for pieces in texts for mark in marks_of(pieces))


def marks_of(pieces: Sequence[str]) -> Iterator[str]:
    """The letters of a text and of its longer sentences, since copies differ in all else."""
    sentences = [_letters(sentence) for piece in pieces for sentence in _STOP.split(piece)]
    return (mark for mark in ("".join(sentences), *sentences) if len(mark) >= _TELLING_LETTERS)


def _letters(text: str) -> str:
    return _NOT_LETTERS.sub("", text.lower())
