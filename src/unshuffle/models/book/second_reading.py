"""A second reading of a stack, in which its runs of pages are scored as chapters.

The page network sees one page on each side of a break, and knows little of the order of the runs
that result. So the surest joins are made, the chapter network judges how those runs join, and this
is repeated with less sure ones until the runs are chapters, whose order it knows best.
"""

import math
from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from unshuffle.core.evidence import Evidence, Weights
from unshuffle.models.book.counts import Floats
from unshuffle.models.book.settings import RunSettings
from unshuffle.solve.chaining import balanced, chain_runs
from unshuffle.solve.ring import links
from unshuffle.text.marks import ends_at_pause, starts_at_pause

_FULL = 0.85  # of the usual page's length


class RunScores(NamedTuple):
    chapters: Evidence
    breaks: Floats  # [earlier, later]: the break reader's own scores


class _Edges(NamedTuple):
    """Of each page, and then of the node that stands for the stack's two ends."""

    opens: NDArray[np.bool_]
    closes: NDArray[np.bool_]
    stops_short: NDArray[np.bool_]  # as a chapter's last page does

    @classmethod
    def of(cls, texts: Sequence[str]) -> "_Edges":
        lengths = np.array([len(text) for text in texts])
        closes = np.array([*map(ends_at_pause, texts), True])
        is_short = np.append(lengths < _FULL * np.median(lengths), True)
        return cls(np.array([*map(starts_at_pause, texts), True]), closes, closes & is_short)


def with_runs_scored(
    pages: Evidence,
    texts: Sequence[str],
    score_runs: Callable[[list[str]], RunScores],
    settings: RunSettings,
) -> Evidence:
    """The page network's evidence, amended by what the chapter network makes of the runs."""
    if len(texts) <= settings.longest:  # the page network sees all that the other would
        return pages
    count, edges, own = len(texts), _Edges.of(texts), links(pages)
    joins, orders, last_read = balanced(own), [], None
    for least in settings.least_chances:
        inner = joins[:-1, :-1]
        is_sure = (inner > math.log(least)) & ~edges.stops_short[:-1, None]
        runs = _chapter_sized(chain_runs(inner, is_sure), settings)
        if len(runs) < 2:
            break
        if runs != last_read:
            scores = score_runs([" ".join(texts[page] for page in run) for run in runs])
            # The chapter network is too sure of a few pieces, and knows no more than the pages'.
            say = min(1, len(runs) / settings.many) ** 0.8
            joins = _rejoined(joins, own, runs, scores, edges, say, settings)
            order = (1 + say) / 2 * _spread(scores.chapters.before, runs, count)
        orders.append(order)
        last_read = runs
    if not orders:
        return pages
    # The first runs are too short to place. Later ones each have other wrong joins.
    before = pages.before + settings.before_weight * np.mean(orders[1:] or orders, axis=0)
    np.fill_diagonal(joins, 0)
    return Evidence(before, joins[:-1, :-1], joins[-1, :-1], joins[:-1, -1])


def _rejoined(
    joins: Weights,
    own: Weights,
    runs: list[list[int]],
    scores: RunScores,
    edges: _Edges,
    say: float,
    settings: RunSettings,
) -> Weights:
    """Share out afresh the chances of the joins between runs. `own` are the page network's."""
    heads, tails = np.array([*((run[0], run[-1]) for run in runs), (-1, -1)]).T
    cells = np.ix_(tails, heads)
    opens, stops_short = edges.opens[heads], edges.stops_short[tails, None]
    terms = np.broadcast_arrays(
        own[cells],
        links(scores.chapters),
        np.pad(scores.breaks, (0, 1)),
        edges.closes[tails, None] * opens,
    )
    within, between = (np.tensordot(x, terms, 1) for x in (settings.within, settings.between))
    judged = (1 - say) * own[cells] + say * np.where(stops_short, between, within)
    # No run follows itself, so that join keeps its chance, as do all those inside runs.
    is_open = ~np.eye(len(heads), dtype=bool)
    held = np.exp(joins[cells]) * is_open
    rejoined = joins.copy()
    rejoined[cells] = np.where(is_open, balanced(judged, held.sum(1), held.sum(0)), joins[cells])
    return rejoined


def _chapter_sized(runs: list[list[int]], settings: RunSettings) -> list[list[int]]:
    """Cut long runs evenly. Drop the shortest runs if there are too many."""
    longest = max(settings.longest, 2 * sum(map(len, runs)) / settings.most)
    parts = [p.tolist() for run in runs for p in np.array_split(run, math.ceil(len(run) / longest))]
    lengths = sorted(map(len, parts), reverse=True)
    # Runs of one length stay or go together, or their places in the input would choose.
    too_short = lengths[settings.most] if len(parts) > settings.most else 0
    return [part for part in parts if len(part) > too_short]


def _spread(before: Weights, runs: list[list[int]], count: int) -> Weights:
    """Share each pair of runs' weight among their pages. Longer runs are judged more surely."""
    sizes = np.sqrt([len(run) for run in runs])
    shares = np.zeros((count, len(runs)))
    for column, run in enumerate(runs):
        shares[run, column] = sizes[column] / sizes.mean() / len(run)
    spread: Weights = shares @ (before - np.diag(before.diagonal())) @ shares.T
    return spread
