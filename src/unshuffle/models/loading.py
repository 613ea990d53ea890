"""Finding and loading the model for a unit."""

import threading
from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path

from unshuffle.errors import UnshuffleError
from unshuffle.evidence import Evidence
from unshuffle.models.calibration import Calibration
from unshuffle.models.folder import MANIFEST, read_calibration, read_manifest
from unshuffle.models.model import MOST_PASSAGE_PIECES, Model
from unshuffle.units import Unit

SHIPPED = Path(__file__).parent / "shipped"
# The two models partly repeat each other about paragraphs, so neither counts in full.
_PASSAGE_WEIGHT, _BOOK_WEIGHT = 0.7, 0.5

_loading = threading.Lock()


def load_model(unit: Unit, folder: Path | None = None, threads: int | None = None) -> Model:
    """The shipped model for `unit`, or the one in `folder`. Loaded once, and safe to share.

    `threads` is how many cores one call may use; by default, all.
    """
    if folder is None:
        if unit in ("chapter", "page"):
            return _open(SHIPPED / "book", threads)
        return _ShortPieces(threads)
    units = read_manifest(folder).scalings
    if unit not in units:
        raise UnshuffleError(
            f"The model in {folder} orders {' and '.join(f'{each}s' for each in units)}, "
            f"not {unit}s. Name one of those as the unit, or another model."
        )
    return _open(folder, threads)


@dataclass(frozen=True)
class _ShortPieces:
    """The shipped models for sentences and paragraphs, each loaded only when a set needs it."""

    threads: int | None

    @property
    def name(self) -> str:
        return "+".join(_open(SHIPPED / kind, self.threads).name for kind in ("passage", "book"))

    def evidence(self, texts: Sequence[str], unit: Unit) -> Evidence:
        def opinion(kind: str) -> Evidence:
            return _open(SHIPPED / kind, self.threads).evidence(texts, unit)

        if len(texts) > MOST_PASSAGE_PIECES:
            return opinion("book")
        if unit == "sentence":
            return opinion("passage")
        return _PASSAGE_WEIGHT * opinion("passage") + _BOOK_WEIGHT * opinion("book")

    def calibration(self, unit: Unit, count: int) -> Calibration:
        kind = "passage" if unit == "sentence" else "blend"
        return read_calibration(
            SHIPPED / ("book" if count > MOST_PASSAGE_PIECES else kind), unit, count
        )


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
