"""Pick the solver that suits the evidence."""

import numpy as np

from unshuffle.evidence import Evidence
from unshuffle.solve.constraints import Constraints
from unshuffle.solve.descent import Descent
from unshuffle.solve.ring import Ring
from unshuffle.solve.sampling import frequencies, sample
from unshuffle.solve.search import search
from unshuffle.solve.solution import ALTERNATIVES, Alternative, Marginals, Solution
from unshuffle.solve.subsets import Subsets

SUBSET_LIMIT = 15


def solve(evidence: Evidence, constraints: Constraints = Constraints(), seed: int = 0) -> Solution:
    if not len(evidence):
        return Solution([], 0.0, True, [], Marginals(*np.zeros((3, 0, 0)), exact=True))
    off = ~np.eye(len(evidence), dtype=bool)
    tables = (np.where(off, t, 0.0).astype(float) for t in (evidence.before, evidence.next))
    evidence = Evidence(*tables, evidence.first, evidence.last)
    if len(evidence) <= SUBSET_LIMIT:
        subsets = Subsets(evidence, constraints)
        orders, marginals = subsets.best(1 + ALTERNATIVES), subsets.marginals()
    else:
        ring, rng = Ring.of(evidence, constraints), np.random.default_rng(seed)
        descent = Descent(ring)
        rings = search(ring, descent, rng)
        best = rings[ring.scores(rings).argmax()]
        marginals = frequencies(sample(ring, rings, rng))
        orders = [r[1:].tolist() for r in (best, *descent.neighbours(best, ALTERNATIVES))]
    best, *others = (Alternative(order, evidence.score(order)) for order in orders)
    return Solution(best.order, best.score, marginals.exact, others, marginals)
