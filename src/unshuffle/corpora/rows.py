"""Data sets as they lie on disk: JSON Lines, one ordered text a row."""

import json
import lzma
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from unshuffle.errors import UnshuffleError

Row = dict[str, Any]


def read_rows(path: Path) -> Iterator[Row]:
    opener = lzma.open if path.suffix == ".xz" else open
    with opener(path, "rt", encoding="utf-8") as lines:
        for line in lines:
            yield json.loads(line)


def read_split(folder: Path, split: str) -> Iterator[Row]:
    """The rows of `train.jsonl`, `train-00.jsonl.xz` and so on, in the order of their names."""
    paths = sorted(folder.glob(f"{split}*.jsonl*"))
    if not paths:
        raise UnshuffleError(
            f"{folder} has no {split}*.jsonl or {split}*.jsonl.xz. "
            "Point --data at a folder laid out as docs/data.md describes."
        )
    for path in paths:
        yield from read_rows(path)
