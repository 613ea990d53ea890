"""Finding and loading the model for a unit."""

import threading
from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache, reduce
from operator import add
from pathlib import Path

from unshuffle.errors import UnshuffleError
from unshuffle.evidence import Evidence
from unshuffle.models.calibration import Calibration
from unshuffle.models.folder import MANIFEST, read_calibration, read_manifest
from unshuffle.models.model import MOST_PASSAGE_PIECES, Model
from unshuffle.units import Unit

SHIPPED = Path(__file__).parent / "shipped"
# The two models partly repeat each other about paragraphs, so neither counts in full.
_WEIGHTS = {
    "book": {"book": 1.0},
    "passage": {"passage": 1.0},
    "blend": {"passage": 0.7, "book": 0.5},
}

_loading = threading.Lock()


def load_model(unit: Unit, folder: Path | None = None, threads: int | None = None) -> Model:
    """The shipped model for `unit`, or the one in `folder`. Loaded once, and safe to share.

    `threads` is how many cores one call may use; by default, all.
    """
    if folder is None:
        if unit in ("chapter", "page"):
            return _open(SHIPPED / "book", threads)
        return ShortPieces(threads)
    units = read_manifest(folder).scalings
    if unit not in units:
        raise UnshuffleError(
            f"The model in {folder} orders {' and '.join(f'{each}s' for each in units)}, "
            f"not {unit}s. Name one of those as the unit, or another model."
        )
    return _open(folder, threads)


@dataclass(frozen=True)
class ShortPieces:
    """The shipped models for sentences and paragraphs, each loaded only when a set needs it."""

    threads: int | None

    @property
    def name(self) -> str:
        return "+".join(_open(SHIPPED / kind, self.threads).name for kind in ("passage", "book"))

    def parts(self, unit: Unit, count: int) -> list[tuple[float, Model]]:
        """The models that are asked, each with its weight."""
        weights = _WEIGHTS[_choice(unit, count)]
        return [(weight, _open(SHIPPED / kind, self.threads)) for kind, weight in weights.items()]

    def evidence(self, texts: Sequence[str], unit: Unit) -> Evidence:
        opinions = (w * model.evidence(texts, unit) for w, model in self.parts(unit, len(texts)))
        return reduce(add, opinions)

    def calibration(self, unit: Unit, count: int) -> Calibration:
        return read_calibration(SHIPPED / _choice(unit, count), unit, count)


def _choice(unit: Unit, count: int) -> str:
    if count > MOST_PASSAGE_PIECES:
        return "book"
    return "passage" if unit == "sentence" else "blend"


def _open(folder: Path, threads: int | None) -> Model:
    with _loading:
        # The manifest's time is part of the key, so a model trained again is loaded again.
        return _cached(folder.resolve(), threads, (folder / MANIFEST).stat().st_mtime_ns)


@lru_cache(maxsize=8)
def _cached(folder: Path, threads: int | None, _written: int) -> Model:
    kind = read_manifest(folder).kind
    if kind == "book":
        from unshuffle.models.book.model import BookModel

        return BookModel(folder, threads)
    if kind == "passage":
        from unshuffle.models.passage.model import PassageModel

        return PassageModel(folder, threads)
    if kind == "chen2016":
        from unshuffle.models.chen2016 import ChenModel

        return ChenModel(folder, threads)
    if kind == "kim2022":
        from unshuffle.models.kim2022.model import KimModel

        return KimModel(folder, threads)
    raise UnshuffleError(
        f"The model in {folder} is of a kind, {kind!r}, that this version does not know. "
        "Upgrade unshuffle."
    )
