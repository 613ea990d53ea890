"""Evidence and constraints in the form that search and sampling work on.

An order becomes a ring: an extra node, the gate, stands between the last piece and the first, so
`first` and `last` are links like any other. Rings are rows of node numbers that start at the gate.
"""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from unshuffle.evidence import Evidence, Weights
from unshuffle.solve.constraints import Constraints

Nodes = NDArray[np.intp]

_BALANCING_ROUNDS = 8
_CONSTRAINT_HINT = 8.0  # nats by which a constraint tilts `likely`
_UNDERFLOW = 800.0  # exp(-_UNDERFLOW) is exactly 0, so a sampler never breaks a constraint


@dataclass(frozen=True)
class Ring:
    """Scores that differ from the evidence's by a constant, less `fine` for each breach."""

    link: Weights  # [i, j]: j follows i directly
    lead: Weights  # [i, j]: the gain from i before j over j before i
    likely: Weights  # [i, j]: a rough log-chance of the link, to steer moves
    pinned: Nodes
    slots: Nodes  # where in a ring each pinned piece belongs
    fine: float  # more than any two orders differ by

    @property
    def size(self) -> int:
        return len(self.link)

    @property
    def gate(self) -> int:
        return self.size - 1

    @classmethod
    def of(cls, evidence: Evidence, constraints: Constraints) -> "Ring":
        count = len(evidence)
        link = links(evidence)
        lead = np.pad(evidence.before - evidence.before.T, (0, 1))
        widest = np.abs(lead).sum() / 2 + np.ptp(link, axis=1).sum()
        fine = float(2 ** np.ceil(np.log2(widest + _UNDERFLOW)))  # so that its multiples are exact

        rewards = _link_rewards(constraints, count)
        likely = _balanced(link + _CONSTRAINT_HINT * rewards)
        link += fine * rewards
        for a, b in constraints.before:
            lead[a, b] += fine
            lead[b, a] -= fine
        # Passing the gate takes a piece from behind all others to ahead of them. With that gain
        # as its lead, the gate needs no special case in any move.
        lead[count] = lead.sum(axis=1)
        lead[:, count] = -lead[count]

        pinned = np.array(list(constraints.pin), dtype=np.intp)
        slots = np.array(list(constraints.pin.values()), dtype=np.intp) + 1
        return cls(link, lead, likely, pinned, slots, fine)

    def close(self, order: list[int]) -> Nodes:
        return np.array([self.gate, *order], dtype=np.intp)

    def scores(self, rings: Nodes) -> Weights:
        places = places_of(rings)
        pieces = places[:, :-1]
        ahead = pieces[:, :, None] < pieces[:, None, :]
        scores: Weights = np.einsum("cij,ij->c", ahead, self.lead[:-1, :-1]) / 2
        scores += self.path_scores(rings)
        scores -= self.fine * np.square(places[:, self.pinned] - self.slots).sum(axis=1)
        return scores

    def path_scores(self, rings: Nodes) -> Weights:
        scores: Weights = self.link.take(rings[:, :-1] * self.size + rings[:, 1:]).sum(axis=1)
        scores += self.link[rings[:, -1], rings[:, 0]]
        return scores


def links(evidence: Evidence) -> Weights:
    """`next`, with `first` and `last` as the links of the gate."""
    link = np.pad(evidence.next, (0, 1))
    link[-1, :-1] = evidence.first
    link[:-1, -1] = evidence.last
    return link


def places_of(rings: Nodes) -> Nodes:
    """[ring, node]: where the node stands."""
    places = np.empty_like(rings)
    places[np.arange(len(rings))[:, None], rings] = np.arange(rings.shape[1])
    return places


def swap_blocks(rings: Nodes, start: Nodes, middle: Nodes, end: Nodes) -> Nodes:
    """In each ring, let `[start:middle]` and `[middle:end]` change places."""
    start, middle, end = start[:, None], middle[:, None], end[:, None]
    at = np.arange(rings.shape[1])
    shift = np.where(at < start + end - middle, middle - start, middle - end)
    shift *= (at >= start) & (at < end)
    return rings.take(shift + np.arange(rings.size).reshape(rings.shape))


def _link_rewards(constraints: Constraints, gate: int) -> Weights:
    """Weights whose sum round a ring is highest exactly when it honours the link constraints."""
    rewards = np.zeros((gate + 1, gate + 1))
    for a, b in (*constraints.adjacent, (gate, constraints.first), (constraints.last, gate)):
        if a is not None and b is not None:
            rewards[a, b] += 1
    for a, b in constraints.not_adjacent:
        rewards[a, b] -= 1
    for group in constraints.together:
        rewards[np.ix_(group, group)] += 1
    return rewards


def _balanced(link: Weights) -> Weights:
    """Normalise columns and rows in turn (Sinkhorn), so that pieces compete for a successor."""
    np.fill_diagonal(link, -np.inf)
    for axis in (0, 1) * _BALANCING_ROUNDS:
        link -= link.max(axis=axis, keepdims=True)
        link -= np.log(np.exp(link).sum(axis=axis, keepdims=True))
    return link
