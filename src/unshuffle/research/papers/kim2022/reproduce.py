"""Every stage of the reproduction, in turn."""

from collections.abc import Callable, Sequence
from dataclasses import asdict, replace
from functools import cache, partial
from pathlib import Path
from typing import Any

import numpy as np
from tqdm import tqdm

from unshuffle.core.errors import UnshuffleError
from unshuffle.models.kim2022.characters import stays_of, vote_shares
from unshuffle.models.kim2022.model import KimModel
from unshuffle.models.kim2022.people import Mention
from unshuffle.models.kim2022.signals import Signals
from unshuffle.research.papers.experiment import Experiment
from unshuffle.research.papers.kim2022.books import Book, read_books
from unshuffle.research.papers.kim2022.classifier_tables import classifier_tables
from unshuffle.research.papers.kim2022.comparison import against_shipped
from unshuffle.research.papers.kim2022.finding import PeopleSearch
from unshuffle.research.papers.kim2022.networks import short_name
from unshuffle.research.papers.kim2022.results import OBJECTIVES, Answers, Results
from unshuffle.research.papers.kim2022.search import BEST, UNSPLIT, by_swaps, every_method
from unshuffle.research.papers.kim2022.settings import SIZES, Settings
from unshuffle.research.papers.kim2022.training import trained_model
from unshuffle.research.papers.kim2022.trials import Trial, train_briefly
from unshuffle.research.papers.report import Cell, Measured, Report
from unshuffle.research.training.run import Run

_METHOD = "2"  # a run that was begun on windows of format 1 cannot go on with these


def reproduce(run: Run, size: str, encoders: Sequence[str] | None, ner: str | None) -> Path:
    """Returns the path of the report."""
    settings = _chosen(size, encoders, ner)
    models = " ".join(map(short_name, (*settings.encoders, settings.people.model)))
    experiment = Experiment(run, "novels", size, paper="kim2022", models=models, method=_METHOD)
    people = PeopleSearch(experiment, settings.people)
    books = read_books(experiment, "test", settings.tested)

    @cache
    def training_books() -> list[Book]:
        return read_books(experiment, "train", settings.trained)

    trained = {
        short_name(name): trained_model(experiment, settings, name, training_books, people)
        for name in settings.encoders
    }
    mentions = people.mentions("test", books)
    signals = {
        name: _signals(experiment, name, model, books, mentions) for name, model in trained.items()
    }
    main = next(iter(signals.values()))

    def answer(n: int) -> Answers:
        return _answers(books[n], mentions[n], main[n], settings, [run.seed, n])

    numbers = tqdm(range(len(books)), "searching", mininterval=2)
    answers = [experiment.stage(f"answers/{n}", partial(answer, n)) for n in numbers]

    report = Report(run.output, "Kim and Skiena (2022), reproduced", asdict(settings))
    count = experiment.stage("training-books", lambda: len(training_books()))
    report.text(_description(settings, size, count, len(books), people.method))
    results = Results(report, books, answers)
    results.table()
    results.findings()
    folder = experiment.model_folder(short_name(settings.encoders[0]))
    against_shipped(report, experiment, books, folder, results.scores[BEST], settings.timed)
    if settings.trials:
        _trials(report, experiment, settings.trials, training_books)
    classifier_tables(report, books, mentions, signals, settings.class_weights)
    report.heading("Figures")
    results.plot_topic(main)
    results.plot_scores()
    results.plot_lengths()
    return report.finish(experiment.skipped)


def _chosen(size: str, encoders: Sequence[str] | None, ner: str | None) -> Settings:
    settings = SIZES[size]
    if ner:
        settings = replace(settings, people=replace(settings.people, model=ner, tries_stanza=False))
    if not encoders:
        return settings
    if len(set(map(short_name, encoders))) < len(encoders):
        raise UnshuffleError("Two encoders have one name. Give each once, or rename a folder.")
    return replace(settings, encoders=tuple(encoders))


def _signals(
    experiment: Experiment,
    encoder: str,
    model: KimModel,
    books: Sequence[Book],
    mentions: Sequence[Sequence[Mention]],
) -> list[Signals]:
    def read(number: int) -> dict[str, Any]:
        signals = model.signals(books[number].chapters, mentions[number])
        return {name: array.round(6).tolist() for name, array in asdict(signals).items()}

    numbers = tqdm(range(len(books)), f"testing {encoder}", mininterval=2)
    stored = (experiment.stage(f"signals/{encoder}-{n}", partial(read, n)) for n in numbers)
    return [Signals(**{name: np.array(rows) for name, rows in own.items()}) for own in stored]


def _answers(
    book: Book,
    mentions: Sequence[Mention],
    signals: Signals,
    settings: Settings,
    seed: Sequence[int],
) -> Answers:
    random, count = np.random.default_rng(seed), len(book.chapters)
    found = every_method(signals, settings.mixing.character_share, random)
    if settings.mixing.splits_votes:  # what that departure is worth
        unsplit = replace(
            signals, character=vote_shares(stays_of(mentions), signals.mentions, count)
        )
        found[UNSPLIT] = by_swaps(unsplit.characters(), random.permutation(count).tolist(), random)
    return Answers(
        orders={method: [book.places[n] for n in own.order] for method, own in found.items()},
        z_scores={method: found[method].z_scores(book.true_order) for method in OBJECTIVES},
    )


def _trials(
    report: Report,
    experiment: Experiment,
    encoders: Sequence[str],
    books: Callable[[], Sequence[Book]],
) -> None:
    def train(encoder: str) -> Trial:
        return train_briefly(encoder, books()[:1], experiment.run.checkpoints, experiment.run.seed)

    rows: list[list[Cell]] = []
    for encoder in encoders:
        trial = experiment.stage(f"trials/{short_name(encoder)}", partial(train, encoder))
        losses = ", ".join(f"{loss:.2f}" for loss in trial["losses"])
        rows.append([short_name(encoder), losses, Measured(trial["seconds_an_example"])])
    columns = ["encoder", "loss at each step", "core-seconds an example"]
    report.table("A few steps of the boundary classifier at full size", columns, rows)


def _description(settings: Settings, size: str, trained: int, tested: int, finder: str) -> str:
    encoder = short_name(settings.encoders[0])
    networks = (
        f"shallow readers of {encoder}'s token vectors"
        if settings.character.is_shallow
        else f"{encoder}, fine-tuned"
    )
    votes = (
        "are split by the chances"
        if settings.mixing.splits_votes
        else "go to the likeliest chapters"
    )
    lengths = settings.lengths
    return (
        f"Size `{size}`: {trained:,} books in training and {tested:,} in the test; the paper had "
        f"7,205 and 1,802. People in the test were found by {finder}, and their votes {votes}. "
        f"The classifiers are {networks}. A window has {lengths.mention:,} tokens for a mention, "
        f"{lengths.edge} for a first or last chapter and 2 × {lengths.boundary} for a boundary. "
        f"The mix has c = {settings.mixing.character_share:g}. results.json has every setting."
    )
