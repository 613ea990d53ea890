"""Other languages than English: sentences of `languages`, and the novels of `native`."""

import random
from functools import lru_cache, partial
from statistics import fmean

from harness.bench import Benchmark, Row
from harness.figures import column_means, estimate
from harness.samples import shuffled_example
from unshuffle import order_many
from unshuffle.evaluate.metrics import score
from unshuffle.evaluate.rows import read_rows
from unshuffle.models.loading import shipped_folder
from unshuffle.research.corpora.native.sources import LEARNT_LANGUAGES
from unshuffle.text.languages.codes import language_name
from unshuffle.text.pages import split_pages
from unshuffle.text.scripts import join_words

UNSEEN = "hu"
MEASURED = {
    "sentence": ("sentences: tau", "tau"),
    "paragraph": ("8 paragraphs: tau", "tau"),
    "page": ("30 pages: joined", "neighbours_joined"),
    "chapter": ("chapters: Spearman", "spearman"),
}
_MOST_NOVELS, _MOST_CHAPTERS = 17, 70
_PAGES, _STACKS = 30, 16
_PARAGRAPHS, _ARTICLES = 8, 40


@lru_cache(maxsize=2)
def _rows(path):
    return list(read_rows(path))


def novels_in(bench, code):
    """The same few each time. English has a set of its own."""
    rows = _rows(bench.data_set("novels" if code == "en" else "native"))
    novels = [row for row in rows if row.get("language", "en") == code and "chapters" in row]
    return random.Random(0).sample(novels, min(len(novels), _MOST_NOVELS))


def texts_in(bench, code, unit):
    """Each text's pieces, with a key for what it was cut from."""
    if unit == "sentence":
        rows = _rows(bench.data_set("languages"))
        texts = [(row["sentences"], row["id"]) for row in rows if row["language"] == code]
    elif unit == "chapter":
        texts = [(row["chapters"][:_MOST_CHAPTERS], row["id"]) for row in novels_in(bench, code)]
    elif unit == "page":
        texts = list(_stacks(novels_in(bench, code)))
    else:
        texts = _openings(bench, code)
    return texts[: bench.size(None, 2)]


def _stacks(novels):
    """Spread evenly through each novel, and the more of each the fewer novels there are."""
    for novel in novels:
        pages = split_pages(join_words(" ".join(novel["chapters"]).split()))
        count = min(-(-_STACKS // len(novels)), len(pages) // _PAGES)
        for turn in range(count):
            start = (len(pages) - _PAGES) * (turn + 1) // (count + 1)
            yield pages[start : start + _PAGES], novel["id"]


def _openings(bench, code):
    """Of articles, since a run of a novel's paragraphs is near chance in any language."""
    rows = _rows(bench.data_set("articles" if code == "en" else "native"))
    own = (row for row in rows if row.get("language", "en") == code)
    articles = (row for row in own if row.get("kind") in ("encyclopaedia", None))
    long = [row for row in articles if len(row["paragraphs"]) >= _PARAGRAPHS]
    return [(row["paragraphs"][:_PARAGRAPHS], row["id"]) for row in long[:_ARTICLES]]


def examples_in(bench, unit, most=None, codes=LEARNT_LANGUAGES):
    """For calibrating, from every language that the models have learnt."""
    return [
        shuffled_example(pieces, unit, bench.model(unit, language=code))
        for code in codes
        for pieces, _ in texts_in(bench, code, unit)[:most]
    ]


def measured(texts, unit, model):
    shuffles = (random.Random(0).sample(pieces, len(pieces)) for pieces, _ in texts)
    results = zip(order_many(shuffles, unit, model=model), texts, strict=True)
    scores = [score(result.texts, pieces) for result, (pieces, _) in results]
    return column_means(scores, [key for _, key in texts])[MEASURED[unit][1]]


def accuracy(unit, bench):
    head, values = MEASURED[unit][0], []
    for code in [*LEARNT_LANGUAGES, UNSEEN, "en"]:
        if texts := texts_in(bench, code, unit):
            found = measured(texts, unit, bench.model(unit, language=code))
            values += [found["value"]] * (code in LEARNT_LANGUAGES)
            cells = {head: estimate(found, 2)}
            counted = {"sentence": "short texts", "chapter": "novels"}.get(unit)
            cells |= {counted: str(len(texts))} if counted else {}
            yield Row("languages", language_name(code), cells)
    if len(values) == len(LEARNT_LANGUAGES):
        yield Row("languages", "Mean of the nine", {head: f"{fmean(values):.2f}"})
    shared = bench.model(unit, shipped_folder(unit, language=UNSEEN))
    found = measured(texts_in(bench, "en", unit), unit, shared)
    yield Row("languages", "English, by the shared models", {head: estimate(found, 2)})


BENCHMARKS = [
    Benchmark(f"{unit}s/languages", 2, partial(accuracy, unit), language=UNSEEN)
    for unit in MEASURED
]
