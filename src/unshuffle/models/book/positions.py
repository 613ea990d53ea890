"""How early or late in a book a piece sounds, and how much like an opening or a close."""

from collections.abc import Iterator

import numpy as np

from unshuffle.models.book.census import Census, Floats

POSITION_WORDS = 4500
VIEWS = ("whole", "start", "end")
TARGETS = ("position", "middle", "early", "late", "first", "last")
_EDGE_WIDTH = 400  # tokens
_EDGE_READING_WEIGHT = 0.5


def position_views(census: Census, starts: Floats, ends: Floats) -> Iterator[Floats]:
    """For each of VIEWS, one row a piece: how it differs from the book's other pieces.

    `starts` and `ends` are the break reader's vectors.
    """
    # All names share one column, so that no cast can be memorised.
    columns = np.where(census.numbers < POSITION_WORDS, census.numbers, -1)
    columns[census.is_name] = 0

    def bag(tokens: np.ndarray | slice) -> Floats:
        return _unit_rows(np.sqrt(census.count(tokens, columns, POSITION_WORDS)))

    views = [
        [bag(slice(None))],
        [bag(census.near_start(_EDGE_WIDTH)), _EDGE_READING_WEIGHT * _unit_rows(starts)],
        [bag(census.near_end(_EDGE_WIDTH)), _EDGE_READING_WEIGHT * _unit_rows(ends)],
    ]
    for parts in views:
        rows = np.hstack(parts)
        yield rows - rows.mean(axis=0)


def predict_positions(weights: Floats, census: Census, starts: Floats, ends: Floats) -> Floats:
    """[piece, view and target]. `weights` holds the views' features end to end."""
    views = list(position_views(census, starts, ends))
    by_view = np.split(weights, np.cumsum([view.shape[1] for view in views[:-1]]))
    return np.hstack([view @ part for view, part in zip(views, by_view, strict=True)])


def _unit_rows(rows: Floats) -> Floats:
    scaled: Floats = rows / (np.linalg.norm(rows, axis=1, keepdims=True) + 1e-6)
    return scaled
