"""What the rest of the package knows of a model."""

from collections.abc import Sequence
from typing import Protocol

from unshuffle.evidence import Evidence
from unshuffle.units import Unit

# The list-wise model's attention needs memory for every pair of tokens.
MOST_PASSAGE_PIECES = 48


class Model(Protocol):
    @property
    def name(self) -> str:
        """The model's name and a checksum of its weights, for signatures."""

    def evidence(self, texts: Sequence[str], unit: Unit) -> Evidence:
        """Weigh two or more cleaned, non-empty texts."""
