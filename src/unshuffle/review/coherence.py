"""The chance that pieces read as one text in their given order.

It is the chance that they belong together, times the chance that they then stand in their order.
A long text is judged in stretches, and gets their mean.
"""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import reduce
from operator import add
from typing import cast

import numpy as np

from unshuffle.core.evidence import Evidence, Weights
from unshuffle.core.units import Unit, scored_as
from unshuffle.models.folder import read_settings
from unshuffle.models.kinds import open_folder
from unshuffle.models.listwise.model import ListwiseModel
from unshuffle.models.loading import SHIPPED
from unshuffle.pipeline.score import Scored
from unshuffle.review.gaps import Fitting
from unshuffle.solve import Constraints
from unshuffle.solve.subsets import Subsets

SETTINGS_FOLDER = SHIPPED / "default"
_STRETCH = 8  # pieces, few enough to sum over all their orders


@dataclass(frozen=True)
class CoherenceWeights:
    """Each chance's log odds are a weighted sum of its features."""

    in_order: list[float]
    together: list[float]


@dataclass(frozen=True)
class CoherenceSettings:
    coherence: dict[Unit, CoherenceWeights]
    relatedness: str  # the folder of the list-wise model that judges it
    foreign_relatedness: str  # and of the one for other languages than English
    # That one's odds have another scale. A unit with no weights here takes the English ones.
    foreign_coherence: dict[Unit, CoherenceWeights] = field(default_factory=dict)

    def weights(self, unit: Unit, language: str) -> CoherenceWeights:
        return (self.coherence | (self.foreign_coherence if language != "en" else {}))[unit]


def coherence_of(scored: Scored) -> float:
    fitting = Fitting.of(scored)
    if len(fitting.copies) < 2:
        return 1.0
    settings = read_settings(SETTINGS_FOLDER, CoherenceSettings)
    weights = settings.weights(scored_as(scored.unit), scored.language)
    texts = [scored.pieces[scored.numbers[copies[0]]].text for copies in fitting.copies]
    company = company_features(texts, scored.language)
    odds = [order_features(scored) @ weights.in_order, company @ weights.together]
    return float(np.exp(-np.logaddexp(0, -np.array(odds)).sum(axis=0)).mean())


def order_features(scored: Scored) -> Weights:
    """[stretch, feature]: how much likelier its given order is than one drawn at random."""
    (text, _), *clues = Fitting.of(scored).terms
    belief = reduce(add, (evidence for evidence, _ in clues), scored.calibration.belief(text))
    gains = [_gain(_between_neighbours(belief, stretch)) for stretch in _stretches(len(belief))]
    return np.column_stack([gains, np.ones(len(gains))])


def company_features(texts: Sequence[str], language: str = "en") -> Weights:
    """[stretch, feature]: how well its pieces belong together, and its least related piece."""
    settings = read_settings(SETTINGS_FOLDER, CoherenceSettings)
    folder = SETTINGS_FOLDER / (
        settings.relatedness if language == "en" else settings.foreign_relatedness
    )
    judge, rows = cast(ListwiseModel, open_folder(folder, None)), []
    for stretch in _stretches(len(texts)):
        odds = judge.relatedness(sorted(texts[piece] for piece in stretch))
        each = (odds.sum(axis=1) - np.diagonal(odds)) / (len(odds) - 1)
        rows.append([each.mean(), each.min(), 1])
    return np.array(rows)


def _stretches(count: int) -> Iterator[list[int]]:
    """Each shares a piece with the next, so that every join is in one."""
    ends = np.linspace(0, count - 1, math.ceil((count - 1) / (_STRETCH - 1)) + 1).round()
    return (list(range(int(ends[n]), int(ends[n + 1]) + 1)) for n in range(len(ends) - 1))


def _between_neighbours(evidence: Evidence, stretch: list[int]) -> Evidence:
    """The evidence about a stretch, while all the other pieces stay where they are."""
    start, stop = stretch[0], stretch[-1] + 1
    first = evidence.next[start - 1] if start else evidence.first
    last = evidence.next[:, stop] if stop < len(evidence) else evidence.last
    return replace(evidence, first=first, last=last).take(stretch)


def _gain(evidence: Evidence) -> float:
    count = len(evidence)
    total = Subsets(evidence, Constraints()).log_total()
    return evidence.score(range(count)) - total + math.lgamma(count + 1)
