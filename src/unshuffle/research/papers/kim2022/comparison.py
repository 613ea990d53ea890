"""The paper's best method against the shipped model: accuracy, time and memory."""

from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path

from unshuffle.research.papers import cost
from unshuffle.research.papers.experiment import Experiment
from unshuffle.research.papers.kim2022 import search
from unshuffle.research.papers.kim2022.books import Book
from unshuffle.research.papers.kim2022.results import METRICS
from unshuffle.research.papers.report import Report
from unshuffle.research.papers.scores import Scores, report_comparison, scores_of
from unshuffle.research.papers.shuffling import Shuffled

_COMPARED = ("spearman", "tau", "neighbours_joined", "exact")


def against_shipped(
    report: Report,
    experiment: Experiment,
    books: Sequence[Book],
    folder: Path,
    scores: Scores,
    timed: int,
) -> None:
    shipped = _cost(experiment, "shipped", partial(cost.shipped, "chapter"), books)
    own = _cost(experiment, folder.name, partial(search.orderer, folder), books[:timed])
    methods = {
        f"the paper's, on {folder.name}": (scores, own),
        "shipped": (scores_of(shipped["orders"]), shipped),
    }
    report_comparison(report, methods, {m: METRICS[m] for m in _COMPARED}, "book", timed)
    report.text(f"Accuracy on all {len(books)} books; time on the first {len(own['seconds'])}.")


def _cost(
    experiment: Experiment, name: str, load: Callable[[], cost.Orderer], books: Sequence[Book]
) -> cost.Cost:
    return experiment.cost(name, load, [Shuffled(book.chapters, book.places) for book in books])
