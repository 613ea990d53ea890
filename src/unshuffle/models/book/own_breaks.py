"""What a stack's own pages tell of how words follow each other, in a language that no reader knows.

Every gap inside a page is an example. The gaps between pages are never counted.
"""

from collections.abc import Callable

import numpy as np

from unshuffle.models.book.counts import Floats
from unshuffle.models.book.words import Ints, Words

View = Callable[[str], str]

_WHOLE: View = str
# What is looked at before a gap and after it, and the weight of that pair.
_VIEWS: list[tuple[View, View, float]] = [
    (_WHOLE, _WHOLE, 0.5),
    (_WHOLE, lambda word: word[:1], 0.4),
    (_WHOLE, lambda word: word[-2:], 0.3),
    (lambda word: word[-2:], _WHOLE, 0.4),
    (lambda word: word[-2:], lambda word: word[-2:], 0.3),
    (lambda word: word[-1:], lambda word: word[-1:], 0.3),
]
_PRIOR = 0.7  # uses, added to those seen and those expected by chance


def own_break_scores(words: Words) -> Floats:
    """[i, j]: in nats, how much likelier than chance j's first token is after i's last."""
    inside = np.flatnonzero(np.diff(words.owners()) == 0)
    scores = np.zeros((len(words), len(words)), dtype=np.float32)
    if not len(inside):
        return scores
    lasts, firsts = words.bounds[1:] - 1, words.bounds[:-1].clip(max=len(words.keys) - 1)
    for before, after, weight in _VIEWS:
        left, right = _classes(words, before), _classes(words, after)
        # Only the classes that stand at an edge need counting.
        rows, row_of = np.unique(left[lasts], return_inverse=True)
        columns, column_of = np.unique(right[firsts], return_inverse=True)
        row, column = _among(left[inside], rows), _among(right[inside + 1], columns)
        shape = len(rows) + 1, len(columns) + 1
        seen = np.bincount(row * shape[1] + column, minlength=shape[0] * shape[1]).reshape(shape)
        expected = np.outer(seen.sum(axis=1), seen.sum(axis=0)) / len(inside)
        scores += weight * np.log((seen + _PRIOR) / (expected + _PRIOR))[np.ix_(row_of, column_of)]
    return scores


def _classes(words: Words, view: View) -> Ints:
    _, classes = np.unique([*map(view, words.spellings)], return_inverse=True)
    return classes.astype(np.int32)[words.keys]


def _among(classes: Ints, wanted: Ints) -> Ints:
    """Each one's place in `wanted`, or one past its end."""
    places = np.searchsorted(wanted, classes).clip(max=len(wanted) - 1)
    return np.where(wanted[places] == classes, places, len(wanted))
