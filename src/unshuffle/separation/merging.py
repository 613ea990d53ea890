"""Gathering pieces into groups: first by their odds in pairs, and then group by group."""

from collections.abc import Iterable, Sequence

import numpy as np
from numpy.typing import NDArray

from unshuffle.core.cancelling import checkpoint
from unshuffle.separation.likeness import Floats, Likeness
from unshuffle.separation.network import Network

MOST_DOCUMENTS = 200
_SURE_PAIR = 1.5  # log odds
_PIECES_A_FRAGMENT = 3
_CLEAR_LEAD, _MOST_LOOSE = 4.0, 12
_SMALL = 3  # pieces: the odds of so few count half
_STAYING = 0.5  # log odds, that another document must offer, and by which it must lead
_PAIRS_AT_ONCE = 100_000
_TOPIC_TABLES = 6
_MOST_TURNS = 4
_FEW_MISSING = 4  # pages
_LARGE = 40  # pieces: a larger group shows no more
_NEVER = -1e4


def united(lists: Iterable[Sequence[int]]) -> list[list[int]]:
    """The lists, with those that share a piece made one."""
    groups: dict[int, set[int]] = {}
    for pieces in lists:
        whole = set(pieces).union(*(groups.get(piece, ()) for piece in pieces))
        groups.update(dict.fromkeys(whole, whole))
    return sorted(sorted(own) for own in {id(own): own for own in groups.values()}.values())


def pair_odds(likeness: Likeness, network: Network) -> Floats:
    """The log odds that two pieces are of one document. The diagonal is 0."""
    odds = np.zeros((len(likeness), len(likeness)), np.float32)
    rows, columns = np.triu_indices(len(likeness), 1)
    for start in range(0, len(rows), _PAIRS_AT_ONCE):
        a, b = rows[start : start + _PAIRS_AT_ONCE], columns[start : start + _PAIRS_AT_ONCE]
        odds[a, b] = odds[b, a] = network(likeness.pair_features(a, b)).clip(-8, 8)
    return odds


def fragments(odds: Floats, joined: Sequence[Sequence[int]] = ()) -> list[list[int]]:
    """Small groups that are surely of one document each, by average linkage."""
    groups = united([*([piece] for piece in range(len(odds))), *joined])
    sizes = np.array([len(group) for group in groups])
    means = _pooled(odds, groups) / np.outer(sizes, sizes)
    np.fill_diagonal(means, -np.inf)
    for left in range(len(groups), 1, -1):
        checkpoint()
        a, b = divmod(int(means.argmax()), len(means))
        is_early = means[a, b] > _SURE_PAIR and left > len(odds) / _PIECES_A_FRAGMENT
        if left <= MOST_DOCUMENTS and not is_early:
            break
        means[a] = means[:, a] = np.average(means[[a, b]], 0, [len(groups[a]), len(groups[b])])
        means[b] = means[:, b] = -np.inf
        groups[a], groups[b] = groups[a] + groups[b], []
    return [group for group in groups if group]


def loosened(
    odds: Floats, documents: list[list[int]], joined: Sequence[Sequence[int]]
) -> list[list[int]]:
    """The documents, without the pieces that suit another nearly as well. Those stand alone."""
    if len(documents) < 2:
        return documents
    is_in, fits = _fits(odds, documents)
    leads = fits[is_in] - np.where(is_in, -np.inf, fits).max(1)
    doubted = np.argsort(leads, kind="stable")[: min(_MOST_LOOSE, (leads < _CLEAR_LEAD).sum())]
    loose = set(doubted.tolist()).difference(*joined)
    cores = ([piece for piece in own if piece not in loose] for own in documents)
    return [*filter(None, cores), *([piece] for piece in sorted(loose))]


def settled(
    odds: Floats, documents: list[list[int]], joined: Sequence[Sequence[int]]
) -> list[list[int]]:
    """The documents, after each piece that plainly suits another has moved there."""
    is_in, fits = _fits(odds, documents)
    sizes = is_in.sum(0) - is_in
    # A few strays that resemble each other are no document.
    fits = fits * sizes / (sizes + _SMALL) + _STAYING * is_in
    fits[(fits < _STAYING) & ~is_in] = -np.inf
    held = sorted(set[int]().union(*joined))
    homes = fits.argmax(1)
    homes[held] = is_in[held].argmax(1)
    return [np.flatnonzero(homes == home).tolist() for home in range(len(documents))]


def _fits(odds: Floats, documents: list[list[int]]) -> tuple[NDArray[np.bool_], Floats]:
    """[piece, document]: whether it is there, and its mean odds with the pieces that are."""
    is_in = np.array([np.isin(np.arange(len(odds)), own) for own in documents]).T
    return is_in, odds @ is_in / np.maximum(is_in.sum(0) - is_in, 1)


class Groups:
    """Groups of pieces, with what speaks for and against merging each two of them."""

    def __init__(self, likeness: Likeness, odds: Floats, members: list[list[int]]) -> None:
        self.members, self._likeness = members, likeness
        tables = [odds, 1 / (1 + np.exp(-odds)), *likeness.tables]
        self._sums = np.stack([_pooled(table, members) for table in tables])
        links = (odds, *likeness.tables[:_TOPIC_TABLES])
        self._best = np.stack([_pooled(table, members, np.maximum) for table in links])

    def merge(self, a: int, b: int) -> None:
        def merged(tables: Floats, pool: np.ufunc) -> Floats:
            tables[:, a] = pool(tables[:, a], tables[:, b])
            tables[:, :, a] = pool(tables[:, :, a], tables[:, :, b])
            return np.delete(np.delete(tables, b, 1), b, 2)

        self._sums, self._best = merged(self._sums, np.add), merged(self._best, np.maximum)
        self.members[a] = self.members[a] + self.members[b]
        del self.members[b]

    def features(self) -> tuple[list[tuple[int, int]], Floats]:
        """Every pair of groups, the smaller first, and a row for each."""
        sizes = np.array([len(group) for group in self.members], np.float32)
        a, b = np.argsort(sizes, kind="stable")[np.array(np.triu_indices(len(sizes), 1))]
        means = self._sums / np.outer(sizes, sizes)
        inner = np.diagonal(means, axis1=1, axis2=2)
        roots = np.sqrt(inner[2:] + 1e-3)
        centred = means[2:] / roots[:, :, None] / roots[:, None, :]
        cohesion = inner[0] * sizes / np.maximum(sizes - 1, 1)
        own = np.vstack([np.log(np.minimum(sizes, _LARGE)), sizes == 1, cohesion, self._contents()])
        rows = [means[:, a, b], centred[:, a, b], self._best[:, a, b], own[:, a], own[:, b]]
        for table in (means[0], 20 * centred[0], 50 * means[2], self._best[0]):  # all in like units
            leads = _leads(table)
            rows.append(np.stack([leads[a, b], leads[b, a]]))
        rows += [self._counting(a, b), np.full((1, len(a)), np.log(min(len(sizes), 20)))]
        pairs = list(zip(a.tolist(), b.tolist(), strict=True))
        return pairs, np.concatenate(rows, dtype=np.float32).T

    def leave_gaps(self, pairs: Sequence[tuple[int, int]]) -> Floats:
        """1 where each group is a run of numbers, and the pile lacks many of those between."""
        numbers = self._likeness.numbers
        seen = np.unique(numbers[np.isfinite(numbers)])
        ends = np.full((len(self.members), 2), np.nan)
        for row, group in enumerate(self.members):
            own = np.intersect1d(numbers[group], seen)
            if len(own) >= max(3, len(group) / 2) and np.median(np.diff(own)) <= 2:
                ends[row] = own[0], own[-1]
        a, b = np.transpose(pairs)
        start, stop = np.minimum(ends[a, 1], ends[b, 1]), np.maximum(ends[a, 0], ends[b, 0])
        present = np.searchsorted(seen, stop) - np.searchsorted(seen, start)
        return np.asarray(stop - start - present > _FEW_MISSING, np.float32)

    def interleave(self, pairs: Sequence[tuple[int, int]]) -> Floats:
        """How often the page numbers of two groups take turns, beyond chance and collisions."""
        collisions, steps, _ = self._numbers_met(*np.transpose(pairs))
        return np.asarray((steps - 1 - 2 * collisions).clip(0, _MOST_TURNS), np.float32)

    def _contents(self) -> Floats:
        """For each group: how full it is, if it has a title page, and what its numbering lacks."""
        rows = []
        for group in self.members:
            read = [x for x in self._likeness.numbers[group].tolist() if x == x]
            span = max(read, default=0) - min(read, default=1) + 1
            lacking = np.array([min(read, default=1) - 1, span - len(set(read))]).clip(0, _LARGE)
            repeats = len(read) - len(set(read))
            look = self._likeness.lengths[group].mean(), self._likeness.display[group].max()
            rows.append([*look, len(read) / len(group), repeats / len(group), *np.log1p(lacking)])
        return np.array(rows, np.float32).T

    def _counting(self, a: np.ndarray, b: np.ndarray) -> Floats:
        """Whether the page numbers of two groups collide, or fit together."""
        collisions, steps, fewest = self._numbers_met(a, b)
        counts = np.log1p(np.minimum([collisions, fewest], _LARGE))
        return np.stack(
            [collisions / fewest, steps / fewest, (steps > 0) & (collisions == 0), *counts]
        )

    def _numbers_met(self, a: np.ndarray, b: np.ndarray) -> tuple[Floats, Floats, Floats]:
        """How many numbers both groups have, how many are one apart, and the fewer that one has."""
        numbers = self._likeness.numbers
        values = np.unique(numbers[np.isfinite(numbers)])
        has = np.array([(numbers[group, None] == values).any(0) for group in self.members], "f")
        follows = (np.abs(np.subtract.outer(values, values)) == 1).astype(np.float32)
        fewest = np.minimum(has.sum(1)[a], has.sum(1)[b]) + 0.5
        return (has @ has.T)[a, b], (has @ follows @ has.T)[a, b], fewest


def _leads(table: Floats) -> Floats:
    """[a, b]: by how much b suits a better than any third group does."""
    table = np.where(np.eye(len(table)), _NEVER, table)
    second, first = np.sort(table)[:, -2:].T
    rivals = np.where(table == first[:, None], second[:, None], first[:, None])
    return np.asarray(np.where(rivals == _NEVER, 0, table - rivals).clip(-6, 6), np.float32)


def _pooled(table: Floats, groups: Sequence[Sequence[int]], pool: np.ufunc = np.add) -> Floats:
    pieces = np.concatenate(groups)
    starts = np.cumsum([0, *map(len, groups)])[:-1]
    return np.asarray(pool.reduceat(pool.reduceat(table[pieces], starts)[:, pieces], starts, 1))
