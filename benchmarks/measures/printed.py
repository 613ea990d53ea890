"""Unnumbered stacks in which, as in a printed book, each chapter starts a new page."""

import random

import numpy as np

from harness.bench import Benchmark
from harness.figures import column_means, estimate
from unshuffle.corpora.rows import read_rows
from unshuffle.evaluate.metrics import score
from unshuffle.ordering.arranging import arrange
from unshuffle.ordering.weighing import weigh
from unshuffle.review.calibrating import Example
from unshuffle.segment.pages import page_spans
from unshuffle.solve import Constraints

# How many stacks, and the pages that each takes from the middle of a novel.
SAMPLES = {"30 pages": (48, 30), "100 pages": (12, 100), "A whole novel": (10, None)}
NOVEL_PAGES = range(120, 301)
METRICS = {"tau": "tau", "neighbours_joined": "neighbours joined", "accuracy": "exact place"}


def printed_examples(bench):
    """For each sample, its shuffled and weighed stacks."""
    novels = [
        [text[start:end] for text in row["chapters"] for start, end in page_spans(text)]
        for row in read_rows(bench.data_set("novels"))
    ]
    novels = [pages for pages in novels if len(pages) in NOVEL_PAGES]
    random.Random(0).shuffle(novels)
    return {
        label: [_example(bench, pages, count) for pages in novels[: bench.size(stacks, 2)]]
        for label, (stacks, count) in SAMPLES.items()
    }


def _example(bench, pages, count):
    count = bench.size(count or len(pages), 8)
    start = (len(pages) - count) // 2
    shuffle = random.Random(count).sample(range(count), count)
    weighed = weigh([pages[start + page] for page in shuffle], "page", bench.model("page"))
    return Example(weighed, np.argsort(shuffle).tolist())


def printed(bench):
    lines = [["stack", "stacks", "pages", *METRICS.values()], ["---"] * (3 + len(METRICS))]
    for label, examples in printed_examples(bench).items():
        rows = [score(arrange(each.weighed, Constraints()).order, each.truth) for each in examples]
        found = column_means(rows, range(len(rows)))
        pages = np.mean([len(each.truth) for each in examples])
        lines.append([label, len(rows), f"{pages:.0f}", *(estimate(found[m]) for m in METRICS)])
    yield "\n".join(f"| {' | '.join(map(str, line))} |" for line in lines)


BENCHMARKS = [Benchmark("pages/printed", 3.5, printed)]
