"""A first order: join the likeliest links into runs, then sort the runs by `before`."""

import numpy as np

from unshuffle.solve.ring import Nodes, Ring


def greedy_start(ring: Ring, least_chance: float) -> Nodes:
    """A ring built from the links that are at least this likely. It may break constraints."""
    runs = _runs(ring, least_chance)
    lateness = ring.lead[:-1, :-1].sum(axis=0)
    runs.sort(key=lambda run: float(lateness[run].mean()))
    return ring.close([piece for run in runs for piece in run])


def _runs(ring: Ring, least_chance: float) -> list[list[int]]:
    tails, heads = np.nonzero(ring.likely[:-1, :-1] >= np.log(least_chance))
    ranks = np.argsort(-ring.likely[tails, heads], kind="stable")
    starting = {piece: [piece] for piece in range(ring.gate)}
    ending = dict(starting)
    for tail, head in zip(tails[ranks].tolist(), heads[ranks].tolist(), strict=True):
        if tail in ending and head in starting and ending[tail] is not starting[head]:
            run = ending.pop(tail)
            run += starting.pop(head)
            ending[run[-1]] = run
    return list(starting.values())
