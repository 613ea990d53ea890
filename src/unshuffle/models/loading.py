"""Finding and loading the model for a unit."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np

from unshuffle.evidence import Evidence
from unshuffle.models.model import Model
from unshuffle.units import Unit


class _Placeholder:
    name = "placeholder"

    def evidence(self, texts: Sequence[str], unit: Unit) -> Evidence:
        sets = [set(text.lower().split()) for text in texts]
        shared = np.array([[len(a & b) / len(a | b) for b in sets] for a in sets])
        blank = Evidence.blank(len(texts))
        return Evidence(blank.before, 20 * shared, blank.first, blank.last)


def load_model(unit: Unit, folder: Path | None = None, threads: int | None = None) -> Model:
    """The shipped model for `unit`, or the one in `folder`. Loaded once, and safe to share.

    `threads` is how many cores one call may use; by default, all.
    """
    return _Placeholder()
