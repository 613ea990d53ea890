"""The filled tables that each of the three whole-book networks trains on."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import count, cycle
from pathlib import Path

import numpy as np

from unshuffle.models.book.counts import Floats, count_words
from unshuffle.models.book.model import read_scenes
from unshuffle.models.book.positions import position_views
from unshuffle.models.book.tables import ChapterReaders, Readers, Tables, build_tables, with_pauses
from unshuffle.models.book.words import Lexicon, Words
from unshuffle.research.training.book.books import Book
from unshuffle.research.training.book.draws import (
    SHORT_STACK,
    some_chapters,
    some_pages,
    some_run,
    some_scenes,
)
from unshuffle.research.training.book.positions import fit_positions

_SCENES_SHARE = 0.45  # of the runs of chapters
_MOST_CHAPTERS = 64  # a set costs the square of its size
_SHORT_SHARE = 0.35  # of the stacks of pages, where the two ends are most of the task
_LARGE_SHARE = 0.08  # large sets cost the square of their size, so a few must do


@dataclass(frozen=True)
class Examples:
    lexicon: Lexicon
    readers: Sequence[Readers]  # for each fold
    seed: int

    def position_weights(self, novels: Iterable[Book], prior: Floats | None = None) -> Floats:
        def views(words: Words) -> list[Floats]:
            counts = count_words(words, self.lexicon)
            return list(position_views(counts, *self.readers[0].read_edges(counts)))

        return fit_positions(((novel.fold, views(novel.words)) for novel in novels), prior)

    def chapters(
        self, novels: Sequence[Book], fits: Floats, scenes: Sequence[Path]
    ) -> Iterator[Tables]:
        """Every novel whole, and then runs of chapters or scenes from each in turn.

        `fits` and `scenes` hold the position weights and the scene reader for each fold.
        """
        random = np.random.default_rng(self.seed)
        own = [ChapterReaders(fits[fold], read_scenes(path)) for fold, path in enumerate(scenes)]
        for turn in count():
            for novel in novels:
                words = novel.words
                if turn:
                    draw = some_scenes if random.random() < _SCENES_SHARE else some_chapters
                    words = draw(words, random)
                if len(words) > _MOST_CHAPTERS:
                    words = some_run(words, _MOST_CHAPTERS, random)
                counts = count_words(words, self.lexicon)
                yield build_tables(counts, self.readers[novel.fold], own[novel.fold])

    def pages(self, *shelves: Sequence[Book]) -> Iterator[Tables]:
        """From each shelf that has books, in turn."""
        random = np.random.default_rng(self.seed)
        for books in cycle(filter(None, shelves)):
            book = books[int(random.integers(len(books)))]
            is_short = random.random() < _SHORT_SHARE
            size = (
                int(random.integers(4, SHORT_STACK + 1)) if is_short else _size(random, SHORT_STACK)
            )
            counts = count_words(some_pages(book.words, size, random), self.lexicon)
            yield with_pauses(build_tables(counts, self.readers[book.fold], None), counts)

    def short_pieces(self, texts: Sequence[Book]) -> Iterator[Tables]:
        random = np.random.default_rng(self.seed)
        while True:
            text = texts[int(random.integers(len(texts)))]
            words = some_run(text.words, _size(random) // 2, random)
            yield build_tables(count_words(words, self.lexicon), self.readers[text.fold], None)


def _size(random: np.random.Generator, least: int = 6) -> int:
    is_large = random.random() < _LARGE_SHARE
    return int(random.integers(45, 160) if is_large else random.integers(least, 45))
