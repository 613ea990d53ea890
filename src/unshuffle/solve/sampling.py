"""Marginals from sampled orders."""

import numpy as np

from unshuffle.solve.ring import Nodes, Ring, places_of
from unshuffle.solve.walk import Walk


def sample(ring: Ring, starts: Nodes, rng: np.random.Generator) -> Nodes:
    chains = int(np.clip(1600 // ring.size, 4, 64))
    walk = Walk(ring, np.resize(starts, (chains, ring.size)), rng)
    walk.run(3 * ring.size)
    drawn = []
    for _ in range(40):
        walk.run(ring.size // 4)
        drawn.append(walk.rings())
    return np.concatenate(drawn)


def frequencies(rings):
    from unshuffle.solve.solution import Marginals

    n = rings.shape[1] - 1
    orders = rings[:, 1:]
    places = places_of(orders)
    before = sum((p[:, None] < p).astype(float) for p in places)
    following = np.bincount((orders[:, :-1] * n + orders[:, 1:]).ravel(), minlength=n * n)
    position = np.bincount((orders * n + np.arange(n)).ravel(), minlength=n * n)
    total = len(rings) + 1
    return Marginals(
        before / total, following.reshape(n, n) / total, position.reshape(n, n) / total, False
    )
