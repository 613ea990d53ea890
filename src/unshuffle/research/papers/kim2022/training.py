"""Training the four classifiers, and the model folder that holds them."""

import json
import math
import shutil
from collections.abc import Callable, Sequence
from dataclasses import asdict, replace
from functools import cache
from pathlib import Path

import numpy as np
import torch
from torch import Tensor, nn

from unshuffle.core.errors import UnshuffleError
from unshuffle.core.units import Unit
from unshuffle.models.folder import MANIFEST, Manifest
from unshuffle.models.kim2022.model import KIND, NER, WINDOWS, WINDOWS_FORMAT, KimModel
from unshuffle.models.kim2022.signals import CLASSIFIERS
from unshuffle.models.kim2022.windows import Windows
from unshuffle.models.scaling import Scaling
from unshuffle.research.papers.experiment import Experiment
from unshuffle.research.papers.kim2022.books import Book
from unshuffle.research.papers.kim2022.examples import Examples
from unshuffle.research.papers.kim2022.finding import PeopleSearch
from unshuffle.research.papers.kim2022.losses import loss_of
from unshuffle.research.papers.kim2022.networks import (
    export_packed,
    load_classifier,
    load_vocabulary,
    short_name,
)
from unshuffle.research.papers.kim2022.readers import Reader, make_reader, principal_axes
from unshuffle.research.papers.kim2022.settings import Recipe, Settings
from unshuffle.research.training.card import publish
from unshuffle.research.training.loop import Schedule, best_device, fit, restore_weights

_LETTERS_COUNTED = 4000


def train(
    network: nn.Module, examples: Examples, recipe: Recipe, checkpoint: Path, seed: int
) -> list[float]:
    """Returns the loss at each step that was still to do."""
    rows, losses = examples.drawn(recipe, seed), []
    if not len(rows):
        raise UnshuffleError(
            "No person was found in two chapters of any training novel. "
            "Give --data English novels, or --ner another model."
        )
    device = best_device()
    network.to(device)
    tables = network.tables() if isinstance(network, Reader) else []
    others: list[Tensor] = [
        own for own in network.parameters() if not any(own is table for table in tables)
    ]

    def loss_at(step: int, _: np.random.Generator) -> Tensor:
        own = rows[step * recipe.batch : (step + 1) * recipe.batch]
        logits = network(torch.from_numpy(examples.batch(own)).to(device))
        loss = loss_of(logits, own, examples, recipe)
        losses.append(loss.item())
        return loss + recipe.penalty * sum(table.square().sum() for table in tables)

    steps = math.ceil(len(rows) / recipe.batch)
    schedule = Schedule(
        steps,
        falling_share=1,
        weight_decay=0,
        half_precision=not recipe.is_shallow,
        rising_steps=steps // 20 + 1,
    )
    rates = [(others, recipe.rate), (tables, recipe.table_rate)]
    fit(network, loss_at, rates, schedule, checkpoint, seed)
    return losses


def trained_model(
    experiment: Experiment,
    settings: Settings,
    encoder: str,
    books: Callable[[], Sequence[Book]],
    people: PeopleSearch,
) -> KimModel:
    """It runs the exported graphs, which are the faster on a CPU, or torch's networks on a GPU."""
    folder, run = experiment.model_folder(short_name(encoder)), experiment.run
    if not (folder / MANIFEST).exists():
        _train_classifiers(experiment, settings, encoder, books, people)
        for path in people.ner_folder.glob(f"{NER}*"):
            shutil.copy(path, folder)
        scalings: dict[Unit, Scaling] = {"chapter": Scaling(before=1, next=1)}
        publish(
            replace(run, output=folder),
            Manifest(f"{KIND}-{folder.name}", KIND, scalings, settings=asdict(settings.mixing)),
            f"Kim and Skiena (2022) at the size `{experiment.size}`, on `{folder.name}` and "
            f"`{short_name(settings.people.model)}`. Its confidence is not calibrated",
        )
    model = KimModel(folder, torch.get_num_threads())
    for name, classes in CLASSIFIERS.items():
        if best_device().type != "cpu" and not settings.recipe(name).is_shallow:
            network, _ = load_classifier(encoder, classes, run.seed)
            restore_weights(network, run.checkpoint(f"{folder.name}-{name}"))
            model.networks[name] = network.to(best_device()).eval().run
    return model


def _train_classifiers(
    experiment: Experiment,
    settings: Settings,
    encoder: str,
    books: Callable[[], Sequence[Book]],
    people: PeopleSearch,
) -> None:
    folder, run = experiment.model_folder(short_name(encoder)), experiment.run
    # Before the books are read, so that a model that cannot be had is reported at once.
    tokenizer, vectors = load_vocabulary(encoder, run.seed)
    windows = Windows(tokenizer, settings.lengths)
    folder.mkdir(parents=True, exist_ok=True)
    tokenizer.save(str(folder / f"{WINDOWS}-tokenizer.json"), pretty=False)
    stored = json.dumps({"format": WINDOWS_FORMAT, **asdict(settings.lengths)})
    (folder / f"{WINDOWS}.json").write_text(stored, encoding="utf-8")
    axes = cache(lambda: principal_axes(vectors, _token_counts(windows, books(), len(vectors))))

    for name, classes in CLASSIFIERS.items():
        if (folder / f"{name}.onnx").exists():
            continue
        recipe = settings.recipe(name)
        torch.manual_seed(run.seed)
        network = (
            make_reader(name, axes(), windows)
            if recipe.is_shallow
            else load_classifier(encoder, classes, run.seed)[0]
        )
        mentions = people.in_training(books()) if name == "character" else []
        examples = Examples(name, windows, books(), mentions)
        train(network, examples, recipe, run.checkpoint(f"{folder.name}-{name}"), run.seed)
        export_packed(network, folder / f"{name}.onnx", is_quantised=not recipe.is_shallow)


def _token_counts(windows: Windows, books: Sequence[Book], tokens: int) -> Tensor:
    """In the chapters' openings, which are sample enough."""
    openings = [windows.tokens(text[:_LETTERS_COUNTED]) for book in books for text in book.chapters]
    return torch.from_numpy(np.bincount(np.concatenate(openings), minlength=tokens)).float()
