"""Several models as one, whose evidence is the weighted sum of theirs."""

import copy
from collections.abc import Sequence
from functools import reduce
from operator import add
from pathlib import Path

from unshuffle.core.errors import UnshuffleError
from unshuffle.core.evidence import Evidence
from unshuffle.core.units import Unit
from unshuffle.models.calibration import Calibration, mean_calibration
from unshuffle.models.folder import MANIFEST, Mix, StoredModel, part_folders
from unshuffle.models.kinds import open_folder
from unshuffle.models.model import LoadedModel


class Ensemble(LoadedModel):
    def __init__(self, members: Sequence[tuple[LoadedModel, float]]) -> None:
        self._models, self._weights = [m for m, _ in members], [weight for _, weight in members]
        self.name = "+".join(model.name for model in self._models)
        self.language = next((m.language for m in self._models if m.language is not None), None)
        self.languages = next((m.languages for m in self._models if m.language is not None), ())

    def in_language(self, code: str) -> "Ensemble":
        models = (model.in_language(code) for model in self._models)
        return Ensemble(list(zip(models, self._weights, strict=True)))

    @property
    def signature(self) -> str:
        members = zip(self._models, self._weights, strict=True)
        return "+".join(f"{weight:g}*{model.signature}" for model, weight in members)

    def evidence(self, texts: Sequence[str], unit: Unit) -> Evidence:
        members = zip(self._models, self._weights, strict=True)
        return reduce(add, (weight * model.evidence(texts, unit) for model, weight in members))

    def calibration(self, unit: Unit, count: int) -> Calibration:
        """Nobody has measured this sum, so it is believed as far as its members are on average."""
        return mean_calibration([m.calibration(unit, count) for m in self._models], self._weights)

    def name_for(self, unit: Unit, count: int) -> str:
        return "+".join(model.name_for(unit, count) for model in self._models)

    def parts(self, unit: Unit, count: int) -> list[LoadedModel]:
        return [part for model in self._models for part in model.parts(unit, count)]


class StoredEnsemble(StoredModel):
    """A manifest that names other folders. Each is loaded only when a set needs it."""

    def __init__(self, folder: Path, threads: int | None) -> None:
        super().__init__(folder, threads)
        part_folders(folder)  # which says if one is missing
        self._code = ""

    def in_language(self, code: str) -> "StoredEnsemble":
        if not self.languages:
            return self
        own = copy.copy(self)
        own._code = code
        return own

    def evidence(self, texts: Sequence[str], unit: Unit) -> Evidence:
        return self._members(unit, len(texts)).evidence(texts, unit)

    def calibration(self, unit: Unit, count: int) -> Calibration:
        """Its own calibrations are for sums. A model that works alone has its own."""
        if len(self.mix(unit, count).weights) > 1 and unit in self.manifest.calibrations:
            return super().calibration(unit, count)
        return self._members(unit, count).calibration(unit, count)

    def name_for(self, unit: Unit, count: int) -> str:
        return self.mix(unit, count).name or self.name

    def parts(self, unit: Unit, count: int) -> list[LoadedModel]:
        return self._members(unit, count).parts(unit, count)

    def mix(self, unit: Unit, count: int) -> Mix:
        mixes = self.manifest.mixes[unit]
        return next((mix for mix in mixes if count <= (mix.up_to or count)), mixes[-1])

    def _members(self, unit: Unit, count: int) -> Ensemble:
        members = []
        for name, weight in self.mix(unit, count).weights.items():
            model = open_folder(self.folder / name, self.threads)
            if unit not in model.units:
                raise UnshuffleError(
                    f"{self.folder / MANIFEST} gives {unit}s to {name}, which does not order them. "
                    "Name another model there."
                )
            members.append((model.in_language(self._code), weight))
        return Ensemble(members)
