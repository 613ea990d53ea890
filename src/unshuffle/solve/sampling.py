"""Marginals from sampled orders."""

import numpy as np

from unshuffle.solve.descent import FULL_SCAN_LIMIT
from unshuffle.solve.outline import Outline
from unshuffle.solve.ring import Nodes, Ring, places_of
from unshuffle.solve.solution import Chances, Marginals
from unshuffle.solve.walk import Walk

_MOST_ROUNDS = 16_000


def sample(ring: Ring, walk: Walk, starts: Nodes) -> Nodes:
    """[draw, chain, position]: orders drawn by chains that set out from these lawful rings."""
    chains = min(64, max(2, 1600 // ring.size))
    rounds = min(_MOST_ROUNDS, ring.size * (10 if ring.size <= FULL_SCAN_LIMIT else 25))
    if len(ring.pinned):  # a round has a third step
        rounds //= 2
    draws = min(200, rounds // 4)
    rings = walk.run(np.resize(starts, (chains, ring.size)), rounds // 5)  # not counted
    drawn = []
    for _ in range(draws):
        rings = walk.run(rings, rounds * 4 // 5 // draws)
        drawn.append(rings[:, 1:])
    return np.array(drawn)


def estimate(drawn: Nodes, outline: Outline) -> Marginals:
    """Frequencies, with one more draw spread over all that the constraints leave open.

    So a chance is 0 or 1 only where they make it so.
    """
    count = drawn.shape[-1]
    before = np.zeros((count, count))
    for orders in drawn:
        places = places_of(orders).astype(np.int32)
        before += (places[:, :, None] < places[:, None, :]).sum(axis=0, dtype=np.int32)
    before += (1.0 + outline.precedes - outline.precedes.T) / 2
    np.fill_diagonal(before, 0.0)

    def tally(rows: Nodes, columns: Nodes) -> Chances:
        counts = np.bincount((rows * count + columns).ravel(), minlength=count * count)
        return counts.reshape(count, count).astype(np.float64)

    following = tally(drawn[..., :-1], drawn[..., 1:])
    following += (outline.links / outline.links.sum(axis=1, keepdims=True))[:-1, :-1]
    position = tally(drawn, np.arange(count))
    position += outline.places / outline.places.sum(axis=1, keepdims=True)
    total = drawn.size // count + 1
    return Marginals(before / total, following / total, position / total, exact=False)
