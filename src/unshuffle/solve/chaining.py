"""How likely each join is, without a search, and likely joins into runs of pieces."""

import numpy as np
from numpy.typing import NDArray

from unshuffle.core.cancelling import checkpoint
from unshuffle.core.evidence import Evidence, Weights
from unshuffle.solve.ring import links

_BALANCING_ROUNDS = 30
_LEAST_SUM = 1e-12
_DOUBT = 0.03  # the share of true joins at which a model is taken to be blind


def chain_runs(strengths: Weights, allowed: NDArray[np.bool_]) -> list[list[int]]:
    """Make the allowed joins [i, j], strongest first, unless one would fork or close a ring."""
    tails, heads = np.nonzero(allowed)
    ranks = np.argsort(-strengths[tails, heads], kind="stable")
    starting = {piece: [piece] for piece in range(len(allowed))}
    ending = dict(starting)
    for tail, head in zip(tails[ranks].tolist(), heads[ranks].tolist(), strict=True):
        if tail in ending and head in starting and ending[tail] is not starting[head]:
            run = ending.pop(tail)
            run += starting.pop(head)
            ending[run[-1]] = run
    return list(starting.values())


def join_chances(evidence: Evidence) -> Weights:
    """[i, j]: roughly, the chance that j follows i.

    A constant may be added to any row or column of `evidence.next` without changing any order's
    chance, so its entries mean nothing alone. Sinkhorn's balancing settles those constants.
    """
    chances: Weights = np.exp(balanced(links(evidence))[:-1, :-1])
    return chances


def balanced(table: Weights, rows: Weights | float = 1, columns: Weights | float = 1) -> Weights:
    """Log-weights into the logs of chances that have these sums, and none on the diagonal."""
    checkpoint()
    table = table.astype(np.float64)
    np.fill_diagonal(table, -np.inf)
    table -= table.max(axis=1, keepdims=True)
    table -= table.max(axis=0)
    weights, across = np.exp(table), np.ones(len(table))
    rows, columns = np.maximum(rows, _LEAST_SUM), np.maximum(columns, _LEAST_SUM)
    for _ in range(_BALANCING_ROUNDS):
        down = rows / (weights @ across)
        across = columns / (down @ weights)
    table += np.log(down)[:, None]
    table += np.log(across)
    return table


def join_odds(evidence: Evidence) -> Weights:
    """[i, j]: the log of how much likelier j is to follow i than a piece drawn at random."""
    return np.log(_DOUBT + (1 - _DOUBT) * len(evidence) * join_chances(evidence))
