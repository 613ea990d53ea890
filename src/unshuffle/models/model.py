"""What the rest of the package knows of a model."""

from collections.abc import Sequence
from typing import Protocol

from unshuffle.evidence import Evidence
from unshuffle.models.calibration import Calibration
from unshuffle.models.folder import Language, read_calibration, read_language
from unshuffle.units import Unit

# The list-wise model's attention needs memory for every pair of tokens.
MOST_PASSAGE_PIECES = 48


class Model(Protocol):
    @property
    def name(self) -> str:
        """The model's name and a checksum of its weights, for signatures."""

    def evidence(self, texts: Sequence[str], unit: Unit) -> Evidence:
        """Weigh two or more cleaned, non-empty texts."""


def calibration_of(model: Model, unit: Unit, count: int) -> Calibration:
    """What the model itself says, or else its folder. A model need not be calibrated."""
    if own := getattr(model, "calibration", None):
        calibration: Calibration = own(unit, count)
        return calibration
    folder = getattr(model, "folder", None)
    return read_calibration(folder, unit, count) if folder else Calibration()


def language_known_to(model: Model) -> Language:
    folder = getattr(model, "folder", None)
    return read_language(folder) if folder else {}
