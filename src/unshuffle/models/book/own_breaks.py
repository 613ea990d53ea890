"""What a stack's own pages tell of how words follow each other, where the reader knows too little.

Every gap inside a page is an example. The gaps between pages are never counted.
"""

from collections.abc import Callable
from functools import cache, partial
from operator import itemgetter

import numpy as np
from numpy.typing import NDArray

from unshuffle.models.book.counts import Floats
from unshuffle.models.book.words import Ints, Words

View = Callable[[str], str]
Counts = NDArray[np.float64]

_WHOLE: View = str
_INITIAL: View = itemgetter(slice(1))
_LAST_LETTER: View = itemgetter(slice(-1, None))
_ENDING: View = itemgetter(slice(-2, None))
# What is looked at before a gap and after it, and the weight of that pair.
_VIEWS: list[tuple[View, View, float]] = [
    (_WHOLE, _WHOLE, 0.5),
    (_WHOLE, _INITIAL, 0.4),
    (_WHOLE, _ENDING, 0.3),
    (_ENDING, _WHOLE, 0.4),
    (_ENDING, _ENDING, 0.3),
    (_LAST_LETTER, _LAST_LETTER, 0.3),
]
_PRIOR = 0.7  # uses, added to those seen and those expected by chance
_PHRASES = ((1, 1), (2, 1), (1, 2))  # tokens before a gap and after it
_SLIGHT_PRIOR = 0.02  # by which one use of a rare phrase counts for much


def own_break_scores(words: Words) -> Floats:
    """[i, j]: in nats, how much likelier than chance j's first token is after i's last."""
    scores = np.zeros((len(words), len(words)), dtype=np.float32)
    classes = cache(partial(_classes, words))
    for before, after, weight in _VIEWS:
        seen, expected = _meetings(words, classes(before), classes(after))
        scores += weight * np.log((seen + _PRIOR) / (expected + _PRIOR))
    return scores


def own_phrase_scores(words: Words) -> Floats:
    """The same for runs of tokens. Where a page ends inside a word, other pages have it whole."""
    scores = np.zeros((len(words), len(words)), dtype=np.float32)
    is_first = words.is_first()
    ending = {1: words.keys, 2: _pairs(words, np.roll(words.keys, 1), is_first)}
    starting = {1: words.keys, 2: _pairs(words, np.roll(words.keys, -1), np.roll(is_first, -1))}
    for before, after in _PHRASES:
        seen, expected = _meetings(words, ending[before], starting[after])
        for prior in (_PRIOR, _SLIGHT_PRIOR):
            scores += np.log((seen + prior) / (expected + prior))
    return scores


def _meetings(words: Words, left: Ints, right: Ints) -> tuple[Counts, Counts]:
    """[i, j]: how often a gap has i's last class and then j's first, and how often by chance."""
    inside = np.flatnonzero(np.diff(words.owners()) == 0)
    if not len(inside):
        return (none := np.zeros((len(words), len(words)))), none
    lasts, firsts = words.bounds[1:] - 1, words.bounds[:-1].clip(max=len(words.keys) - 1)
    # Only the classes that stand at an edge need counting.
    rows, row_of = np.unique(left[lasts], return_inverse=True)
    columns, column_of = np.unique(right[firsts], return_inverse=True)
    row, column = _among(left[inside], rows), _among(right[inside + 1], columns)
    shape = len(rows) + 1, len(columns) + 1
    seen = np.bincount(row * shape[1] + column, minlength=shape[0] * shape[1]).reshape(shape)
    expected = np.outer(seen.sum(axis=1), seen.sum(axis=0)) / len(inside)
    cells = np.ix_(row_of, column_of)
    return seen[cells].astype(np.float64), expected[cells]


def _pairs(words: Words, neighbours: Ints, is_at_edge: NDArray[np.bool_]) -> Ints:
    """A class for each token with its neighbour, which is never taken from another piece."""
    codes = np.where(is_at_edge, -1, neighbours).astype(np.int64) * len(words.spellings)
    return np.unique(codes + words.keys, return_inverse=True)[1].astype(np.int32)


def _classes(words: Words, view: View) -> Ints:
    _, classes = np.unique([*map(view, words.spellings)], return_inverse=True)
    return classes.astype(np.int32)[words.keys]


def _among(classes: Ints, wanted: Ints) -> Ints:
    """Each one's place in `wanted`, or one past its end."""
    places = np.searchsorted(wanted, classes).clip(max=len(wanted) - 1)
    return np.where(wanted[places] == classes, places, len(wanted))
