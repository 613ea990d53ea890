"""The benchmarks that train networks."""

import json
import random
import subprocess
import sys
from functools import partial
from itertools import islice

from harness.bench import Benchmark, Row, need_packages
from harness.figures import column_means, estimate, memory
from harness.timing import UNSHUFFLE, processor
from measures.accuracy import COMPARED, METRICS
from measures.languages import MEASURED, UNSEEN, measured, texts_in
from unshuffle import order_many
from unshuffle.core.staging import staged
from unshuffle.evaluate.metrics import score
from unshuffle.evaluate.rows import read_rows, read_split
from unshuffle.evaluate.tasks import make_tasks
from unshuffle.models.loading import SHIPPED, load_model
from unshuffle.research.training.run import GLOSSING_ENCODER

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
STARTS = {
    "english": ("English start", ["--from", SHIPPED / "book"]),
    "shared": ("shared start", []),
    "glossed": ("shared start and encoder", ["--encoder", GLOSSING_ENCODER]),
}


def train(bench, name, *arguments):
    """Run a command that trains, and that goes on from where it stopped. Gives its folder."""
    need_packages("torch", "onnx", "transformers", "matplotlib", "simplemma", extra="train")
    folder = bench.output / bench.size("runs", "quick-runs") / name
    command = [*UNSHUFFLE, *arguments, "-o", folder]
    subprocess.run(command, stdout=sys.stderr, check=True)
    return folder


def reproduction(paper, bench):
    size = bench.size("cpu", "smoke")
    folder = train(bench, paper, "reproduce", paper, "--data", bench.data, "--size", size)
    tables = json.loads((folder / "results.json").read_bytes())["tables"]
    theirs, _shipped = tables["Against the shipped model"]
    cells = {head: estimate(theirs[column]) for column, head in HEADS.items() if column in theirs}
    (seconds,) = (cell["value"] for column, cell in theirs.items() if "seconds" in column)
    cells |= {"core-seconds": f"{seconds:.2g}", "peak memory": memory(theirs["peak MB"])}
    yield Row("papers", LABELS[paper], cells | {"processor": processor()})
    yield f"The tables of paper-results.md are in {folder / 'report.md'}."


def signals(bench):
    folder = train(
        bench, "book", "train", "--data", bench.data, "--effort", bench.size("1", "0.01")
    )
    from measures.signals import without_each_signal  # which needs torch

    return without_each_signal(bench, folder, steps=bench.size(1800, 5))


def new_language(start, count, bench):
    """Hungarian novels, one by each of `count` authors."""
    rows = (row for row in read_split(bench.file("native"), "train") if row["language"] == UNSEEN)
    novels = list({row["author"]: row for row in rows}.values())
    chosen = random.Random(0).sample(novels, bench.size(count, 3))
    documents = write_rows(chosen, bench.output / f"hungarian-{count}.jsonl")
    (label, flags), cells = STARTS[start], {}
    for unit in ("chapter", "page"):
        # From the shared model, one run serves both.
        learnt = unit if start == "english" else "chapter"
        folder = adapt(bench, f"hungarian-{count}-{start}-{learnt}s", [documents, *flags], learnt)
        found = measured(texts_in(bench, UNSEEN, unit), unit, folder)
        cells[MEASURED[unit][0]] = estimate(found, 2)
    yield Row("new-language", f"{label}, {count} novels", cells)


def speeches(bench):
    tested = read_rows(bench.data_set("articles"))
    learnt = read_split(bench.file("articles"), "train")
    documents = write_speeches(learnt, bench.size(200, 2), bench.output / "speeches-train.jsonl")
    unseen = write_speeches(tested, bench.size(None, 1), bench.output / "speeches-unseen.jsonl")
    folder = adapt(bench, "speeches", [documents], "sentence")
    tasks = make_tasks(unseen, unit="sentence").tasks
    return beside_shipped(bench, "Sentences of speeches", folder, tasks, "sentence")


def write_speeches(articles, most, path):
    chosen = islice((row for row in articles if row.get("source") == "speeches"), most)
    return write_rows(chosen, path)


def write_rows(rows, path):
    with staged(path) as new:
        new.write_text("".join(json.dumps(row) + "\n" for row in rows), encoding="utf-8")
    return path


def adapt(bench, name, documents, unit):
    """Its folder is named for the shipped models, since a run cannot go on from other ones."""
    shipped = "-".join(load_model("paragraph", language=code).signature for code in ("en", UNSEEN))
    flags = ["--unit", unit, "--effort", bench.size("1", "0.1")]
    return train(bench, f"{name}-from-{shipped}", "train", *documents, *flags)


def beside_shipped(bench, label, folder, tasks, unit):
    def scores(model):
        results = order_many((task.shuffled for task in tasks), unit, model=model)
        return [score(each.texts, task.truth) for each, task in zip(results, tasks, strict=True)]

    shipped, trained = scores(bench.model(unit)), scores(folder)
    gains = [{m: b[m] - a[m] for m in COMPARED} for a, b in zip(shipped, trained, strict=True)]
    for name, rows in {"shipped": shipped, "trained": trained, "gain": gains}.items():
        found = column_means(rows, [task.line for task in tasks])
        cells = {METRICS[metric]: estimate(found[metric]) for metric in COMPARED}
        yield Row("own-text", f"{label}: {name}", {"texts": f"{len(tasks):,}", **cells})
    yield f"The command's own held-out report is in {folder / 'README.md'}."


BENCHMARKS = [
    *(
        Benchmark(
            f"chapters/new-language/{start}/{count}",
            2 + count / 8,
            partial(new_language, start, count),
            language=UNSEEN,
        )
        for start, counts in {"english": (6, 24), "shared": (2, 6, 24), "glossed": (2, 6)}.items()
        for count in counts
    ),
    Benchmark("sentences/own-text/speeches", 6, speeches),
    Benchmark("training/chen2016", 90, partial(reproduction, "chen2016")),
    Benchmark("training/kim2022", 13, partial(reproduction, "kim2022")),
    Benchmark("training/signals", 600, signals),
]
