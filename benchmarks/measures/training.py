"""The benchmarks that train networks for hours, and the estimate for whole archives."""

import json
import subprocess
import sys
from functools import partial

from harness.bench import ROOT, Benchmark, Row, need_packages
from harness.figures import estimate, memory
from harness.timing import UNSHUFFLE

# The columns of a reproduction's report, under the page's heads.
HEADS = {
    "tau": "tau",
    "Spearman": "Spearman",
    "Rouge-2": "neighbours joined",
    "neighbours joined": "neighbours joined",
    "P-all": "exactly right",
    "PMR": "exactly right",
}
LABELS = {
    "chen2016": "1,000 abstracts: Chen et al.'s LSTM, d = 200",
    "kim2022": "80 novels: Kim and Skiena's best mix, at `cpu` size",
}


def train(bench, name, *arguments):
    """Run a command that trains, and that goes on from where it stopped. Gives its folder."""
    need_packages("torch", "onnx", "transformers", "matplotlib", "simplemma", extra="train")
    folder = bench.output / bench.size("runs", "quick-runs") / name
    command = [*UNSHUFFLE, *arguments, "--data", bench.data, "-o", folder]
    subprocess.run(command, stdout=sys.stderr, check=True)
    return folder


def reproduction(paper, bench):
    folder = train(bench, paper, "reproduce", paper, "--size", bench.size("cpu", "smoke"))
    tables = json.loads((folder / "results.json").read_bytes())["tables"]
    theirs, _shipped = tables["Against the shipped model"]
    cells = {head: estimate(theirs[column]) for column, head in HEADS.items() if column in theirs}
    (seconds,) = (cell["value"] for column, cell in theirs.items() if "seconds" in column)
    cells |= {"core-seconds": f"{seconds:.2g}", "peak memory": memory(theirs["peak MB"])}
    yield Row("papers", LABELS[paper], cells)
    yield f"The tables of paper-results.md are in {folder / 'report.md'}."


def signals(bench):
    folder = train(bench, "book", "train", "--effort", bench.size("1", "0.01"))
    from measures.signals import without_each_signal  # which needs torch

    return without_each_signal(bench, folder, steps=bench.size(1800, 5))


def scale(bench):
    need_packages("ray", extra="ray")
    script = [sys.executable, ROOT / "benchmarks" / "scale.py", bench.data]
    yield subprocess.check_output([*script, "corpus", "order", "ray"], text=True)


BENCHMARKS = [
    Benchmark("scale", 3, scale),
    Benchmark("training/chen2016", 90, partial(reproduction, "chen2016")),
    Benchmark("training/kim2022", 90, partial(reproduction, "kim2022")),
    Benchmark("training/signals", 600, signals),
]
