"""Seeded local search: a few orders are shaken, improved again, and kept where they are better."""

import numpy as np

from unshuffle.solve.constraints import Constraints
from unshuffle.solve.descent import FULL_SCAN_LIMIT, Descent
from unshuffle.solve.ring import Nodes, Ring, swap_blocks
from unshuffle.solve.starts import greedy_start
from unshuffle.solve.walk import Walk

_START_CHANCES = (0.02, 0.2, 0.5)
_SHAKING_TEMPERATURE = 1.25
_LONGEST_SHAKE = 200


class Search:
    def __init__(self, ring: Ring, constraints: Constraints, rng: np.random.Generator) -> None:
        self._ring = ring
        self._constraints = constraints
        self._rng = rng
        self._descent = Descent(ring)

    def run(self, walk: Walk, lawful: list[int]) -> Nodes:
        """Good rings that honour the constraints, as `lawful` does; best first."""
        ring = self._ring
        rings = self._descent.descend(np.array([greedy_start(ring, c) for c in _START_CHANCES]))
        if not any(map(self._is_lawful, rings)):
            rings = np.vstack([rings, self._descent.descend(ring.close(lawful)[None])])

        chains, rounds = self._effort()
        rings = np.resize(self._ranked(rings), (chains, ring.size))
        scores = ring.scores(rings)
        for _ in range(rounds):
            tried = self._descent.descend(self._shake(walk, rings))
            tried_scores = ring.scores(tried)
            better = tried_scores > scores
            rings[better], scores[better] = tried[better], tried_scores[better]
            ranks = np.argsort(-scores, kind="stable")
            ranks[chains - chains // 4 :] = ranks[: chains // 4]  # the best replace the worst
            rings, scores = rings[ranks], scores[ranks]
        return np.array([nodes for nodes in self._ranked(rings) if self._is_lawful(nodes)])

    def leaders(self, rings: Nodes, wanted: int) -> list[list[int]]:
        """The best distinct orders among these rings, their neighbours, and theirs."""
        waiting: dict[tuple[int, ...], float] = {}
        found: list[list[int]] = []
        while len(found) < wanted:
            for nodes in rings:
                order = nodes[1:].tolist()
                is_new = tuple(order) not in waiting and order not in found
                if is_new and self._constraints.allows(order):
                    waiting[tuple(order)] = self._ring.scores(nodes[None]).item()
            if not waiting:
                break
            found.append(list(max(waiting, key=waiting.__getitem__)))
            del waiting[tuple(found[-1])]
            rings = self._descent.neighbours(self._ring.close(found[-1]), wanted)
        return found

    def _effort(self) -> tuple[int, int]:
        """The stopping rule: how many orders are kept, and how often each is shaken."""
        size = self._ring.size
        if size <= FULL_SCAN_LIMIT:
            chains, rounds = min(32, max(6, 20_000 // size**2)), 10
        else:
            chains, rounds = min(4, max(1, 2000 // size)), min(30, max(4, 8000 // size))
        # Pins make every scan dearer.
        return (max(1, chains // 2) if len(self._ring.pinned) else chains), rounds

    def _shake(self, walk: Walk, rings: Nodes) -> Nodes:
        steps = min(self._ring.size // 2, _LONGEST_SHAKE)
        rings = walk.run(rings, steps, _SHAKING_TEMPERATURE)
        # The walk cannot leave a very deep hollow, or one that constraints wall in. A blind
        # move can, and the descent then mends what it broke.
        cuts = np.sort(self._rng.random(rings.shape).argsort(axis=1)[:, :3], axis=1)
        is_blind = self._rng.random((len(rings), 1)) < 0.5
        return np.where(is_blind, swap_blocks(rings, *(cuts.T + 1)), rings)

    def _ranked(self, rings: Nodes) -> Nodes:
        return rings[np.argsort(-self._ring.scores(rings), kind="stable")]

    def _is_lawful(self, nodes: Nodes) -> bool:
        return self._constraints.allows(nodes[1:].tolist())
