"""Which of our own models stand behind some evidence."""

from os import PathLike
from pathlib import Path
from typing import NamedTuple

from unshuffle.models import loading
from unshuffle.models.book.model import BookModel
from unshuffle.models.model import MOST_PASSAGE_PIECES
from unshuffle.models.passage.model import PassageModel
from unshuffle.ordering.weighing import ModelChoice
from unshuffle.units import Unit


class Sources(NamedTuple):
    """Neither, for a model of another kind."""

    book: BookModel | None
    passage: PassageModel | None


def sources_of(choice: ModelChoice, unit: Unit, count: int) -> Sources:
    if choice is None or isinstance(choice, str | PathLike):
        choice = loading.load_model(unit, None if choice is None else Path(choice))
    models = [choice]
    if isinstance(choice, loading._ShortPieces):
        kinds = ["passage"] if unit == "sentence" else ["passage", "book"]
        kinds = kinds if count <= MOST_PASSAGE_PIECES else ["book"]
        models = [loading.load_model(unit, loading.SHIPPED / k, choice.threads) for k in kinds]
    return Sources(
        next((model for model in models if isinstance(model, BookModel)), None),
        next((model for model in models if isinstance(model, PassageModel)), None),
    )
