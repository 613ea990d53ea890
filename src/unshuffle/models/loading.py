"""The one place where `model=` and `--model` become a model."""

import math
import os
from collections.abc import Callable, Sequence
from difflib import get_close_matches
from numbers import Real
from os import PathLike
from pathlib import Path

from unshuffle.core.errors import UnshuffleError
from unshuffle.core.units import Unit
from unshuffle.core.watching import warn
from unshuffle.models import hub
from unshuffle.models.custom import CheckedModel
from unshuffle.models.ensemble import Ensemble
from unshuffle.models.folder import MANIFEST
from unshuffle.models.kinds import open_folder
from unshuffle.models.language_model import is_language_model, open_language_model
from unshuffle.models.model import LoadedModel, Model

SHIPPED = Path(__file__).parent / "shipped"
SHIPPED_NAMES = ("careful", "fast")

Named = str | PathLike[str]  # a shipped name, a folder or a hub name
OneModel = Named | Model | None  # None is the default
ModelChoice = OneModel | Sequence[OneModel | tuple[OneModel, float]]


def load_model(
    unit: Unit, choice: ModelChoice = None, threads: int | None = None, language: str = "en"
) -> LoadedModel:
    """The model that orders `unit` in `language`. It is loaded once, and safe to share.

    `threads` is how many cores one call may use; by default, all.
    """
    if choice is None or _is_shipped(choice):
        return open_folder(shipped_folder(unit, choice, language), threads).in_language(language)
    if isinstance(choice, str | PathLike):
        model, source = open_named(choice, threads), f"in {os.fspath(choice)}"
    elif isinstance(choice, LoadedModel):
        model, source = choice, repr(choice.name)
    elif isinstance(choice, Model) and not isinstance(choice, type):
        return CheckedModel(choice)
    else:
        members = _weighted(choice)
        return Ensemble([(load_model(unit, each, threads, language), w) for each, w in members])
    if unit in model.units:
        return model.in_language(language)
    units = " and ".join(f"{each}s" for each in model.units)
    mismatch = f"The model {source} orders {units}, not {unit}s"
    if not model.falls_back:
        raise UnshuffleError(f"{mismatch}. Name one of those as the unit, or another model.")
    warn(f"{mismatch}, so the shipped model is used.")
    return load_model(unit, None, threads, language)


def shipped_folder(unit: Unit, name: object = None, language: str = "en") -> Path:
    """`careful` and `fast` differ only for English sentences and paragraphs."""
    if unit in ("chapter", "page"):
        return SHIPPED / ("book" if language == "en" else "book-multilingual")
    return SHIPPED / (str(name or "default") if language == "en" else "multilingual")


def open_named(name: Named, threads: int | None = None) -> LoadedModel:
    folder = locate(name)
    if is_language_model(folder):
        return open_language_model(folder, str(name) if hub.is_name(name) else "language model")
    return open_folder(folder, threads)


def locate(name: Named) -> Path:
    """The folder that a name stands for. That of a hub name is fetched, unless it is cached."""
    if _is_shipped(name):
        return SHIPPED / name
    if hub.is_name(name):
        return hub.fetch(str(name))
    folder = os.path.expanduser(name)
    if not os.path.isdir(folder):
        likely = get_close_matches(folder.lower(), SHIPPED_NAMES, n=1)
        raise UnshuffleError(
            f"{folder or repr(folder)} is not a folder. A model is {', '.join(SHIPPED_NAMES)}, "
            "a model's folder, or OWNER/NAME on the Hugging Face hub."
            + "".join(f" Did you mean {each}?" for each in likely)
        )
    return Path(folder)


def with_folders(choice: ModelChoice, share: Callable[[Path], PathLike[str]]) -> ModelChoice:
    """The same choice, for workers that see this machine's folders only as `share` gives them."""
    if isinstance(choice, str | PathLike):
        folder = locate(choice)
        return choice if _is_shipped(choice) or hub.is_name(choice) else share(folder)
    if choice is None or isinstance(choice, Model):
        return choice
    return [(with_folders(each, share), weight) for each, weight in _weighted(choice)]  # type: ignore[misc]


def _is_shipped(choice: object) -> bool:
    """A user's folder of the same name comes first."""
    return (
        isinstance(choice, str) and choice in SHIPPED_NAMES and not Path(choice, MANIFEST).exists()
    )


def _weighted(choice: object) -> list[tuple[OneModel, float]]:
    if not isinstance(choice, list | tuple) or not choice:
        raise UnshuffleError(
            "`model` takes a name, a folder, an object with an `evidence` method, or a list of "
            f"(model, weight) pairs, not {choice!r:.80}."
            + " Give an instance of that class." * isinstance(choice, type)
            + " Wrap a function of two texts in unshuffle.PairModel." * _is_function(choice)
        )
    pairs = [each if isinstance(each, list | tuple) else (each, 1.0) for each in choice]
    for pair in pairs:
        if len(pair) != 2 or not isinstance(pair[1], Real) or not 0 <= float(pair[1]) < math.inf:
            raise UnshuffleError(
                f"{pair!r:.80} is not a (model, weight) pair. A weight is a number, 0 or more."
            )
    if not any(weight for _, weight in pairs):
        raise UnshuffleError("Every model has the weight 0. Give at least one more than that.")
    return [(model, float(weight)) for model, weight in pairs if weight]


def _is_function(choice: object) -> bool:
    return callable(choice) and not isinstance(choice, type)
