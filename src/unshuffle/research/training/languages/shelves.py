"""The training text of each language."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import islice
from typing import NamedTuple

import numpy as np

from unshuffle.evaluate.rows import Row, pieces_of, read_split
from unshuffle.research.corpora.native.sources import LEARNT_LANGUAGES
from unshuffle.research.training.book.books import Book, read_books
from unshuffle.research.training.run import Run
from unshuffle.text.scripts import count_words, join_words

_MOST_NOVELS = 80  # of a language
_STRETCHES, _STRETCH_WORDS = 150, 3500


class Shelf(NamedTuple):
    novels: list[Book]
    prose: list[Book]  # stretches of articles and news, which have today's words


def read_shelves(run: Run) -> dict[str, Shelf]:
    """English is one of the languages, so that the model does not forget it."""
    rows = defaultdict(list)
    for row in read_split(run.data / "native", "train"):
        rows[row["language"]].append(row)
    rows["en"] = list(islice(read_split(run.data / "novels", "train"), _MOST_NOVELS))
    shelves = {}
    for code in ("en", *LEARNT_LANGUAGES):
        random = np.random.default_rng(run.seed)
        own = [rows[code][number] for number in random.permutation(len(rows[code]))]
        novels = [(row["author"], pieces_of(row, "chapters")) for row in own if "chapters" in row]
        if novels:
            shelves[code] = Shelf(
                read_books(novels[:_MOST_NOVELS], run.checkpoint(f"novels-{code}")),
                read_books(islice(_stretches(own), _STRETCHES), run.checkpoint(f"prose-{code}")),
            )
    return shelves


def _stretches(rows: Sequence[Row]) -> Iterator[tuple[str, list[str]]]:
    texts, words = [], 0
    for row in rows:
        if "paragraphs" in row:
            texts.append(join_words(pieces_of(row, "paragraphs")))
            words += count_words(texts[-1])
        if words >= _STRETCH_WORDS:
            yield "", texts
            texts, words = [], 0
