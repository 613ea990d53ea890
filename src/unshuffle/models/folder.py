"""A model on disk: `model.json`, ONNX graphs and plain data. Loading one runs no code from it."""

import json
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from functools import cached_property, lru_cache
from pathlib import Path
from typing import Annotated, Any, TypeVar

import msgspec

from unshuffle.core.errors import UnshuffleError
from unshuffle.core.staging import staged
from unshuffle.core.units import Unit
from unshuffle.models import format1
from unshuffle.models.calibration import Calibration, calibration_at
from unshuffle.models.model import Language, LoadedModel
from unshuffle.models.scaling import Scaling

FORMAT = 2
MANIFEST = "model.json"
CARD = "README.md"
RUN_RECORD = "checkpoints/run.json"  # from the moment that training begins

Count = Annotated[int, msgspec.Meta(ge=1)]
Settings = TypeVar("Settings")

_NOT_EMPTY = msgspec.Meta(min_length=1)


class Mix(msgspec.Struct, frozen=True, omit_defaults=True, forbid_unknown_fields=True):
    """The models that an ensemble adds up, for sets of some size."""

    weights: Annotated[dict[str, float], _NOT_EMPTY]  # by folder, relative to the ensemble's
    up_to: Count | None = None  # pieces; a larger set goes to the next mix, if there is one
    name: str | None = None  # for results, in place of the ensemble's


@dataclass(frozen=True)
class Manifest:
    name: str
    kind: str  # which class runs it: see `kinds`
    scalings: dict[Unit, Scaling] = field(default_factory=dict)  # for each unit that it orders
    calibrations: dict[Unit, dict[Count, Calibration]] = field(default_factory=dict)
    language: Language = field(default_factory=dict)
    falls_back: bool = False
    mixes: dict[Unit, Annotated[list[Mix], _NOT_EMPTY]] = field(default_factory=dict)
    settings: dict[str, Any] = field(default_factory=dict)  # what was tuned with the weights
    languages: list[str] = field(default_factory=list)  # by their codes, in place of `language`

    @property
    def units(self) -> list[Unit]:
        return list(self.mixes or self.scalings)


class StoredModel(LoadedModel):
    """The base of every kind of model folder. `threads` is how many cores one call may use."""

    def __init__(self, folder: Path, threads: int | None) -> None:
        self.folder, self.threads = folder, threads
        self.manifest = manifest = read_manifest(folder)
        self.name, self.units = manifest.name, manifest.units
        self.language, self.falls_back = manifest.language, manifest.falls_back
        self.languages = manifest.languages
        self._calibration = lru_cache(maxsize=256)(
            lambda unit, count: calibration_at(count, manifest.calibrations.get(unit, {}))
        )

    @cached_property
    def signature(self) -> str:
        return signed_name(self.folder)

    def calibration(self, unit: Unit, count: int) -> Calibration:
        return self._calibration(unit, count)


def read_manifest(folder: Path) -> Manifest:
    path = folder / MANIFEST
    if not path.is_file():
        if (folder / RUN_RECORD).is_file():
            raise UnshuffleError(
                f"The training in {folder} has not finished. Repeat its command to go on with it."
            )
        raise UnshuffleError(
            f"{folder} is not a model folder: it has no {MANIFEST}. "
            "Name a folder that `unshuffle train` wrote, or name none to use the shipped model."
        )
    with reading(path):
        stored = msgspec.json.decode(path.read_text(encoding="utf-8-sig"))
        if stored["format"] <= FORMAT:
            current = format1.upgraded(stored) if stored["format"] == 1 else stored
            return msgspec.convert(current, Manifest, str_keys=True)
    raise UnshuffleError(
        f"The model in {folder} has format {stored['format']}, and this version reads up to "
        f"{FORMAT}. Upgrade unshuffle."
    )


def read_settings(folder: Path, shape: type[Settings]) -> Settings:
    settings = read_manifest(folder).settings
    with reading(folder / MANIFEST):
        return msgspec.convert(settings, shape)


def write_manifest(folder: Path, manifest: Manifest) -> None:
    given = {key: value for key, value in msgspec.to_builtins(manifest).items() if value}
    with staged(folder / MANIFEST) as new:  # its presence says that the training has finished
        new.write_text(json.dumps({"format": FORMAT, **given}, indent=2) + "\n", encoding="utf-8")


def part_folders(folder: Path, within: tuple[Path, ...] = ()) -> list[Path]:
    """A model's folder, and then those of its parts and of theirs, each once."""
    if folder.resolve() in within:
        raise damaged(folder / MANIFEST, ValueError("the ensemble is a part of itself"))
    mixes = read_manifest(folder).mixes.values()
    names = dict.fromkeys(name for sizes in mixes for mix in sizes for name in mix.weights)
    trail = (*within, folder.resolve())
    parts = (each for name in names for each in part_folders((folder / name).resolve(), trail))
    return list(dict.fromkeys([folder, *parts]))


def signed_name(folder: Path) -> str:
    """The model's name, with a checksum of all the files that decide its answers."""
    checksum = 0
    for path in (path for part in part_folders(folder) for path in sorted(part.iterdir())):
        if path.is_file() and path.name != CARD and not path.name.startswith("."):
            checksum = zlib.crc32(path.read_bytes(), checksum)
    return f"{read_manifest(folder).name}-{checksum:08x}"


@contextmanager
def reading(path: Path) -> Iterator[None]:
    """Blames the file for any error, since its readers' errors share no narrower base."""
    try:
        yield
    except MemoryError:
        raise
    except Exception as error:
        raise damaged(path, error) from error


def damaged(path: Path, error: Exception) -> UnshuffleError:
    reason = str(error).partition("\n")[0][:200]
    return UnshuffleError(
        f"The model file {path} is missing or damaged ({reason}). "
        "Copy the model folder again, or train it again."
    )
