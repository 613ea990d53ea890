"""In what ways each two pieces of a pile are alike: one table, from 0 to 1, for each way."""

import math
from collections import Counter
from collections.abc import Iterator, Sequence

import numpy as np
from numpy.typing import NDArray

from unshuffle.core.cancelling import checkpoint
from unshuffle.separation.traits import Bag, Traits

Floats = NDArray[np.float32]

_TOPICS = ("stems", "words", "names", "phrases")
_HEADS = ("head_lines", "head_phrases", "head_codes", "head_places")
_TYPE = ("paper", "fonts", "font_set", "families", "sizes", "faces", "lefts", "rights", "leadings")
# For each measure, a difference that begins to tell.
_STYLE = {"word_length": 0.5, "sentence_length": 0.5, "rarity": 0.06, "digits": 0.15}
_SETTING = {
    "area": 0.05,
    "shape": 0.03,
    "wide": 0.2,
    "scanned": 0.2,
    "size": 0.06,
    "pitch": 0.06,
    "measure": 0.04,
    "leading": 0.04,
    "block": 0.04,
    "margin": 0.02,
    "top": 0.01,
    "bottom": 0.01,
}
WORDING = (*_TOPICS, "common", "marks", "length", *_STYLE)  # all that does not depend on the print
_YEARS = range(1900, 2100)  # those of a list of references lie close together too
_NEIGHBOURS = 4
_COLUMNS_AT_ONCE = 4096
_NOTHING: Bag = np.zeros(0, np.uint32), np.zeros(0, np.float32)


class Likeness:
    def __init__(self, traits: Sequence[Traits], *, is_paged: bool, is_printed: bool) -> None:
        self._traits, self.is_paged = traits, is_paged
        self.lengths = self._measured("length")
        self.display = np.nan_to_num(self._measured("display"))
        self.numbers = _page_numbers(traits) if is_paged else np.full(len(traits), np.nan, "f")
        tables = [*self._of_wording()]
        tables += self._of_margins() if is_paged else ()
        tables += self._of_print() if is_printed else ()
        self.tables = np.stack(tables, dtype=np.float32)  # the first few are of their topics

    def __len__(self) -> int:
        return len(self._traits)

    def pair_features(self, a: NDArray[np.intp], b: NDArray[np.intp]) -> Floats:
        own = np.stack([self.lengths, self.display, np.isfinite(self.numbers)])
        crowd = np.full((1, len(a)), np.log(min(len(self), 100)), np.float32)
        ends = np.minimum(own[:, a], own[:, b]), np.maximum(own[:, a], own[:, b])
        return np.concatenate([self.tables[:, a, b], *ends, crowd]).T

    def _of_wording(self) -> Iterator[Floats]:
        cosines = {}
        for name in _TOPICS:
            products, squares = _products(self._bags(name), prefer_rare=True)
            np.fill_diagonal(products, squares)
            cosines[name] = _normalised(products)
            yield np.sqrt(cosines[name])
            if name in ("words", "phrases"):  # a cover has few, which its own pages repeat
                yield np.sqrt(np.minimum(products / (np.minimum.outer(squares, squares) + 1), 1))
        # Two pieces may share no word, and yet have the same close neighbours.
        alike = cosines["stems"] + cosines["names"] / 4
        np.fill_diagonal(alike, 0)
        closest = np.sort(alike)[:, -_NEIGHBOURS:].mean(1) + 1e-3
        near = alike / np.sqrt(np.outer(closest, closest))
        yield np.tanh(near)
        reach = near**2 + np.eye(len(near), dtype=np.float32)
        for _ in range(2):
            reach = _normalised(reach @ reach.T)
            yield reach
        yield from (_cosines(self._bags(name)) for name in ("common", "marks"))
        yield from (self._closeness(name, scale) for name, scale in _STYLE.items())

    def _of_margins(self) -> Iterator[Floats]:
        for name in _HEADS:
            # What no other page has at its edge is only the text's first or last line.
            products, _ = _products(self._bags(name))
            yield _normalised(products)
            if name != "head_places":
                amount = np.tanh(np.diag(products) / 8)
                yield np.minimum.outer(amount, amount)
        apart = np.abs(np.subtract.outer(self.numbers, self.numbers))
        yield from (near.astype(np.float32) for near in (apart == 0, apart == 1, apart == 2))

    def _of_print(self) -> Iterator[Floats]:
        yield from (_cosines(self._bags(name)) for name in _TYPE)
        yield from (self._closeness(name, scale) for name, scale in _SETTING.items())

    def _bags(self, name: str) -> list[Bag]:
        checkpoint()
        return [each.bags.get(name, _NOTHING) for each in self._traits]

    def _measured(self, name: str) -> Floats:
        return np.array([each.measures.get(name, np.nan) for each in self._traits], np.float32)

    def _closeness(self, name: str, scale: float) -> Floats:
        values = self._measured(name) / scale
        apart = np.abs(np.subtract.outer(values, values))
        return np.asarray(np.nan_to_num(1 / (1 + apart)), np.float32)


def _cosines(bags: Sequence[Bag]) -> Floats:
    products, squares = _products(bags)
    np.fill_diagonal(products, squares)
    return _normalised(products)


def _normalised(products: Floats) -> Floats:
    lengths = np.sqrt(np.diag(products)) + 1e-9
    return np.asarray(products / np.outer(lengths, lengths), np.float32)


def _products(bags: Sequence[Bag], prefer_rare: bool = False) -> tuple[Floats, Floats]:
    """Dot products over the things that several bags hold, and each whole bag's with itself."""
    count = len(bags)
    rows = np.repeat(np.arange(count), [len(things) for things, _ in bags])
    things, weights = (np.concatenate(each) for each in zip(*bags, strict=True))
    _, columns, holders = np.unique(things, return_inverse=True, return_counts=True)
    if prefer_rare:
        weights = weights * np.log1p(count / holders[columns])
    squares = np.bincount(rows, weights**2, count).astype(np.float32)
    is_shared = holders > 1
    columns = np.where(is_shared, np.cumsum(is_shared) - 1, -1)[columns]
    products, width = np.zeros((count, count), np.float32), int(is_shared.sum())
    for start in range(0, width, _COLUMNS_AT_ONCE):
        block = np.zeros((count, min(_COLUMNS_AT_ONCE, width - start)), np.float32)
        inside = (start <= columns) & (columns < start + _COLUMNS_AT_ONCE)
        block[rows[inside], columns[inside] - start] = weights[inside]
        products += block @ block.T
    return products, squares


def _page_numbers(traits: Sequence[Traits]) -> Floats:
    """Each page's numeral that best counts with others in the same place, or else NaN."""
    seen = Counter(numeral for each in traits for numeral in each.numerals)

    def near(place: str, value: int) -> list[int]:
        return [seen[place, value + step] for step in (-3, -2, -1, 1, 2, 3)]

    def counts(numeral: tuple[str, int]) -> bool:
        others = near(*numeral)
        is_constant = seen[numeral] > 2 * max(others) + 1
        return not is_constant and sum(map(bool, others)) > 1 + 2 * (numeral[1] in _YEARS)

    def fit(numeral: tuple[str, int]) -> tuple[float, int]:
        """A head may count the sections too, but says the same on several pages."""
        others = near(*numeral)
        repeats = seen[numeral] / min(filter(None, others))
        return sum(map(bool, others)) - 2 * max(0, math.log2(repeats) - 0.6), -numeral[1]

    best = (max(filter(counts, sorted(each.numerals)), key=fit, default=None) for each in traits)
    return np.array([x[1] if x else np.nan for x in best], np.float32)
