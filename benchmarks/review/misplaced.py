"""Measure `check` and `insert`: python benchmarks/review/misplaced.py DATA CACHE --split test"""

import random

import numpy as np
from cases import SAMPLES, cases, parser

from unshuffle.evaluate.intervals import means
from unshuffle.review.checking import find_suspects
from unshuffle.review.gaps import Fitting
from unshuffle.review.inserting import place
from unshuffle.review.repairs import find_repairs

FAR = 3  # the fewest places that a piece is moved
SHOWN = [
    "novels",
    "long novels",
    "30 pages",
    "abstracts",
    "article paragraphs",
]


def moved(order, chance, length=1):
    """The order with a run of pieces moved, and those pieces."""
    spots = range(len(order) - length + 1)
    start, end = chance.choice([(a, b) for a in spots for b in spots if abs(a - b) >= FAR])
    run, rest = order[start : start + length], order[:start] + order[start + length :]
    return rest[:end] + run + rest[end:], run


def exchanged(order, chance):
    spots = range(len(order))
    a, b = chance.choice([(a, b) for a in spots for b in spots if b - a >= FAR])
    changed = list(order)
    changed[a], changed[b] = order[b], order[a]
    return changed, [order[a], order[b]]


def trial(case, chance):
    truth = list(case.truth)

    def checked(order):
        result = find_suspects(case.given_as(order))
        return [order[i] for i in result.suspects], [order[i] for i in result.order]

    order, strays = moved(truth, chance)
    suspects, repaired = checked(order)
    best = find_repairs(Fitting.of(case.given_as(order)))[0]
    pair_order, pair = exchanged(truth, chance)
    run_order, run = moved(truth, chance, 2)
    return {
        "check, one moved: it is the first suspect": suspects[:1] == strays,
        "check, one moved: it ranks first, alarm or not": order[
            max(best.shares, key=best.shares.get)
        ]
        in strays,
        "check, one moved: the order is restored": repaired == truth,
        "check, two exchanged: both are suspects": {*pair} <= {*checked(pair_order)[0]},
        "check, two moved together: both are suspects": {*run} <= {*checked(run_order)[0]},
    }


def measure(case, trials, chance):
    rows = [trial(case, chance) for _ in range(trials)]
    untouched, count = case.given_as(case.truth), len(case.truth)
    # Every piece in turn, but for pages: finding a stack's copies takes a while.
    loose = chance.sample(range(count), trials) if untouched.unit == "page" else range(count)
    misses = np.array([abs(place(untouched, index).position - index) for index in loose])
    return {
        "check, untouched: an alarm": bool(find_suspects(untouched).suspects),
        "check, shuffled: an alarm": bool(find_suspects(case.weighed).suspects),
        **{name: np.mean([row[name] for row in rows]) for name in rows[0]},
        "insert: the right gap": np.mean(misses == 0),
        "insert: within one gap": np.mean(misses <= 1),
    }


def main():
    options = parser(__doc__)
    options.add_argument("--samples", nargs="+", choices=SAMPLES, default=SHOWN, metavar="NAME")
    options.add_argument("--trials", type=int, default=5, help="of each kind, for each text")
    args = options.parse_args()
    for name in args.samples:
        chance = random.Random(0)
        found = [case for case in cases(args, name, args.split) if len(case.truth) >= FAR + 2]
        if rows := [measure(case, args.trials, chance) for case in found]:
            print(f"{name}: {len(rows)} texts")
            table = np.array([list(row.values()) for row in rows], dtype=float)
            for title, mean in zip(rows[0], means(table, range(len(rows))), strict=True):
                print("  {value:.1%} ({low:.1%} to {high:.1%})".format(**mean), title, flush=True)


if __name__ == "__main__":
    main()
