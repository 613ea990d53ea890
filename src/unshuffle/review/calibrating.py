"""Fitting a model's calibration to texts whose true order is known. It needs no torch."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

import numpy as np

from unshuffle.core.evidence import Weights
from unshuffle.core.hits import right_joins, right_positions
from unshuffle.models.calibration import (
    Calibration,
    Calibrations,
    calibration_at,
    curve_features,
    size_shares,
)
from unshuffle.pipeline.arrange import arrange
from unshuffle.pipeline.score import Scored
from unshuffle.review.coherence import CoherenceWeights, company_features, order_features
from unshuffle.review.gaps import Fitting, gap_features
from unshuffle.review.repairs import find_repairs, log_odds
from unshuffle.solve import Constraints

_FALSE_ALARMS = 0.08  # the share of untouched texts in which `check` is to suspect something
_LEAST_WEIGHT = 0.05  # so that no evidence counts backwards, and every curve rises
_MOST_TRIALS = 50  # pieces lifted out of each text
_PULL = 3.0  # of each weight towards its default, which settles those that the data leaves open

# [trial, choice, feature], the right choice in each trial, and the number of pieces in the text.
_Trials = tuple[Weights, Sequence[int], int]


@dataclass(frozen=True)
class Example:
    scored: Scored  # of shuffled pieces
    truth: Sequence[int]  # indices into them, in reading order

    def given_as(self, order: Sequence[int]) -> Scored:
        """As if the pieces had been given in this order. Their evidence would be the same."""
        places = np.argsort(order)
        return replace(
            self.scored,
            texts=[self.scored.texts[index] for index in order],
            indices=places[list(self.scored.indices)].tolist(),
        )


def fit_calibrations(examples: Sequence[Example], sizes: Sequence[int]) -> Calibrations:
    """For one model and unit, at these rising numbers of pieces. Use texts it never trained on."""
    fitted = dict.fromkeys(sizes, Calibration())

    def fit(name: str, trials: Sequence[_Trials], rising: int) -> None:
        rows = _fit_choices(trials, sizes, getattr(Calibration(), name), rising)
        for size, row in zip(sizes, rows.round(3).tolist(), strict=True):
            fitted[size] = replace(fitted[size], **{name: row})

    def calibrated(scored: Scored) -> Scored:
        return replace(scored, calibration=calibration_at(len(scored.pieces), fitted))

    untouched = [example.given_as(example.truth) for example in examples]
    lifted = [_lifted_pieces(scored) for scored in untouched]
    fit("gaps", lifted, rising=3)
    if untouched[0].unit != "page":  # a stack adds evidence of its own, on the model's scale
        terms = np.array([[1, 0, 0, 0, 0], [0, 1, 1, 0, 0]]).T
        fit("weights", [(table @ terms, right, n) for table, right, n in lifted], rising=2)

    joins, positions = [], []
    for example in examples:
        result = arrange(calibrated(example.scored), Constraints())
        truth = [example.scored.texts[index] for index in example.truth]
        in_place = right_positions(result.texts, truth)
        joins.append(_outcomes(result.joins, right_joins(result.texts, truth), len(truth)))
        positions.append(_outcomes(result.positions, in_place, len(truth)))
    fit("joins", joins, rising=2)
    fit("positions", positions, rising=2)

    repairs = (find_repairs(Fitting.of(calibrated(scored))) for scored in untouched)
    doubts = [log_odds(found).max(initial=0) for found in repairs]  # so trust is never below 0
    shares = np.array([size_shares(len(scored.pieces), sizes) for scored in untouched])
    for size, share in zip(sizes, shares.T, strict=True):
        if not share.any():  # no text is near this size
            continue
        trust = np.quantile(doubts, 1 - _FALSE_ALARMS, weights=share, method="inverted_cdf")
        fitted[size] = replace(fitted[size], trust=round(float(trust), 3))
    return fitted


def fit_coherence(kinds: Sequence[Sequence[Example]]) -> CoherenceWeights:
    """For texts of which half are true, a quarter shuffled and a quarter mixed with strangers.

    Strangers come from texts of the same kind, which are the hardest to tell.
    """
    in_order, together = [], []
    pairs = (pair for kind in kinds for pair in zip(kind, with_strangers(kind), strict=True))
    for example, strangers in pairs:
        true, own = example.given_as(example.truth), _read_in_order(example)
        language = example.scored.language
        in_order += [_verdicts(order_features(true), True)] * 2
        if not np.array_equal(example.truth, range(len(example.truth))):
            in_order.append(_verdicts(order_features(example.scored), False))
        together += [_verdicts(company_features(own, language), True)] * 3
        together.append(_verdicts(company_features(strangers, language), False))
    return CoherenceWeights(
        _fit_choices(in_order, [1], [1, 0], rising=1)[0].round(3).tolist(),
        _fit_choices(together, [1], [0.5, 0.5, 0], rising=2)[0].round(3).tolist(),
    )


def with_strangers(examples: Sequence[Example]) -> Iterator[list[str]]:
    """Each text in its order, with one piece, some or all but one taken from other texts."""
    texts, random = [*map(_read_in_order, examples)], np.random.default_rng(0)
    for number, own in enumerate(texts):
        mixed, count = (
            list(own),
            random.choice([1, int(random.integers(1, len(own))), len(own) - 1]),
        )
        for place in random.permutation(len(own))[:count]:
            other = texts[(number + random.integers(1, len(texts))) % len(texts)]
            mixed[place] = other[random.integers(len(other))]
        yield mixed


def _read_in_order(example: Example) -> list[str]:
    return [example.scored.pieces[example.scored.numbers[index]].text for index in example.truth]


def _verdicts(features: Weights, is_right: bool) -> _Trials:
    return _either(features, [is_right] * len(features), 1)


def _lifted_pieces(untouched: Scored) -> _Trials:
    """Each trial takes one piece out, and offers it every gap (pseudo-likelihood)."""
    evidence = Fitting.of(untouched).terms[0][0]
    count = len(evidence)
    pieces = np.unique(np.linspace(0, count - 1, _MOST_TRIALS).round().astype(np.intp))
    features = np.stack(list(gap_features(evidence, pieces, pieces + 1)), axis=-1)
    is_gap = np.arange(count + 1) != pieces[:, None] + 1
    return features[is_gap].reshape(len(pieces), count, -1), pieces.tolist(), count


def _outcomes(chances: Sequence[float], right: Sequence[bool], count: int) -> _Trials:
    return _either(curve_features(chances), right, count)


def _either(features: Weights, right: Sequence[bool], count: int) -> _Trials:
    """Each trial is a choice between wrong and right."""
    return np.stack([np.zeros_like(features), features], axis=1), [*map(int, right)], count


def _fit_choices(
    texts: Sequence[_Trials], sizes: Sequence[int], default: Sequence[float], rising: int
) -> Weights:
    """[size, feature]: the weights that make the right choices likeliest, under a softmax.

    The first `rising` of each row are kept above 0.
    """
    from scipy.optimize import minimize

    tables, chosen, widths = [], list[int](), list[int]()
    for features, right, count in texts:
        trials, choices, width = features.shape
        tables.append(np.kron(size_shares(count, sizes), features.reshape(-1, width)))
        chosen += right
        widths += [choices] * trials
    table, starts = np.vstack(tables), np.cumsum([0, *widths[:-1]])
    observed, prior = table[starts + chosen].sum(axis=0), np.tile(default, len(sizes))

    def loss(weights: Weights) -> tuple[float, Weights]:
        scores = table @ weights
        totals = np.logaddexp.reduceat(scores, starts)
        expected = np.exp(scores - np.repeat(totals, widths)) @ table
        drift = weights - prior
        value = totals.sum() - observed @ weights + _PULL * drift @ drift / 2
        return float(value), expected - observed + _PULL * drift

    bounds = [(_LEAST_WEIGHT if n < rising else None, None) for n in range(len(default))]
    best = minimize(loss, prior, jac=True, bounds=bounds * len(sizes), method="L-BFGS-B")
    return np.asarray(best.x).reshape(len(sizes), -1)
