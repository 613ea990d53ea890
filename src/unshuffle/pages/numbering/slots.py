"""The row of page numbers that a stack may fill, and what it costs to doubt them."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from itertools import pairwise
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from unshuffle.core.evidence import Weights
from unshuffle.core.pieces import PrintedNumber

_MISREAD = 0.05  # the share of numbers that are wrong
_FEWEST_MISREADINGS = 60  # what a number may be misread as: these many, or two for each page
# Times the trust, where every page has a number of its own. Misreadings seldom leave it so, and
# hardly ever make an unbroken run.
_ALL_DISTINCT, _UNBROKEN = 1.3, 3.0
_LEAST_TRUST = 1.0
_GAPS_A_STACK = 0.09  # how many runs of missing pages to expect; in under 30 pages, fewer
_EACH_MISSING = 1.5  # nats for every page of a gap, since long gaps are rarer than short
STARTS_AT_ONE = 2.0  # a series that reaches down to page 2 most likely has page 1
_FULL_OPENING = 7.5  # a first page is as seldom lost as any other
# Against an unnumbered page among numbered ones, if it is the only one. OCR loses many numbers,
# but in type that is about as rare as a lost page in a stack with a cover to spare.
_FIRST_BARE, _FIRST_BARE_IN_TYPE = 2.5, 5.5
_SPARE = 3  # slots for pages whose numbers prove wrong


class Place(NamedTuple):
    series: int
    number: PrintedNumber


@dataclass(frozen=True)
class Slots:
    places: list[Place]  # series by series; long empty stretches are cut short
    claimed: NDArray[np.intp]  # for each page, the slot that its number names, or -1
    trust: Weights  # for each page, what it gains by standing there
    prior: Weights  # for each slot, what any page gains by filling it
    gap_cost: float  # of each run of missing pages


def make_slots(claims: Mapping[int, Place], page_count: int, *, is_exact: bool) -> Slots:
    """Slots for every number read, for the gaps between them and for some way past the ends.

    `is_exact` says that the numbers were not read by OCR.
    """
    read = set(claims.values())
    room = page_count - len(read) + _SPARE
    row: list[Place] = []
    prior: list[float] = []
    trust: dict[Place, float] = {}
    full = np.log((1 - _MISREAD) / _MISREAD * max(_FEWEST_MISREADINGS, 2 * page_count))
    all_series = sorted({place.series for place in read})
    for series in all_series:
        own = sorted((p.number for p in claims.values() if p.series == series), key=_value)
        values, zero = sorted({number.value for number in own}), own[0].plus(-own[0].value)
        # Spare pages may lie before the first series and after the last.
        before, after = (room if series == all_series[end] else min(room, 8) for end in (0, -1))
        numbers = _with_room(values, (before, room, after), page_count)
        row += [Place(series, zero.plus(value)) for value in numbers]
        start = start_of(own[0], (place.number for place in read))
        prior += _prior(numbers, own, room - _SPARE, start, is_exact)
        clean = _UNBROKEN if values[-1] - values[0] < len(values) else _ALL_DISTINCT
        times = _UNBROKEN if is_exact else clean if len(read) == page_count else 1
        places = (Place(series, zero.plus(value)) for value in values)
        trust.update(zip(places, _trust(values, full * times), strict=True))
    slot_of = {place: slot for slot, place in enumerate(row)}
    pages = range(page_count)
    return Slots(
        row,
        np.array([slot_of[claims[page]] if page in claims else -1 for page in pages]),
        np.array([trust[claims[page]] if page in claims else 0.0 for page in pages]),
        np.array(prior),
        _gap_cost(read, page_count),
    )


def start_of(lowest: PrintedNumber, read: Iterable[PrintedNumber]) -> int:
    """The number that a series should start at. Arabic numbers may go on from roman ones."""
    romans = [number.value for number in read if number.roman]
    goes_on = not lowest.roman and not lowest.prefix and 2 < lowest.value > max(romans, default=0)
    return 1 + max(romans, default=0) * goes_on


def _value(number: PrintedNumber) -> int:
    return number.value


def _with_room(values: Sequence[int], rooms: tuple[int, int, int], page_count: int) -> list[int]:
    before, within, after = rooms
    row = {*range(values[0] - before, values[0]), *range(values[-1], values[-1] + after + 1)}
    budget = 2 * page_count
    for low, high in sorted(pairwise(values), key=lambda gap: gap[1] - gap[0]):
        budget -= high - low
        reach = min(high - low, within if budget > 0 else _SPARE)
        row.update(range(low, low + reach), range(high - reach, high))
    return sorted(row)


def _trust(values: Sequence[int], full: float) -> Weights:
    """A number far from all the others is more likely misread."""
    if len(values) < 4:
        return np.full(len(values), full)
    spread = np.abs(np.subtract.outer(values, values))
    loneliness = np.partition(spread, 2, axis=1)[:, 2]  # two may be misread alike
    excess = np.log(np.maximum(loneliness / (2 * np.median(loneliness)), 1))
    return np.asarray(np.maximum(full - 2 * excess, _LEAST_TRUST))


def _prior(
    row: Sequence[int], own: Sequence[PrintedNumber], loose: int, start: int, is_exact: bool
) -> list[float]:
    values = sorted({number.value for number in own})
    # A stray number or two may be misread, and do not show where the series ends.
    close = [(a, b) for a, b in zip(values, values[2:], strict=False) if b - a <= 4]
    low, high = (values[0], values[-1]) if is_exact or not close else (close[0][0], close[-1][1])
    total = max(number.total or 0 for number in own)
    # The pages before the first number are the likeliest of all to lack theirs.
    opening = range(start, low) if low - start <= loose else range(0)
    # Where nearly every page has its number, a lone hole is as likely a lost page as a bare one.
    holes = set(range(low, min(high, low + 2 * len(row)))) - set(values)
    bare = (_FIRST_BARE_IN_TYPE if is_exact else _FIRST_BARE) / max(1, len(holes)) ** 2
    return [
        -bare * (value in holes)
        + _EACH_MISSING * (low <= value <= max(high, total) and (is_exact or bool(close)))
        + STARTS_AT_ONE * (value == start)
        + (_FULL_OPENING if value == start else _EACH_MISSING) * (value in opening)
        for value in row
    ]


def _gap_cost(read: set[Place], page_count: int) -> float:
    """Gaps are cheap in a selection of pages, where few numbers are followed by the next."""
    followed = sum(Place(series, number.plus(1)) in read for series, number in read)
    expected = len(read) * (len(read) - len({place.series for place in read})) / page_count
    shortfall = 0.9 * expected - followed - np.sqrt(expected)  # beyond misreading and luck
    usual = _GAPS_A_STACK / max(30, page_count)
    return float(-np.log(max(usual, shortfall / max(expected, 1))))
