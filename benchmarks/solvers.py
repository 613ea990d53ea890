"""Time `solve` on made-up evidence: python benchmarks/solvers.py KIND SIZE... [options]"""

import argparse
import resource
import sys
import time
from pathlib import Path

import numpy as np

from unshuffle.solve import Constraints, solve

sys.path.append(str(Path(__file__).resolve().parents[1] / "tests" / "support"))
from made_evidence import book, facts_about, path_only


def measure(kind, count, seed, args):
    evidence, truth = book(kind, count, seed)
    evidence = path_only(evidence) if args.path else evidence
    constraints = facts_about(truth, args.constraints, seed) if args.constraints else Constraints()
    start = time.process_time()
    solution = solve(evidence, constraints)
    seconds = time.process_time() - start
    right = np.diff(np.argsort(truth)[solution.order]) == 1
    gain = solution.score - evidence.score(truth)
    return seconds, gain, solution.proven, np.mean(solution.joins), right.mean()


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("kind", choices=["chapters", "pages", "numbered"])
    parser.add_argument("sizes", type=int, nargs="+")
    parser.add_argument("--books", type=int, default=1)
    parser.add_argument("--constraints", type=int, default=0, help="true facts to add")
    parser.add_argument("--path", action="store_true", help="set `before` to zero")
    args = parser.parse_args()
    for count in args.sizes:
        rows = np.array([measure(args.kind, count, seed, args) for seed in range(args.books)])
        _, gain, proven, stated, right = rows.mean(axis=0)
        print(
            f"{count} {args.kind}: CPU {np.median(rows[:, 0]):.4f} s (most {rows[:, 0].max():.4f}),"
            f" score {gain:+.1f} on the truth, proven {proven:.0%},"
            f" joins stated {stated:.2f} and right {right:.2f},"
            f" peak {resource.getrusage(resource.RUSAGE_SELF).ru_maxrss // 1024} MB"
        )


if __name__ == "__main__":
    main()
