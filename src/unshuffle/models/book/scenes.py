"""Whether one chapter's last scene runs on into another's first, and who is on stage in each."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from unshuffle.models.book.counts import Floats, WordCounts
from unshuffle.models.book.words import Ints


class Faded(NamedTuple):
    """[fade, gap, spelling]: the words on one side of each gap, the nearest counting most."""

    ends: Floats
    starts: Floats


@dataclass(frozen=True)
class Scenes:
    """What was learnt from gaps inside books. Both have a row for each of `scene_rows`."""

    persistence: Floats  # [row, fade]: how much it says that a word is on both sides of a gap
    vectors: Floats  # [row, axis]: words that are found in the same scenes lie close

    def tables(self, counts: WordCounts) -> Floats:
        """[table, piece, piece]."""
        bounds = counts.words.bounds
        faded = faded_bags(counts, bounds[:-1], bounds[1:], bounds[:-1], bounds[1:])
        rows, count = scene_rows(counts), len(counts)
        weights = self.persistence[rows].T[:, None] * rarity(counts)
        vectors = self.vectors[rows]
        ends, starts = (_unit_rows(bags * weights, floor=1) for bags in faded)
        tables = [*(3 * ends @ starts.transpose(0, 2, 1))]

        whole = np.sqrt(counts.count(slice(None), np.arange(len(rows), dtype=np.int32), len(rows)))
        ends, starts, wholes = (_centred(bags @ vectors) for bags in (*faded, whole))
        tables += [*(ends @ starts.transpose(0, 2, 1)), wholes @ wholes.T]
        style = _centred(_unit_rows(whole[:, ~counts.is_content]))
        tables += [style @ style.T, *_direct_ties(counts, whole), *_cast_tables(counts)]
        stacked = np.stack(tables, dtype=np.float32)
        stacked[:, np.arange(count), np.arange(count)] = 0
        return stacked


def scene_rows(counts: WordCounts) -> Ints:
    """Names share the first row, so that no cast is memorised, and rare words the last."""
    return np.where(counts.is_name, 0, np.minimum(counts.rows, counts.settings.scene_words - 1))


def rarity(counts: WordCounts) -> Floats:
    """For each spelling, how seldom this book uses it, from about 0 to 1."""
    uses = np.bincount(counts.words.keys, minlength=len(counts.numbers))
    shares: Floats = np.log1p(0.01 * uses.sum() / (uses + 2), dtype=np.float32) / 5 * (uses > 1)
    return shares


def faded_bags(counts: WordCounts, floors: Ints, ends: Ints, starts: Ints, ceilings: Ints) -> Faded:
    """Reads back from each of `ends` as far as its floor, and on from each of `starts`."""
    fades, read = counts.settings.fades, counts.settings.fades_read
    away = np.arange(read * max(fades))
    keys, width = counts.words.keys, len(counts.numbers)
    sides = []
    back, on = ends[:, None] - 1 - away, starts[:, None] + away
    for tokens, room in ((back, ends - floors), (on, ceilings - starts)):
        cells = keys.take(tokens, mode="clip") + width * np.arange(len(tokens))[:, None]
        bags = np.empty((len(fades), len(tokens) * width), dtype=np.float32)
        for bag, fade in zip(bags, fades, strict=True):
            near = away[: read * fade]
            strength = np.exp(-near / fade) * (near < room[:, None])
            bag[:] = np.bincount(cells[:, : len(near)].ravel(), strength.ravel(), len(bag))
        sides.append(np.sqrt(bags).reshape(len(fades), len(tokens), width))
    return Faded(*sides)


def _direct_ties(counts: WordCounts, whole: Floats) -> Iterator[Floats]:
    """Partial correlations: what two chapters share that no third one accounts for."""
    shared = (counts.holders > 1) & counts.is_content
    for kind, ridge in zip((counts.is_name, ~counts.is_name), counts.settings.ridges, strict=True):
        kept = kind & shared
        rows = _unit_rows(whole[:, kept] * np.log((len(counts) + 2) / counts.holders[kept]))
        precision = np.linalg.inv(rows @ rows.T + ridge * np.eye(len(counts)))
        scale = np.sqrt(precision.diagonal())
        yield -2 * precision / np.outer(scale, scale)


def _cast_tables(counts: WordCounts) -> Iterator[Floats]:
    """Those whom the narrator names are mostly on stage; those named in speech may be anywhere."""
    names = np.flatnonzero(counts.is_name & (counts.holders > 1))
    columns = np.full(len(counts.numbers), -1, dtype=np.int32)
    columns[names] = np.arange(len(names))
    keys, bounds = counts.words.keys, counts.words.bounds
    tokens = np.flatnonzero(columns[keys] >= 0)
    owners, is_spoken = counts.owners[tokens], counts.is_spoken[tokens]
    cells = owners * len(names) + columns[keys[tokens]]
    scarcity = np.sqrt(np.log((len(counts) + 4) / counts.holders[names]))

    def cast(strength: NDArray[np.floating] | NDArray[np.bool_]) -> Floats:
        uses = np.bincount(cells, strength, len(counts) * len(names))
        return _unit_rows(np.sqrt(uses.reshape(len(counts), len(names))) * scarcity, floor=0.5)

    stage, talk = cast(~is_spoken), cast(is_spoken)
    yield from (stage @ stage.T, talk @ talk.T, talk @ stage.T)
    leads = _centred(stage**2)
    yield leads @ leads.T
    for fade in counts.settings.name_fades:
        closing = np.exp((tokens - bounds[owners + 1]) / fade)
        opening = cast(np.exp((bounds[owners] - tokens) / fade) * ~is_spoken)
        last_stage, last_talk = cast(closing * ~is_spoken), cast(closing * is_spoken)
        yield from (last_stage @ opening.T, last_talk @ opening.T)
    # The widest fade is also set against whole chapters.
    yield from (last_stage @ stage.T, last_talk @ stage.T, stage @ opening.T, talk @ opening.T)
    yield _centred(cast(closing)) @ _centred(opening).T


def _centred(rows: Floats) -> Floats:
    """Unit rows that tell how each piece differs from the others."""
    rows = _unit_rows(rows)
    return _unit_rows(rows - rows.mean(axis=-2, keepdims=True), floor=1e-4)


def _unit_rows(rows: Floats, floor: float = 1e-6) -> Floats:
    scaled: Floats = rows / np.sqrt(np.einsum("...i,...i->...", rows, rows) + floor)[..., None]
    return scaled
