"""A simulated person answers the suggested questions truthfully, until the order is exact.

    python benchmarks/review/questions.py DATA CACHE --split test --plot docs/images/questions.svg
    python benchmarks/review/questions.py DATA CACHE --time

The plot needs the `train` extra. `--time` gives the CPU time of one correction instead.
"""

import time
from dataclasses import replace
from pathlib import Path

import numpy as np
from cases import SAMPLES, cases, parser

from unshuffle.evaluate.metrics import score
from unshuffle.review.correcting import revise
from unshuffle.solve import Constraints

CURVES = {
    "neighbours_joined": "joins right",
    "accuracy": "in exact place",
    "exact": "whole book right",
}


def answer(question, truth):
    apart = truth.index(question.b) - truth.index(question.a)
    return apart == 1 if question.kind == "adjacent" else apart > 0


def interview(case, most):
    """The scores before each question and after the last; and each question, with its answer."""
    constraints, order, scores, asked = Constraints(), None, [], []
    truth = [case.weighed.texts[index] for index in case.truth]
    while True:
        revision = revise(case.weighed, constraints, order)
        order, question = revision.ordering.order, revision.question
        scores.append(score(revision.ordering.texts, truth))
        if scores[-1]["exact"] or not question or len(asked) >= most * len(truth):
            return scores, asked
        asked.append((question, answer(question, case.truth)))
        constraints = question.answered(constraints, asked[-1][1])


def report(sizes, interviews):
    needed = np.array(
        [len(asked) if scores[-1]["exact"] else np.inf for scores, asked in interviews]
    )
    shares = needed / sizes
    medians = np.median(np.random.default_rng(0).choice(shares, (1000, len(shares))), axis=1)
    low, high = np.quantile(medians, [0.025, 0.975], method="nearest")
    print(f"{len(sizes)} texts, with a median of {np.median(sizes):g} pieces")
    print(f"median questions: {np.median(needed):g}")
    print(f"median for N pieces: {np.median(shares):.2f} N ({low:.2f} to {high:.2f})")
    print(
        ", ".join(
            f"under {limit} N: {np.mean(shares < limit):.0%}" for limit in (0.5, 1, 1.5, 2, 3)
        )
    )
    print(f"never exact: {np.isinf(needed).sum()}")
    asked = [pair for _, pairs in interviews for pair in pairs]
    joins = np.mean([question.kind == "adjacent" for question, _ in asked])
    stated, yes = np.mean([(question.chance, yes) for question, yes in asked], axis=0)
    print(f"questions about a join: {joins:.0%}; yes: {stated:.0%} expected, {yes:.0%} given")


def plot(path, sizes, interviews, most):
    import matplotlib
    from matplotlib.figure import Figure

    matplotlib.rcParams.update({"svg.fonttype": "none", "svg.hashsalt": "", "font.size": 11})
    figure = Figure(figsize=(6.4, 3.6), layout="constrained")
    axes, steps = figure.subplots(), np.linspace(0, most, 41)
    for (metric, label), style in zip(CURVES.items(), ("-", "--", "-."), strict=True):
        rows = [
            [scores[min(int(step * size), len(scores) - 1)][metric] for step in steps]
            for size, (scores, _) in zip(sizes, interviews, strict=True)
        ]
        axes.plot(steps, 100 * np.mean(rows, axis=0), style, label=label)
    axes.set(xlabel="questions answered, for each chapter", ylabel="per cent")
    axes.set(xlim=(0, most), ylim=(0, 100))
    axes.spines[["top", "right"]].set_visible(False)
    axes.grid(alpha=0.3)
    axes.legend(frameon=False, loc="lower right")
    path.parent.mkdir(parents=True, exist_ok=True)
    figure.savefig(path, metadata={"Date": None, "Creator": None})


def seconds(case):
    """For four true answers in turn, and then for two true pins that each move a piece."""
    constraints, taken = Constraints(), []
    revision = revise(case.weighed, constraints)
    for turn in range(6):
        order, question = revision.ordering.order, revision.question
        if turn < 4 and question:
            constraints = question.answered(constraints, answer(question, case.truth))
        elif wrong := [at for at, piece in enumerate(order) if piece != case.truth[at]]:
            at = wrong[len(wrong) // 2]
            constraints = replace(constraints, pin={**constraints.pin, case.truth[at]: at})
        started = time.process_time()
        revision = revise(case.weighed, constraints, order)
        taken.append(time.process_time() - started)
    return taken


def time_corrections(args):
    for name, count in (("long novels", 5), ("100 pages", 2), ("500 pages", 1)):
        found = sorted(cases(args, name, "test"), key=lambda case: abs(len(case.truth) - 50))
        found = found[-count:] if "pages" in name else found[:count]
        taken = np.array([seconds(case) for case in found])
        print(
            f"{name}, of {[len(case.truth) for case in found]} pieces: "
            f"an answer {np.median(taken[:, :4]):.2f} s, a pin {np.median(taken[:, 4:]):.2f} s",
            flush=True,
        )


def main():
    options = parser(__doc__)
    options.add_argument("--sample", choices=SAMPLES, default="novels", metavar="NAME")
    options.add_argument("--most", type=float, default=3, help="questions for each piece")
    options.add_argument("--plot", type=Path)
    options.add_argument("--time", action="store_true")
    args = options.parse_args()
    if args.time:
        return time_corrections(args)
    found = cases(args, args.sample, args.split)
    sizes = np.array([len(case.truth) for case in found])
    interviews = [interview(case, args.most) for case in found]
    report(sizes, interviews)
    if args.plot:
        plot(args.plot, sizes, interviews, args.most)


if __name__ == "__main__":
    main()
