"""The paper's own encoders and windows, for a few steps: that they train, and what they cost."""

import tempfile
import time
from collections.abc import Sequence
from pathlib import Path
from typing import TypedDict

from unshuffle.models.kim2022.signals import CLASSIFIERS
from unshuffle.models.kim2022.windows import Lengths, Windows
from unshuffle.research.papers.kim2022.books import Book
from unshuffle.research.papers.kim2022.examples import Examples
from unshuffle.research.papers.kim2022.networks import load_classifier
from unshuffle.research.papers.kim2022.settings import Recipe
from unshuffle.research.papers.kim2022.training import train

_RECIPE = Recipe(batch=2, negatives=0.05, most_examples=4)


class Trial(TypedDict):
    losses: list[float]
    seconds_an_example: float


def train_briefly(encoder: str, books: Sequence[Book], scratch: Path, seed: int) -> Trial:
    network, tokenizer = load_classifier(encoder, CLASSIFIERS["boundary"], seed)
    examples = Examples("boundary", Windows(tokenizer, Lengths()), books)
    started = time.process_time()
    with tempfile.TemporaryDirectory(dir=scratch) as folder:
        losses = train(network, examples, _RECIPE, Path(folder, "trial"), seed)
    seconds = time.process_time() - started
    return Trial(losses=losses, seconds_an_example=seconds / (len(losses) * _RECIPE.batch))
