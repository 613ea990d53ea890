"""Which of our own models stand behind some evidence."""

from typing import NamedTuple

from unshuffle.core.units import Unit, scored_as
from unshuffle.models import loading
from unshuffle.models.book.model import BookModel
from unshuffle.models.listwise.model import ListwiseModel
from unshuffle.models.loading import ModelChoice


class Sources(NamedTuple):
    """Neither, for a model of another kind."""

    book: BookModel | None
    listwise: ListwiseModel | None


def sources_of(choice: ModelChoice, unit: Unit, count: int, language: str) -> Sources:
    models = loading.load_model(scored_as(unit), choice, None, language).parts(
        scored_as(unit), count
    )
    return Sources(
        next((model for model in models if isinstance(model, BookModel)), None),
        # Shading runs it many times, and an ensemble lists its cheapest part last.
        next((model for model in reversed(models) if isinstance(model, ListwiseModel)), None),
    )
