"""Sets of pieces drawn from the training books, in their true order."""

import numpy as np

from unshuffle.models.book.words import Words

_OPENS_A_WORD = ("“", "‘", "(")
_JOINS_WORDS = ("-", "--", *_OPENS_A_WORD)
_FEWEST_CHAPTERS = 4


def some_chapters(words: Words, random: np.random.Generator) -> Words:
    """A run of the book's chapters. Its statistics differ enough to make it a new example."""
    if len(words) <= _FEWEST_CHAPTERS:
        return words
    length = int(random.integers(max(_FEWEST_CHAPTERS, len(words) // 3), len(words)))
    # Half the runs keep the true opening or close, which are the scarcest things to learn from.
    spare = len(words) - length
    start = int(random.choice([0, spare, random.integers(spare + 1)], p=[0.25, 0.25, 0.5]))
    return words.take(range(start, start + length))


def some_run(words: Words, count: int, random: np.random.Generator) -> Words:
    """Up to `count` consecutive pieces, as often as not from the start."""
    start = int(random.integers(max(len(words) - count, 0) + 1) * random.integers(2))
    return words.take(range(start, min(start + count, len(words))))


def some_pages(words: Words, count: int, random: np.random.Generator) -> Words:
    """Up to `count` consecutive pages of one random size, cut where the text had a space."""
    size = int(np.clip(random.normal(360, 90), 120, 700))
    size = min(size, len(words.keys) // 3)
    count = min(count, len(words.keys) // size)
    start = int(random.integers(len(words.keys) - count * size + 1))
    tokens = np.arange(start, start + count * size)
    keys = words.keys[tokens]

    bounds = [0]
    for page in range(1, count):
        cut = page * size - int(random.integers(size // 8 + 1))
        while cut > bounds[-1] + 1 and not _spaced(
            *(words.spellings[k] for k in keys[cut - 1 : cut + 1])
        ):
            cut -= 1
        bounds.append(cut)
    return words.recut(tokens, [*bounds, len(tokens)])


def _spaced(left: str, right: str) -> bool:
    return left not in _JOINS_WORDS and (right[0].isalnum() or right in _OPENS_A_WORD)
