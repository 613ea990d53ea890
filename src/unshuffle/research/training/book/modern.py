"""What the break reader goes on to after the novels: the prose of today's documents."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from pathlib import Path

import numpy as np

from unshuffle.evaluate.rows import pieces_of, read_split
from unshuffle.research.training.book.misreading import misread

# Words of each kind of text. The novels are rehearsed, so that they are not forgotten.
_WORDS = {
    "novel": 7_000_000,
    "contract": 1_200_000,
    "court": 700_000,
    "report": 1_100_000,
    "science": 1_000_000,
    "technical": 1_100_000,
    "encyclopaedia": 700_000,
    "essay": 800_000,
}
# A step's rivals come from one stretch, which must fill it, and had better be of one document.
_STRETCH_WORDS = (2800, 7000)
_MISREAD_SHARE = 0.25  # of the stretches
_MOST_MISREAD = 0.12  # of a stretch's words


def modern_stretches(data: Path, seed: int) -> Iterator[tuple[str, list[str]]]:
    """(kind, [text]) for stretches of the varied corpus and the novels, some of them misread."""
    random = np.random.default_rng(seed)
    texts = defaultdict(list)
    for row in read_split(data / "varied", "train"):
        if row.get("kind") in _WORDS:
            texts[row["kind"]].append(" ".join(row.get("lines") or pieces_of(row, "paragraphs")))
    for row in read_split(data / "novels", "train"):
        chapters = pieces_of(row, "chapters")
        texts["novel"].append(" ".join(chapters[random.integers(len(chapters)) :][:2]))
    for kind, wanted in _WORDS.items():
        shuffled = (texts[kind][index] for index in random.permutation(len(texts[kind])))
        for words in _stretches(shuffled, wanted, wanted // max(len(texts[kind]), 1), random):
            rate = _MOST_MISREAD * random.random() * (random.random() < _MISREAD_SHARE)
            yield kind, [misread(" ".join(words), rate, random)]


def _stretches(
    texts: Iterable[str], wanted: int, share: int, random: np.random.Generator
) -> Iterator[list[str]]:
    """Short texts are joined. Of a long one, only a part is taken unless its kind is scarce."""
    shortest, longest = _STRETCH_WORDS
    longest = max(longest, 4 * share)
    stretch: list[str] = []
    for words in map(str.split, texts):
        start = random.integers(max(len(words) - longest, 0) + 1)
        stretch += words[start : start + longest]
        if len(stretch) >= shortest:
            yield stretch
            wanted, stretch = wanted - len(stretch), []
        if wanted <= 0:
            return
