"""How well printed numbers order a stack, given made-up evidence about its text.

    python benchmarks/stacks.py --pages 30 --stacks 100

A fifth of the numbers are missing and a twentieth are wrong. No model is run, so this measures
the use of the numbers alone.
"""

import argparse

import numpy as np

from unshuffle.evidence import Evidence
from unshuffle.pieces import Piece, PrintedNumber
from unshuffle.stacks import order_stack

MISSING, WRONG = 0.2, 0.05
BLIND = 0.12  # the share of true joins that read no better than false ones
SEPARATION = 3.2  # of the other true joins from false ones, in standard deviations


def made_up_evidence(count, rng):
    readings = rng.normal(size=(count, count))
    readings[range(count - 1), range(1, count)] += SEPARATION * (rng.random(count - 1) > BLIND)
    odds = np.log(BLIND + (1 - BLIND) * np.exp(SEPARATION * readings - SEPARATION**2 / 2))
    lateness = np.arange(count) / count + rng.normal(size=count)
    before = (lateness - lateness[:, None]) / (2 * count)
    return Evidence(before, odds, np.zeros(count), np.zeros(count))


def printed_numbers(count, rng):
    start = rng.integers(20, 200)
    for true in range(start, start + count):
        near = true + rng.choice([-10, -2, -1, 1, 2, 10])
        misread = rng.choice([near, start + rng.integers(count), rng.integers(1, 400)])
        luck = rng.random()
        value = misread if luck < WRONG else true
        yield None if luck > 1 - MISSING else PrintedNumber(int(value))


def trial(count, seed):
    rng = np.random.default_rng(seed)
    evidence, numbers = made_up_evidence(count, rng), list(printed_numbers(count, rng))
    shuffle = rng.permutation(count)
    pieces = [Piece(f"text {page}", printed_number=numbers[page]) for page in shuffle]
    stack = order_stack(pieces, evidence.take(shuffle), given=range(count))
    found = shuffle[stack.solution.order]
    return (
        np.mean(evidence.next[:-1].argmax(axis=1) == np.arange(1, count)),
        np.mean(found == np.arange(count)),
        np.mean(np.diff(found) == 1),
    )


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--pages", type=int, default=30, help="in a stack (default: 30)")
    parser.add_argument("--stacks", type=int, default=100, help="how many (default: 100)")
    parser.add_argument("--seed", type=int, default=1000, help="of the first (default: 1000)")
    args = parser.parse_args()
    seeds = range(args.seed, args.seed + args.stacks)
    top, exact, joined = np.mean([trial(args.pages, seed) for seed in seeds], axis=0)
    print(f"the text alone puts the true successor on top: {top:.1%}")
    print(f"with numbers: {exact:.1%} in their exact place, {joined:.1%} of neighbours joined")


if __name__ == "__main__":
    main()
