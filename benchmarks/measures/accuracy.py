"""What `unshuffle evaluate` gives for each set, and for the texts that the papers' methods had."""

from collections import defaultdict
from dataclasses import dataclass
from functools import partial
from itertools import islice
from statistics import fmean

from harness.bench import Benchmark, Row
from harness.figures import column_means, estimate, memory, percent
from harness.samples import NOVEL_SETS
from harness.timing import once_loaded, processor
from unshuffle import order_many
from unshuffle.evaluate.metrics import score
from unshuffle.evaluate.rows import read_rows
from unshuffle.evaluate.tasks import make_tasks

METRICS = {
    "spearman": "Spearman",
    "tau": "tau",
    "accuracy": "in exact place",
    "lcs": "longest common subsequence",
    "neighbours_joined": "neighbours joined",
    "first": "first right",
    "last": "last right",
    "exact": "exactly right",
}
PAGE_METRICS = ("tau", "neighbours_joined", "accuracy")
COMPARED = ("tau", "spearman", "neighbours_joined", "exact")


@dataclass(frozen=True)
class Set:
    label: str
    folder: str
    unit: str
    minutes: float
    limit: int | None = None  # the first so many texts, where all would take `careful` hours
    split: str | None = None
    page_numbers: bool = False


BOOK_SETS = {
    "novels": Set("135 novels", "novels", "chapter", 0.6),
    "long-novels": Set("14 long novels", "novels", "chapter", 0.3, split="long"),
    "30-pages": Set("`novels`: 30 pages from the middle, unnumbered", "novels", "page", 0.6),
    "numbered-pages": Set(
        "The same, numbered: a fifth missing, a twentieth wrong",
        "novels",
        "page",
        0.8,
        page_numbers=True,
    ),
    "article-pages": Set("`articles`: 7 pages on average, unnumbered", "articles", "page", 0.3),
}
SHORT_SETS = {
    "everyday": Set("`everyday`", "everyday", "sentence", 3),
    "roc-cased": Set("`benchmarks/roc-cased`", "benchmarks/roc-cased", "sentence", 1.5, 600),
    "abstracts": Set("`abstracts`", "abstracts", "sentence", 4, 400),
    "nips-402": Set("`benchmarks/nips-402`", "benchmarks/nips-402", "sentence", 3),
    "article-sentences": Set("`articles`: sentences", "articles", "sentence", 3, 500),
    "article-paragraphs": Set("`articles`: 8 paragraphs", "articles", "paragraph", 4),
    "sind": Set("`benchmarks/sind`", "benchmarks/sind", "sentence", 1.5, 600),
}


def scores(bench, tasks, unit, model=None):
    results = order_many((task.shuffled for task in tasks), unit, model=bench.model(unit, model))
    return [score(result.texts, task.truth) for result, task in zip(results, tasks, strict=True)]


def scored(bench, tasks, unit):
    return column_means(scores(bench, tasks, unit), [task.line for task in tasks])


def tasks_of(texts, bench):
    path, limit = bench.data_set(texts.folder, texts.split), bench.size(texts.limit, 2)
    return make_tasks(path, unit=texts.unit, page_numbers=texts.page_numbers, limit=limit).tasks


def book_accuracy(texts, bench):
    tasks = tasks_of(texts, bench)
    shown = {name: estimate(found) for name, found in scored(bench, tasks, texts.unit).items()}
    if texts.unit == "chapter":
        for metric, label in METRICS.items():
            yield Row("chapters", label, {texts.label: shown[metric]})
    else:
        cells = {METRICS[metric]: shown[metric] for metric in PAGE_METRICS}
        yield Row("page-accuracy", texts.label, {"texts": f"{len(tasks):,}", **cells})


def held_out_novels(bench):
    """Both sets of novels: their test books, and those with their validation books."""
    found = []
    for split in dict.fromkeys([bench.split, "validation"]):
        for folder in NOVEL_SETS:
            tasks = make_tasks(bench.data_set(folder, split), limit=bench.size(None, 2)).tasks
            found += scores(bench, tasks, "chapter")
        means = column_means(found, range(len(found)))
        column = f"{len(found)} {split if split == bench.split else 'held-out'} novels"
        for metric, label in METRICS.items():
            yield Row("chapters", label, {column: estimate(means[metric])})


def short_accuracy(texts, model, bench):
    """A set of several kinds of text gives each kind, and the mean of the kinds."""
    tasks, kinds, taus = tasks_of(texts, bench), defaultdict(list), []
    for task, row in zip(tasks, scores(bench, tasks, texts.unit, model), strict=True):
        kinds[task.kind].append((row, task.line))
    for kind, found in kinds.items():
        means = column_means(*zip(*found, strict=True))
        taus.append(means["tau"]["value"])
        cells = {
            "texts": f"{len(found):,}",
            f"{model}: tau": estimate(means["tau"]),
            f"{model}: exact": percent(means["exact"], 0),
        }
        yield Row("short-accuracy", f"{texts.label}: {kind}" if kind else texts.label, cells)
    if len(taus) > 1:
        cells = {"texts": f"{len(tasks):,}", f"{model}: tau": f"{fmean(taus):.3f}"}
        yield Row("short-accuracy", f"{texts.label}: mean of the kinds", cells)


def beside_paper(bench, label, tasks, unit, timed):
    found = scored(bench, tasks, unit)
    spent = once_loaded([task.truth for task in tasks[:timed]], unit)
    cells = {METRICS[metric]: estimate(found[metric]) for metric in COMPARED}
    cells |= {
        "core-seconds": f"{fmean(spent['seconds']):.2g}",
        "peak memory": memory(spent["megabytes"]),
    }
    yield Row("papers", label, cells | {"processor": processor()})


def beside_chen(bench):
    tasks = make_tasks(bench.data_set("abstracts"), limit=bench.size(1000, 2)).tasks
    return beside_paper(bench, "The same abstracts: shipped", tasks, "sentence", timed=20)


def beside_kim(bench):
    """The books that `reproduce kim2022 --size cpu` tests on, and the four that it times."""
    path = bench.data_set("novels")
    passing = (
        task
        for task, row in zip(make_tasks(path).tasks, read_rows(path), strict=True)
        if row.get("paper_filter", True) and 5 <= len(task.truth) <= 50
    )
    tasks = list(islice(passing, bench.size(80, 2)))
    return beside_paper(bench, "The same novels: shipped", tasks, "chapter", timed=4)


BENCHMARKS = [
    *(
        Benchmark(f"{texts.unit}s/accuracy/{name}", texts.minutes, partial(book_accuracy, texts))
        for name, texts in BOOK_SETS.items()
    ),
    *(
        Benchmark(
            f"{texts.unit}s/accuracy/{name}/{model}",
            texts.minutes * share,
            partial(short_accuracy, texts, model),
            model=model,
        )
        for model, share in (("careful", 1), ("fast", 0.1))
        for name, texts in SHORT_SETS.items()
    ),
    Benchmark("chapters/accuracy/held-out", 5, held_out_novels),
    Benchmark("chapters/accuracy/beside-kim2022", 0.2, beside_kim),
    Benchmark("sentences/accuracy/beside-chen2016", 0.2, beside_chen),
]
