"""What a model must do, and what the rest of the package may ask of one once it is loaded."""

from abc import ABC, abstractmethod
from collections.abc import Collection, Sequence
from typing import Protocol, runtime_checkable

from unshuffle.core.evidence import Evidence
from unshuffle.core.units import UNITS, Unit
from unshuffle.models.calibration import Calibration

Language = dict[str, float]  # the commonest words, each with its share of the text; English is {}


@runtime_checkable
class Model(Protocol):
    """Any object with this method can be given as `model=`. A `name`, if it has one, is shown."""

    def evidence(self, texts: Sequence[str], unit: Unit) -> Evidence:
        """Score two or more cleaned, non-empty texts, whose order here means nothing.

        `order_many` calls it from several threads at once.
        """


class LoadedModel(ABC):
    """Whatever `model=` was given, `loading.load_model` makes it one of these."""

    name: str
    units: Collection[Unit] = UNITS
    falls_back = False  # other units go to the shipped models, and are not refused
    language: Language | None = None  # None if it does not say
    languages: Collection[str] = ()  # the codes of those that a model of many knows

    @abstractmethod
    def evidence(self, texts: Sequence[str], unit: Unit) -> Evidence: ...

    @property
    def signature(self) -> str:
        """The name, with a checksum of all that decides its answers, if that is known."""
        return self.name

    def in_language(self, code: str) -> "LoadedModel":
        """The model as it reads text in this language."""
        return self

    def calibration(self, unit: Unit, count: int) -> Calibration:
        return Calibration()

    def name_for(self, unit: Unit, count: int) -> str:
        """What a result calls the model that scored so many pieces."""
        return self.name

    def parts(self, unit: Unit, count: int) -> list["LoadedModel"]:
        """The single models that score so many pieces."""
        return [self]
