"""The paper's searches, and the rows of its results table."""

from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from unshuffle.core.evidence import Evidence, Weights
from unshuffle.models.kim2022.model import KimModel
from unshuffle.models.kim2022.signals import BEST_SHARE, Signals, random_scores
from unshuffle.research.papers.cost import Orderer
from unshuffle.solve import Constraints, solve
from unshuffle.solve.feasibility import domains_and_order
from unshuffle.solve.path import best_path

SHARES = (0.0, 0.25, 0.5, 0.75)
CHARACTER, BOUNDARY, ENDS = "character", "boundary", "boundary + first/last (B)"
BEST = "the mix, at the model's own c"
UNSPLIT = "character, with unsplit votes"

_SWAPS_AT_ONCE = 32


def with_topic(share: float) -> str:
    return f"B and topic, c = {share:g}"


def from_random(share: float) -> str:
    return f"character and BT, c = {share:g}"


def from_path(share: float) -> str:
    return f"character and BT from the best path, c = {share:g}"


class Found(NamedTuple):
    order: list[int]
    objective: Evidence

    def z_scores(self, truth: Sequence[int]) -> list[float]:
        """Of the true order, and of this one."""
        chance = random_scores(self.objective)
        scores = (self.objective.score(order) for order in (truth, self.order))
        return [float((score - chance.mean()) / (chance.std() or 1)) for score in scores]


def every_method(
    signals: Signals, best_share: float, random: np.random.Generator
) -> dict[str, Found]:
    start = random.permutation(len(signals.first)).tolist()
    paths = {BOUNDARY: signals.boundaries(), ENDS: signals.path(1.0)}
    paths |= {with_topic(share): signals.path(share) for share in SHARES}
    found = {CHARACTER: by_swaps(signals.characters(), start, random)}
    found |= {name: Found(exact_path(objective), objective) for name, objective in paths.items()}
    path = found[with_topic(BEST_SHARE)].order
    mixes = {share: signals.mix(share) for share in (*SHARES, 1.0)}
    found |= {from_random(share): by_swaps(mixes[share], start, random) for share in SHARES}
    found |= {from_path(share): by_swaps(mix, path, random) for share, mix in mixes.items()}
    best = found.get(from_path(best_share)) or by_swaps(signals.mix(best_share), path, random)
    return found | {BEST: best}


def orderer(folder: Path) -> Orderer:
    model = KimModel(folder, threads=1)

    def order(chapters: Sequence[str]) -> list[int]:
        signals = model.signals(chapters)
        path, mix = exact_path(signals.path(BEST_SHARE)), signals.mix(model.mixing.character_share)
        return swap_search(mix, path, np.random.default_rng(0))

    return order


def exact_path(evidence: Evidence) -> list[int]:
    """HiGHS's proven best. In the rare case that it gives up, the package's own search."""
    domains, any_order = domains_and_order(Constraints(), len(evidence))
    return best_path(evidence, Constraints(), domains, any_order) or solve(evidence).order


def swap_search(evidence: Evidence, start: Sequence[int], random: np.random.Generator) -> list[int]:
    """Swap two chapters at random and keep what is better, until no swap is."""
    order, best = np.array(start), evidence.score(start)
    swaps = np.transpose(np.triu_indices(len(order), 1))
    improved = True
    while improved:
        improved = False
        tries = random.permutation(swaps)
        for at in range(0, len(tries), _SWAPS_AT_ONCE):
            a, b = tries[at : at + _SWAPS_AT_ONCE].T
            tried, rows = np.tile(order, (len(a), 1)), np.arange(len(a))
            tried[rows, a], tried[rows, b] = order[b], order[a]
            scores = _scores(evidence, tried)
            if (better := np.flatnonzero(scores > best + 1e-9)).size:
                order, best, improved = tried[better[0]], scores[better[0]], True
    return [int(chapter) for chapter in order]


def by_swaps(objective: Evidence, start: Sequence[int], random: np.random.Generator) -> Found:
    return Found(swap_search(objective, start, random), objective)


def _scores(evidence: Evidence, orders: NDArray[np.int64]) -> Weights:
    places = orders.argsort(axis=1)
    is_before = (places[:, :, None] < places[:, None, :]).reshape(len(orders), -1)
    path = evidence.next[orders[:, :-1], orders[:, 1:]].sum(axis=1)
    ends = evidence.first[orders[:, 0]] + evidence.last[orders[:, -1]]
    scores: Weights = is_before @ evidence.before.ravel() + path + ends
    return scores
