"""Putting a stack of pages in order."""

from collections.abc import Sequence
from dataclasses import dataclass

from unshuffle.evidence import Evidence
from unshuffle.pieces import Piece
from unshuffle.solve import Constraints, Solution, solve


@dataclass(frozen=True)
class OrderedStack:
    solution: Solution
    notes: tuple[str, ...]  # for people: they name pages by label, or by place in the input


def order_stack(
    pieces: Sequence[Piece],
    evidence: Evidence,
    *,
    given: Sequence[int],
    constraints: Constraints = Constraints(),
    seed: int = 0,
) -> OrderedStack:
    """Order pages by the text model's `evidence`, their printed numbers and how they came.

    `pieces` are all the pages, blank ones and copies too, in an order that is the same for every
    shuffle (pages of equal text sorted by printed number). `evidence`, `constraints` and the
    solution number them in that order; a blank page's evidence is ignored. `given[k]` is the
    index in `pieces` of the page that came k-th in the input.
    """
    return OrderedStack(solve(evidence, constraints=constraints, seed=seed), ())
