"""One training run: what it reads, where it writes, and how hard it tries."""

import json
import math
from dataclasses import dataclass
from pathlib import Path

from unshuffle.errors import UnshuffleError

_FORMAT = 1


@dataclass(frozen=True)
class Run:
    data: Path
    output: Path
    effort: float = 1.0  # 1 rebuilds the shipped model
    seed: int = 0

    @property
    def checkpoints(self) -> Path:
        return self.output / "checkpoints"

    def checkpoint(self, stage: str) -> Path:
        return self.checkpoints / f"{stage}.safetensors"

    def scaled(self, amount: int) -> int:
        return math.ceil(amount * self.effort)

    def begin(self, **settings: str) -> None:
        """Claim the output folder, which must be new or hold this same run."""
        record = self.checkpoints / "run.json"
        wanted = {"format": _FORMAT, "effort": self.effort, "seed": self.seed, **settings}
        if record.exists():
            if record.read_text(encoding="utf-8") != json.dumps(wanted):
                raise UnshuffleError(
                    f"{self.output} holds a run with other settings (see {record}). "
                    "Repeat those to go on with it, or name a new folder."
                )
            return
        if self.output.exists() and (self.output.is_file() or any(self.output.iterdir())):
            raise UnshuffleError(
                f"{self.output} exists, and is not a training run to go on with. Name a new folder."
            )
        self.checkpoints.mkdir(parents=True)
        record.write_text(json.dumps(wanted), encoding="utf-8")
