"""What is known of each word from the set of pieces as a whole."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from unshuffle.models.book.settings import BookSettings
from unshuffle.models.book.words import LOWER, Ints, Lexicon, Words

Floats = NDArray[np.float32]


@dataclass(frozen=True)
class WordCounts:
    """An array has one entry for each of `words.spellings`, unless it is said to be of tokens."""

    written: Words
    lexicon: Lexicon
    words: Words  # as the lexicon reads them
    origins: Ints | None  # each token's first in `written`, where the two differ
    owners: Ints  # each token's piece
    numbers: Ints  # in the lexicon
    rows: Ints  # in the readers' tables
    is_name: NDArray[np.bool_]
    holders: Ints  # how many pieces use the word
    is_spoken: NDArray[np.bool_]  # whether each token is inside quotation marks

    def __len__(self) -> int:
        return len(self.words)

    @property
    def settings(self) -> BookSettings:
        return self.lexicon.settings

    @property
    def is_content(self) -> NDArray[np.bool_]:
        return self.numbers > self.settings.function_words

    def near_start(self, width: int) -> NDArray[np.intp]:
        """The indices of each piece's first `width` tokens."""
        return _ranges(self.words.bounds[:-1], np.minimum(np.diff(self.words.bounds), width))

    def near_end(self, width: int) -> NDArray[np.intp]:
        lengths = np.minimum(np.diff(self.words.bounds), width)
        return _ranges(self.words.bounds[1:] - lengths, lengths)

    def count(self, tokens: NDArray[np.intp] | slice, columns: Ints, width: int) -> Floats:
        """[piece, column]: how often these tokens' words occur. Column -1 is left out."""
        column = columns[self.words.keys[tokens]]
        kept = column >= 0
        cells = self.owners[tokens][kept].astype(np.int64) * width + column[kept]
        uses = np.bincount(cells, minlength=len(self) * width)
        return uses.reshape(len(self), width).astype(np.float32)


def count_words(written: Words, lexicon: Lexicon) -> WordCounts:
    words, numbers, rows, origins = lexicon.read(written)
    size = len(words.spellings)
    owners = words.owners()
    held = np.zeros((len(words), size), dtype=bool)
    held[owners, words.keys] = True
    settings = lexicon.settings
    is_name = words.is_mostly_capital(settings.name_share) & (numbers > settings.function_words)
    holders = held.sum(axis=0, dtype=np.int32)
    spoken = _spoken(words) | (settings.dashes_open_speech and _after_dashes(words))
    return WordCounts(
        written, lexicon, words, origins, owners, numbers, rows, is_name, holders, spoken
    )


def _spoken(words: Words) -> NDArray[np.bool_]:
    """Goes by the book's commoner kind of mark, as the other is for quotations within speech."""
    double, single = (words.keys == words.key_of(mark) for mark in "“‘")
    opens, closer = (double, '"') if double.sum() >= single.sum() else (single, "'")
    return _from_opening_to_close(words, opens, words.keys == words.key_of(closer))


def _after_dashes(words: Words) -> NDArray[np.bool_]:
    """Nothing marks where such a speech ends, so only its first sentence counts."""
    dashes, stops = (
        np.isin(words.keys, [*map(words.key_of, marks)]) for marks in (["-", "--"], ".!?:")
    )
    is_first = words.is_first()
    may_open = np.roll(stops, 1) | is_first
    is_followed = np.roll((words.cases != LOWER) & ~is_first, -1)
    return _from_opening_to_close(words, dashes & may_open & is_followed, dashes | stops)


def _from_opening_to_close(
    words: Words, opens: NDArray[np.bool_], closes: NDArray[np.bool_]
) -> NDArray[np.bool_]:
    # Speech left open must not run into the piece that happens to be next in the input.
    places = np.flatnonzero(opens | closes | words.is_first())
    return np.repeat(opens[places], np.diff(places, append=len(opens)))


def _ranges(starts: Ints, lengths: Ints) -> NDArray[np.intp]:
    return np.arange(lengths.sum()) + np.repeat(starts - np.cumsum(lengths) + lengths, lengths)
