"""The yes-or-no question whose answer says most about the order."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import pairwise
from typing import Literal

import numpy as np

from unshuffle.ordering.arranging import Arranged
from unshuffle.ordering.weighing import Weighed
from unshuffle.solve import Constraints
from unshuffle.solve.feasibility import can_hold

_OPEN = 0.1  # the least chance of either answer, for a question about any pair
_WORTH_CHECKING = 0.005  # the least doubt about a join


@dataclass(frozen=True)
class Question:
    """Does b directly follow a ("adjacent")? Does a come anywhere before b ("before")?"""

    kind: Literal["adjacent", "before"]
    a: int
    b: int
    chance: float  # of a yes

    def answered(self, constraints: Constraints, yes: bool) -> Constraints:
        pair = (self.a, self.b)
        if self.kind == "before":
            return replace(constraints, before=[*constraints.before, pair if yes else pair[::-1]])
        if yes:
            return replace(constraints, adjacent=[*constraints.adjacent, pair])
        return replace(constraints, not_adjacent=[*constraints.not_adjacent, pair])


def best_question(
    weighed: Weighed, constraints: Constraints, arranged: Arranged
) -> Question | None:
    """Every question is put so that the order shown answers yes."""
    count = len(weighed.pieces)
    for question in _candidates(weighed, arranged):
        if can_hold(question.answered(constraints, yes=False), count):
            return question
    return None


def _candidates(weighed: Weighed, arranged: Arranged) -> Iterator[Question]:
    order, joins = arranged.ordering.order, arranged.ordering.joins
    copies = Counter((piece.text, piece.printed_number) for piece in weighed.pieces)
    # Nobody can answer for an empty piece, or tell one copy from another.
    canonical = {
        index: number
        for number, (index, piece) in enumerate(zip(weighed.indices, weighed.pieces, strict=True))
        if piece.text and copies[piece.text, piece.printed_number] == 1
    }
    questions = [
        Question("adjacent", a, b, chance)
        for (a, b), chance in zip(pairwise(order), joins, strict=True)
        if a in canonical and b in canonical and chance < 1 - _WORTH_CHECKING
    ]
    asked = [index for index in order if index in canonical]
    if len(asked) > 1:
        rows = [canonical[index] for index in asked]
        earlier, later = np.triu_indices(len(rows), 1)
        chances = arranged.marginals.before[np.ix_(rows, rows)][earlier, later]
        best = np.abs(chances - 0.5).argmin()
        if _OPEN < chances[best] < 1 - _OPEN:
            a, b = asked[earlier[best]], asked[later[best]]
            questions.append(Question("before", a, b, float(chances[best])))
    return iter(sorted(questions, key=lambda question: abs(question.chance - 0.5)))
