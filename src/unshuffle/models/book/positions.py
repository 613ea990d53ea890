"""How early or late in a book a piece sounds, and how much like an opening or a close."""

from collections.abc import Iterator

import numpy as np

from unshuffle.models.book.counts import Floats, WordCounts

VIEWS = ("whole", "start", "end")
TARGETS = ("position", "middle", "early", "late", "first", "last")


def position_views(counts: WordCounts, starts: Floats, ends: Floats) -> Iterator[Floats]:
    """For each of VIEWS, one row a piece: how it differs from the book's other pieces.

    `starts` and `ends` are the break reader's vectors.
    """
    known, width = counts.settings.position_words, counts.settings.position_width
    weight = counts.settings.break_reading_weight
    # All names share one column, so that no cast can be memorised.
    columns = np.where(counts.rows < known, counts.rows, -1)
    columns[counts.is_name] = 0

    def bag(tokens: np.ndarray | slice) -> Floats:
        return _unit_rows(np.sqrt(counts.count(tokens, columns, known)))

    views = [
        [bag(slice(None))],
        [bag(counts.near_start(width)), weight * _unit_rows(starts)],
        [bag(counts.near_end(width)), weight * _unit_rows(ends)],
    ]
    for parts in views:
        rows = np.hstack(parts)
        yield rows - rows.mean(axis=0)


def predict_positions(weights: Floats, counts: WordCounts, starts: Floats, ends: Floats) -> Floats:
    """[piece, view and target]. `weights` holds the views' features end to end."""
    views = list(position_views(counts, starts, ends))
    by_view = np.split(weights, np.cumsum([view.shape[1] for view in views[:-1]]))
    return np.hstack([view @ part for view, part in zip(views, by_view, strict=True)])


def _unit_rows(rows: Floats) -> Floats:
    scaled: Floats = rows / (np.linalg.norm(rows, axis=1, keepdims=True) + 1e-6)
    return scaled
