"""How well each classifier does its own job, on every candidate in the test books."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy as np

from unshuffle.evaluate.intervals import Estimate, Table, bootstrap, means
from unshuffle.models.kim2022.characters import CLASSES
from unshuffle.models.kim2022.people import Mention
from unshuffle.models.kim2022.signals import Signals
from unshuffle.research.papers.kim2022 import published
from unshuffle.research.papers.kim2022.books import Book, Labels
from unshuffle.research.papers.report import Cell, Measured, Report
from unshuffle.research.papers.scores import mean

_POOLED, _BY_BOOK = "boundary, over all pairs", "boundary, mean over books"
_COLUMNS = ["task", "model", "F1", "precision", "recall", "accuracy", "AUC in a book"]


class _Predictions(NamedTuple):
    """On one book's candidates for one class."""

    chances: Table
    chosen: Table
    truth: Labels


def classifier_tables(
    report: Report,
    books: Sequence[Book],
    mentions: Sequence[Sequence[Mention]],
    signals: Mapping[str, Sequence[Signals]],
    class_weights: Sequence[float],
) -> None:
    """`signals` has each encoder's, for each book."""
    predictions = {
        encoder: [
            _predictions(*each, class_weights) for each in zip(books, mentions, own, strict=True)
        ]
        for encoder, own in signals.items()
    }
    rows: list[list[Cell]] = []
    any_model = next(iter(predictions.values()))
    for task in any_model[0]:
        for encoder, own in predictions.items():
            judged = [book[task] for book in own]
            areas = np.array(
                [_area(each) for each in judged if 0 < each.truth.sum() < len(each.truth)]
            )
            counts = [_counts(each.chosen, each.truth) for each in judged]
            rows.append([*_row(task, encoder, counts), Measured(mean(areas))])
        truths = [book[task].truth for book in any_model]
        frequency = sum(map(np.sum, truths)) / max(1, sum(map(len, truths)))
        baselines = {published.ALWAYS: 1.0} if task in CLASSES else {}
        for name, rate in (baselines | {published.GUESSING: frequency}).items():
            counts = [_counts(np.full(len(truth), rate), truth) for truth in truths]
            rows.append([*_row(task, name, counts), ""])
    report.table("Classifiers", _COLUMNS, rows)
    report.text(
        "A classifier chooses its likeliest class, from one window. The chances of entry, middle "
        f"and exit are first weighted {' : '.join(map(str, class_weights))}. Brackets hold the "
        "published GPT-2 beside GPT-2, and the published RoBERTa beside any other encoder."
    )
    _among_the_top(report, predictions)


def _predictions(
    book: Book, mentions: Sequence[Mention], signals: Signals, class_weights: Sequence[float]
) -> dict[str, _Predictions]:
    def binary(chances: Table, truth: Labels) -> _Predictions:
        return _Predictions(chances, (chances > 0.5).astype(np.float64), truth)

    classes = np.array(list(book.mention_classes(mentions).values()))
    chances = signals.mentions.reshape(-1, len(CLASSES))
    likeliest = (chances * class_weights).argmax(axis=1)
    is_pair = ~np.eye(len(book.chapters), dtype=bool)
    return {
        **{
            name: _Predictions(chances[:, n], (likeliest == n) * 1.0, (classes == n) * 1)
            for n, name in enumerate(CLASSES)
        },
        "first chapter": binary(signals.first, book.is_first()),
        "last chapter": binary(signals.last, book.is_last()),
        **dict.fromkeys(
            (_POOLED, _BY_BOOK), binary(signals.boundary[is_pair], book.follows()[is_pair])
        ),
    }


def _counts(chosen: Table, truth: Labels) -> list[float]:
    """Rightly chosen, chosen, true and all. `chosen` may hold the chance of being chosen."""
    return [float(chosen @ truth), float(chosen.sum()), float(truth.sum()), len(truth)]


def classifier_figures(counts: Table) -> Table:
    """F1, precision, recall and accuracy, for each row of counts. 0/0 is 0."""
    right, chosen, true, every = counts.T
    tops = np.column_stack([2 * right, right, right, every - chosen - true + 2 * right])
    figures: Table = tops / np.maximum(np.column_stack([chosen + true, chosen, true, every]), 1e-12)
    return figures


def _row(task: str, model: str, counts: Sequence[Sequence[float]]) -> list[Cell]:
    table, books = np.array(counts), range(len(counts))
    ours: list[Estimate] = (
        means(classifier_figures(table), books)
        if task == _BY_BOOK
        else bootstrap(table, books, classifier_figures)
    )
    return [task, model, *map(Measured, ours, published.classifier(task, model))]


def _area(predictions: _Predictions) -> float:
    """The chance that a true candidate is rated above a false one."""
    chances, is_true = predictions.chances, predictions.truth == 1
    return float(np.sign(chances[is_true][:, None] - chances[~is_true]).mean() + 1) / 2


def _among_the_top(
    report: Report, predictions: Mapping[str, Sequence[dict[str, _Predictions]]]
) -> None:
    rows: list[list[Cell]] = []
    for end, theirs in published.AMONG_THE_TOP.items():
        for encoder, books in predictions.items():
            own = [book[f"{end} chapter"] for book in books]
            ranks = np.array([(v.chances >= v.chances[v.truth.argmax()]).sum() for v in own])
            shares = [Measured(mean((ranks <= top).astype(float)), n) for top, n in theirs.items()]
            rows.append([end, encoder, *shares])
    columns = ["chapter", "model", "top 1", "top 3", "top 5"]
    report.table("The true first and last chapter among the likeliest", columns, rows)
