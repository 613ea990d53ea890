"""The time that `solve` takes, on evidence that is made up to resemble a model's."""

from dataclasses import dataclass
from functools import partial

import numpy as np
from made_evidence import book, facts_about, path_only

from harness.bench import Benchmark, Row
from harness.figures import duration, memory
from harness.timing import apart, processor, timed
from unshuffle.solve import Constraints, solve


@dataclass(frozen=True)
class Case:
    label: str
    kind: str
    pieces: int
    books: int = 9
    minutes: float = 0.1
    facts: int = 0  # true constraints
    is_path: bool = False  # `before` is zero


CASES = {
    **{f"{n}-chapters": Case(f"{n} chapters", "chapters", n) for n in (5, 10, 15, 24, 50)},
    "constraints": Case("50 chapters, 30 constraints", "chapters", 50, facts=30),
    "path": Case("50 chapters, without `before`", "chapters", 50, 5, is_path=True),
    "300-pages": Case("300 pages", "pages", 300, 1, 0.1),
    "1000-chapters": Case("1,000 chapters", "chapters", 1000, 1, 0.4),
    "2000-pages": Case("2,000 pages", "pages", 2000, 1, 1.3),
}


def trials(case, pieces, books):
    """For each book: the seconds, the joins' mean chance, and the share of them that is right."""
    rows = []
    for seed in range(books):
        evidence, truth = book(case.kind, pieces, seed)
        evidence = path_only(evidence) if case.is_path else evidence
        constraints = facts_about(truth, case.facts, seed) if case.facts else Constraints()
        seconds, solution = timed(solve, evidence, constraints)
        right = np.diff(np.argsort(truth)[solution.order]) == 1
        rows.append((seconds, np.mean(solution.joins), right.mean()))
    return rows


def solving(case, bench):
    sizes = bench.size((case.pieces, case.books), (min(case.pieces, 16), 1))
    rows, megabytes = apart(trials, case, *sizes)
    seconds, stated, right = zip(*rows, strict=True)
    cells = {"time": duration(seconds), "peak memory": memory(megabytes)}
    cells |= {"joins: mean chance": f"{np.mean(stated):.2f}", "right": f"{np.mean(right):.2f}"}
    yield Row("solvers", case.label, cells | {"processor": processor()})


BENCHMARKS = [
    Benchmark(f"solvers/{name}", case.minutes, partial(solving, case))
    for name, case in CASES.items()
]
