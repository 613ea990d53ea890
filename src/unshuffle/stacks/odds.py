"""How well one page reads after another, on a scale that does not depend on the model."""

import numpy as np

from unshuffle.evidence import Evidence, Weights

_ROUNDS = 30
_DOUBT = 0.03  # the share of true joins at which a model is taken to be blind


def join_odds(evidence: Evidence) -> Weights:
    """[i, j]: the log of how much likelier j is to follow i than a page drawn at random.

    A constant may be added to any row or column of `evidence.next` without changing any order's
    chance, so its entries mean nothing alone. Sinkhorn's balancing settles those constants.
    """
    count = len(evidence)
    table = np.zeros((count + 1, count + 1))  # the last row and column are the stack's two ends
    table[:-1, :-1], table[-1, :-1], table[:-1, -1] = evidence.next, evidence.first, evidence.last
    np.fill_diagonal(table, -np.inf)
    table -= table.max(axis=1, keepdims=True)
    table -= table.max(axis=0)
    chances = np.exp(table)
    columns = np.ones(count + 1)
    for _ in range(_ROUNDS):
        rows = 1 / (chances @ columns)
        columns = 1 / (rows @ chances)
    balanced = (rows[:, None] * chances * columns)[:-1, :-1]
    return np.log(_DOUBT + (1 - _DOUBT) * count * balanced)
