"""What each classifier is trained on."""

from collections.abc import Iterator, Sequence

import numpy as np
from numpy.typing import NDArray

from unshuffle.models.kim2022.batches import Batch
from unshuffle.models.kim2022.characters import MIDDLE, stays_of
from unshuffle.models.kim2022.people import Mention
from unshuffle.models.kim2022.windows import Windows
from unshuffle.research.papers.kim2022.books import Book
from unshuffle.research.papers.kim2022.settings import Recipe

Rows = NDArray[np.void]

# `a` and `b` name the window. Rivals share a `contest`, which one of them wins: they are a
# person's mentions, a book's chapters, or a chapter's successors.
_ROW = np.dtype(
    [
        *((name, np.int64) for name in ("book", "contest", "a", "b", "label")),
        ("lateness", np.float32),
    ]
)
_Rival = tuple[int, int, int, float]


class Examples:
    def __init__(
        self,
        classifier: str,
        windows: Windows,
        books: Sequence[Book],
        mentions: Sequence[Sequence[Mention]] = (),
    ) -> None:
        """Only the character classifier needs each book's `mentions`."""
        self.classifier, self._windows = classifier, windows
        self.common_class = MIDDLE if classifier == "character" else 0
        pairs = list(zip(books, mentions or [[]] * len(books), strict=True))
        self._books = [windows.of(book.chapters, own) for book, own in pairs]
        contests = ((n, rivals) for n, pair in enumerate(pairs) for rivals in self._contests(*pair))
        rows = ((book, n, *rival) for n, (book, rivals) in enumerate(contests) for rival in rivals)
        self._rows = np.fromiter(rows, _ROW)

    def drawn(self, recipe: Recipe, seed: int) -> Rows:
        """The rows of every epoch, in the order in which they are trained on."""
        random, epochs = np.random.default_rng(seed), []
        for _ in range(recipe.epochs):
            is_kept = random.random(len(self._rows)) < recipe.negatives
            rows = self._rows[is_kept | (self._rows["label"] != self.common_class)]
            together = rows["contest"] if recipe.ranks else np.arange(len(rows))
            turns = random.permutation(len(self._rows))[together]
            epochs.append(rows[np.argsort(turns, kind="stable")])
        return np.concatenate(epochs)[: recipe.most_examples]

    def batch(self, rows: Rows) -> Batch:
        named = rows[["book", "a", "b"]].tolist()
        return self._windows.pack(
            [self._books[n].window(self.classifier, a, b) for n, a, b in named]
        )

    def _contests(self, book: Book, mentions: Sequence[Mention]) -> Iterator[list[_Rival]]:
        chapters, last = range(len(book.places)), len(book.places) - 1
        if self.classifier == "character":
            classes = book.mention_classes(mentions)
            for own in stays_of(mentions):
                own.sort(key=lambda stay: book.places[stay.chapter])
                yield [
                    (index, 0, classes[index], turn / (len(own) - 1))
                    for turn, stay in enumerate(own)
                    for index in sorted({stay.first, stay.last})
                ]
        elif self.classifier == "boundary":
            for a, labels in enumerate(book.follows().tolist()):
                yield [(a, b, labels[b], 0) for b in chapters if b != a]
        else:
            labels = (book.is_first() if self.classifier == "first" else book.is_last()).tolist()
            yield [(a, 0, labels[a], book.places[a] / last) for a in chapters]
