"""Choosing the words and subwords that a model of many languages knows."""

from collections import Counter
from collections.abc import Iterable, Sequence

import numpy as np

from unshuffle.models.book.glosses import subwords_of
from unshuffle.models.book.respelling import with_characters_joined
from unshuffle.research.training.book.books import Book, most_used

_KNOWN_WORDS = 7000
_SAMPLE = 40_000  # tokens of each book


def choose_words(books: Sequence[Book]) -> list[str]:
    joined = [Book(book.author, with_characters_joined(book.words, ())[0]) for book in books]
    return most_used(joined)[:_KNOWN_WORDS]


def choose_subwords(languages: Iterable[Sequence[Book]], count: int) -> list[str]:
    """The most used, with each language counting alike."""
    shares: Counter[str] = Counter()
    for books in languages:
        uses: Counter[str] = Counter()
        for book in books:
            keys, counts = np.unique(book.words.keys[:_SAMPLE], return_counts=True)
            spellings = (book.words.spellings[key] for key in keys.tolist())
            uses.update(dict(zip(spellings, counts.tolist(), strict=True)))
        total = uses.total()
        for spelling, used in uses.items():
            shares.update(dict.fromkeys(filter(None, subwords_of(spelling)), used / total))
    return sorted(shares, key=lambda part: (-shares[part], part))[:count]
