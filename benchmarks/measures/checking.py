"""How often `check` finds what was moved, and `insert` the right gap."""

import random
from functools import partial

import numpy as np

from harness.bench import Benchmark, Row
from harness.figures import column_means, estimate
from harness.samples import SAMPLES, examples
from unshuffle.review.checking import find_suspects
from unshuffle.review.gaps import Fitting
from unshuffle.review.inserting import place
from unshuffle.review.repairs import find_repairs

FAR = 3  # the fewest places that a piece is moved
# For each sample: its column, the trials of each kind on each text, and the minutes they take.
COLUMNS = {
    "all-novels": ("377 novels", 3, 0.9),
    "long-novels": ("14 long novels", 5, 0.2),
    "30-pages": ("135 stacks of 30 pages", 1, 0.4),
    "abstracts": ("abstracts", 1, 0.1),
    "article-paragraphs": ("8 paragraphs", 1, 0.1),
}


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
    likeliest = order[max(best.shares, key=best.shares.get)]
    return {
        "One moved: an alarm, and it is the first suspect": suspects[:1] == strays,
        "One moved: it ranks first, alarm or not": likeliest in strays,
        "One moved: the order is restored": repaired == truth,
        "Two exchanged: both are suspects": {*pair} <= {*checked(pair_order)[0]},
        "Two moved together: both are suspects": {*run} <= {*checked(run_order)[0]},
    }


def measure(case, trials, chance):
    rows = [trial(case, chance) for _ in range(trials)]
    untouched, count = case.given_as(case.truth), len(case.truth)
    # Every piece in turn, but for pages: finding a stack's copies takes a while.
    loose = chance.sample(range(count), trials) if untouched.unit == "page" else range(count)
    misses = np.array([abs(place(untouched, index).position - index) for index in loose])
    return {
        "Untouched: `check` raises an alarm": bool(find_suspects(untouched).suspects),
        "Shuffled: an alarm": bool(find_suspects(case.scored).suspects),
        **{name: np.mean([row[name] for row in rows]) for name in rows[0]},
        "`insert`: the right gap": np.mean(misses == 0),
        "`insert`: within one gap": np.mean(misses <= 1),
    }


def checking(name, bench):
    (column, trials, _), chance = COLUMNS[name], random.Random(0)
    found = [case for case in examples(bench, name) if len(case.truth) >= FAR + 2]
    rows = [measure(case, bench.size(trials, 1), chance) for case in found]
    for label, mean in column_means(rows, range(len(rows))).items():
        yield Row("checking", label, {column: estimate(mean, 1, 100)})


BENCHMARKS = [
    Benchmark(f"{SAMPLES[name].unit}s/checking/{name}", minutes, partial(checking, name))
    for name, (_, _, minutes) in COLUMNS.items()
]
