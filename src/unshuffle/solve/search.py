"""Seeded local search for the best order."""

import numpy as np

from unshuffle.solve.descent import FULL_SCAN_LIMIT, Descent
from unshuffle.solve.ring import Nodes, Ring, swap_blocks
from unshuffle.solve.starts import greedy_start


def search(ring: Ring, descent: Descent, rng: np.random.Generator) -> Nodes:
    rings = descent.descend(np.array([greedy_start(ring, least) for least in (0.05, 0.2, 0.5)]))
    if ring.size > FULL_SCAN_LIMIT:
        return rings
    chains = max(6, 16000 // ring.size**2)
    rings = np.resize(rings, (chains, ring.size))
    scores = ring.scores(rings)
    for _ in range(12):
        tried = rings
        for _ in range(3):
            cuts = np.sort(rng.random(rings.shape).argsort(axis=1)[:, :3], axis=1) + 1
            tried = swap_blocks(tried, *cuts.T)
        tried = descent.descend(tried)
        new = ring.scores(tried)
        better = new > scores
        rings[better], scores[better] = tried[better], new[better]
    return rings
