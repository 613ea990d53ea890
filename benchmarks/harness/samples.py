"""Fixed random samples of the data sets, scored by the shipped models."""

import random
from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from unshuffle.evaluate.cuts import choose_cut
from unshuffle.evaluate.rows import read_rows
from unshuffle.pipeline.score import score_texts
from unshuffle.review.calibrating import Example
from unshuffle.text.pages import page_spans
from unshuffle.text.sentences import split_sentences

NOVEL_SETS = ("novels", "more-novels")
MOST_PRINTED_PAGES = 300  # of a whole novel


@dataclass(frozen=True)
class Sample:
    label: str
    folder: str
    unit: str
    minutes: float  # to score and order the test sample
    texts: tuple[int, int]  # the most to take for validation, and for testing
    pieces: int | None = None  # to a text
    fewest: int = 2
    split: str | None = None
    is_printed: bool = False  # each chapter starts a new page
    rows: int | None = None  # the first so many, whose evidence `accuracy` has cached
    also: str | None = None  # a second folder


SAMPLES = {
    "novels": Sample("Chapters of novels", "novels", "chapter", 0.1, (64, 135)),
    "all-novels": Sample(
        "Chapters of all novels", "novels", "chapter", 0.3, (306, 377), also="more-novels"
    ),
    "long-novels": Sample(
        "Chapters of long novels", "novels", "chapter", 0.2, (14, 14), split="long"
    ),
    "6-chapters": Sample("The first 6 chapters", "novels", "chapter", 0.1, (64, 64), 6),
    "article-pages": Sample("Pages of articles", "articles", "page", 0.1, (120, 120)),
    "30-pages": Sample("30 pages", "novels", "page", 0.4, (64, 135), 30),
    "100-pages": Sample("100 pages", "novels", "page", 0.3, (12, 10), 100, 100),
    "300-pages": Sample("300 pages", "novels", "page", 0.4, (4, 3), 300, 300),
    "500-pages": Sample("About 470 pages", "novels", "page", 0.6, (2, 2), 500, 420),
    "30-printed-pages": Sample(
        "30 printed pages", "novels", "page", 0.3, (48, 48), 30, 30, is_printed=True
    ),
    "100-printed-pages": Sample(
        "100 printed pages", "novels", "page", 0.5, (12, 12), 100, 100, is_printed=True
    ),
    "printed-novels": Sample(
        "Printed novels of 120 to 300 pages",
        "novels",
        "page",
        2.7,
        (8, 30),
        None,
        120,
        is_printed=True,
    ),
    "everyday": Sample("Everyday sentences", "everyday", "sentence", 0.1, (507, 570)),
    "stories": Sample(
        "Sentences of stories", "benchmarks/roc-cased", "sentence", 0.1, (150, 600), rows=600
    ),
    "abstracts": Sample(
        "Sentences of abstracts", "abstracts", "sentence", 0.1, (100, 400), rows=400
    ),
    "article-sentences": Sample(
        "Sentences of articles", "articles", "sentence", 0.1, (150, 300), rows=45
    ),
    "novel-sentences": Sample("Sentences of novels", "novels", "sentence", 0.5, (40, 100)),
    "20-sentences": Sample("20 sentences", "articles", "sentence", 0.5, (10, 20), 20, 20),
    "60-sentences": Sample("60 sentences", "articles", "sentence", 1, (10, 16), 60, 60),
    "article-paragraphs": Sample(
        "8 paragraphs of articles", "articles", "paragraph", 0.1, (60, 178), 8
    ),
    "novel-paragraphs": Sample("8 paragraphs of novels", "novels", "paragraph", 1, (20, 40), 8),
    "20-paragraphs": Sample("20 paragraphs", "articles", "paragraph", 0.7, (8, 20), 20, 20),
    "40-paragraphs": Sample("40 paragraphs", "articles", "paragraph", 0.5, (12, 12), 40, 40),
    "100-paragraphs": Sample(
        "100 paragraphs of novels", "novels", "paragraph", 2, (6, 20), 100, 100
    ),
}


@lru_cache(maxsize=3)
def examples(bench, name, model_name=None):
    sample = SAMPLES[name]
    model = bench.model(sample.unit, model_name)
    return [shuffled_example(pieces, sample.unit, model) for pieces in _texts(bench, sample)]


def printed_pages(chapters):
    return [text[start:end] for text in chapters for start, end in page_spans(text)]


def word_count(row):
    return sum(len(chapter.split()) for chapter in row["chapters"])


@lru_cache(maxsize=1)
def usual_novels(bench):
    """The chapters of the nine novels that are nearest to 70,000 words."""
    rows = sorted(_rows(bench.data_set("novels")), key=lambda row: abs(word_count(row) - 70_000))
    return [row["chapters"] for row in rows[:9]]


@lru_cache(maxsize=2)
def _rows(path):
    return list(read_rows(path))


def _texts(bench, sample):
    rows = list(_rows(bench.data_set(sample.folder, sample.split)))[: sample.rows]
    if sample.also:
        rows += _rows(bench.data_set(sample.also))
    wanted = bench.size(sample.texts[bench.split == "test"], 2)
    chance, texts = random.Random(0), []
    chance.shuffle(rows)
    for row in rows:
        fitting = [text for text in _cut(row, sample) if len(text) >= sample.fewest]
        texts += chance.sample(fitting, min(len(fitting), -(-3 * wanted // (2 * len(rows)))))
        if len(texts) >= wanted:
            break
    return [text[: bench.size(None, 8)] for text in texts[:wanted]]


def _cut(row, sample):
    if sample.unit == "chapter":
        return [row["chapters"][: sample.pieces]]
    if sample.is_printed:
        pages = printed_pages(row["chapters"])
        if sample.pieces is None:
            return [pages] if len(pages) <= MOST_PRINTED_PAGES else []
        return [pages[max(0, (len(pages) - sample.pieces) // 2) :][: sample.pieces]]
    if sample.unit == "paragraph" and sample.fewest > 2 and "chapters" in row:  # across chapters
        paragraphs = [text for chapter in row["chapters"] for text in chapter.split("\n\n")]
        return [paragraphs[len(paragraphs) // 2 :][: sample.pieces]]
    if sample.unit == "sentence" and sample.pieces:
        return [[s for text in row["paragraphs"] for s in split_sentences(text)][: sample.pieces]]
    cut = choose_cut(row, sample.unit, sample.pieces, page_numbers=False)
    return [excerpt.pieces for excerpt in cut.excerpts(row)]


def shuffled_example(pieces, unit, model):
    shuffle = random.Random(len(pieces)).sample(range(len(pieces)), len(pieces))
    return Example(
        score_texts([pieces[i] for i in shuffle], unit, model), np.argsort(shuffle).tolist()
    )
