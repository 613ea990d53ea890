"""A model on disk: `model.json`, ONNX graphs and plain data. Loading one runs no code from it."""

import json
import zlib
from dataclasses import asdict, dataclass, field
from functools import lru_cache
from pathlib import Path

from unshuffle.errors import UnshuffleError
from unshuffle.models.calibration import Calibration, Calibrations, calibration_at, parse_sizes
from unshuffle.models.scaling import Scaling
from unshuffle.units import Unit

FORMAT = 1
MANIFEST = "model.json"
CARD = "README.md"


@dataclass(frozen=True)
class Manifest:
    name: str
    kind: str  # which class runs it, as `loading` chooses
    scalings: dict[Unit, Scaling]  # for each unit that it orders
    calibrations: dict[Unit, Calibrations] = field(default_factory=dict)  # for some, or none


def read_manifest(folder: Path) -> Manifest:
    path = folder / MANIFEST
    if not path.is_file():
        raise UnshuffleError(
            f"{folder} is not a model folder: it has no {MANIFEST}. "
            "Name a folder that `unshuffle train` wrote, or name none to use the shipped model."
        )
    try:
        stored = json.loads(path.read_bytes())
        if stored["format"] <= FORMAT:
            scalings = {
                unit: Scaling(**{key: float(value) for key, value in values.items()})
                for unit, values in stored["scalings"].items()
            }
            calibrations = {
                unit: parse_sizes(sizes) for unit, sizes in stored.get("calibrations", {}).items()
            }
            return Manifest(str(stored["name"]), str(stored["kind"]), scalings, calibrations)
    except (OSError, ValueError, KeyError, TypeError, AttributeError) as error:
        raise damaged(path, error) from error
    raise UnshuffleError(
        f"The model in {folder} has format {stored['format']}, and this version reads up to "
        f"{FORMAT}. Upgrade unshuffle."
    )


def read_calibration(folder: Path, unit: Unit, count: int) -> Calibration:
    return _calibration(folder, unit, count, (folder / MANIFEST).stat().st_mtime_ns)


@lru_cache(maxsize=256)
def _calibration(folder: Path, unit: Unit, count: int, _written: int) -> Calibration:
    return calibration_at(count, read_manifest(folder).calibrations.get(unit, {}))


def write_manifest(folder: Path, manifest: Manifest) -> None:
    text = json.dumps({"format": FORMAT, **asdict(manifest)}, indent=2)
    (folder / MANIFEST).write_text(text + "\n", encoding="utf-8")


def signed_name(folder: Path) -> str:
    """The model's name, with a checksum of all the files that decide its answers."""
    checksum = 0
    for path in sorted(folder.iterdir()):
        if path.is_file() and path.name != CARD and not path.name.startswith("."):
            checksum = zlib.crc32(path.read_bytes(), checksum)
    return f"{read_manifest(folder).name}-{checksum:08x}"


def damaged(path: Path, error: Exception) -> UnshuffleError:
    reason = str(error).partition("\n")[0][:200]
    return UnshuffleError(
        f"The model file {path} is missing or damaged ({reason}). "
        "Copy the model folder again, or train it again."
    )
