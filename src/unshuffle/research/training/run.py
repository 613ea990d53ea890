"""One training run: what it reads, where it writes, and how hard it tries."""

import json
import math
import shutil
from dataclasses import dataclass, replace
from pathlib import Path

from unshuffle.core.errors import UnshuffleError
from unshuffle.models.folder import RUN_RECORD

DEFAULT_ENCODER = "sentence-transformers/all-MiniLM-L6-v2"
GLOSSING_ENCODER = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"

_FORMAT = 1


def growing(amount: float, knee: int) -> int:
    """`amount` up to `knee`, and its square root's pace from there, so large corpora stay cheap."""
    return max(math.ceil(min(amount, math.sqrt(amount * knee))), 1)


@dataclass(frozen=True)
class Run:
    data: Path
    output: Path
    effort: float = 1.0  # with a data folder, 1 rebuilds the shipped model
    seed: int = 0
    whole: Path | None = None  # the run's own folder, where `output` is a part of it

    def part(self, name: str) -> "Run":
        """For the stages that write one of the models in an ensemble."""
        return replace(self, output=self.output / name, whole=self.output)

    @property
    def checkpoints(self) -> Path:
        return (self.whole or self.output) / "checkpoints"

    def checkpoint(self, stage: str) -> Path:
        return self.checkpoints / f"{stage}.safetensors"

    def scaled(self, amount: int) -> int:
        return math.ceil(amount * self.effort)

    def begin(self, **settings: str) -> None:
        """Claim the output folder, which must be new or hold this same run."""
        record = self.output / RUN_RECORD
        wanted = {"format": _FORMAT, "effort": self.effort, "seed": self.seed, **settings}
        if record.exists():
            if record.read_text(encoding="utf-8") != json.dumps(wanted):
                raise UnshuffleError(
                    f"{self.output} holds a run with other settings or texts (see {record}). "
                    "Repeat those to go on with it, or name a new folder."
                )
            return
        if self.output.exists() and (self.output.is_file() or any(self.output.iterdir())):
            raise UnshuffleError(
                f"{self.output} exists, and is not a training run to go on with. Name a new folder."
            )
        self.checkpoints.mkdir(parents=True)
        record.write_text(json.dumps(wanted), encoding="utf-8")

    def tidy(self) -> None:
        """Delete the checkpoints, which are large and hold the texts, but not the run's record."""
        for path in self.checkpoints.iterdir():
            if path.is_dir():
                shutil.rmtree(path)
            elif path != self.output / RUN_RECORD:
                path.unlink()
