"""How one pair compares with the other pairs that could take its place."""

import numpy as np
from numpy.typing import NDArray

Table = NDArray[np.floating]

_FEWEST_RIVALS = 2
_HIGHEST = 4.0  # among hundreds of pieces, one shared word would stand out without limit


def better_followers(table: Table, a: int, b: int) -> int:
    """How many pieces score higher after `a` than `b` does."""
    return int(np.sum(np.delete(table[a], [a, b]) > table[a, b]))


def better_leaders(table: Table, a: int, b: int) -> int:
    return better_followers(table.T, b, a)


def standing(table: Table, a: int, b: int) -> float:
    """How far [a, b] stands above the rest of its row and column, in standard deviations."""
    rivals = np.concatenate([np.delete(table[a], [a, b]), np.delete(table[:, b], [a, b])])
    if len(rivals) < _FEWEST_RIVALS:
        return float(np.sign(table[a, b] - table[b, a]))
    # The pair counts towards the spread, which bounds the result where its rivals all have nothing.
    spread = np.append(rivals, table[a, b]).std()
    return min(float((table[a, b] - rivals.mean()) / spread), _HIGHEST) if spread else 0.0
