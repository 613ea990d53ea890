"""The pipeline, run from its folder."""

import json
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, TypeVar

import msgspec
from tokenizers import Tokenizer

from unshuffle.core.evidence import Evidence
from unshuffle.core.units import Unit
from unshuffle.models.folder import MANIFEST, StoredModel, reading
from unshuffle.models.graph import Graph
from unshuffle.models.kim2022.batches import Network
from unshuffle.models.kim2022.people import Mention, NerFinder
from unshuffle.models.kim2022.signals import BEST_SHARE, CLASSIFIERS, Signals, read_signals
from unshuffle.models.kim2022.text_windows import TextWindows
from unshuffle.models.kim2022.windows import Lengths, Windows
from unshuffle.models.tokens import read_tokenizer

KIND = "kim2022"
NER, WINDOWS = "ner", "windows"  # each has NAME.json, its settings, and NAME-tokenizer.json
WINDOWS_FORMAT = 2

Part = TypeVar("Part")


@dataclass(frozen=True)
class Mixing:
    """A manifest's settings. The defaults are the paper's."""

    splits_votes: bool = False  # among a person's chapters, and not all for the likeliest
    character_share: float = BEST_SHARE


class KimModel(StoredModel):
    def __init__(self, folder: Path, threads: int | None) -> None:
        super().__init__(folder, threads)
        with reading(folder / MANIFEST):
            self.mixing = msgspec.convert(self.manifest.settings, Mixing)
        self._find_people = load_finder(folder, threads)
        self._windows = _load(_windows, folder, WINDOWS)
        self.networks: dict[str, Network] = {
            name: Graph(folder / f"{name}.onnx", threads) for name in CLASSIFIERS
        }

    def signals(
        self, chapters: Sequence[str], mentions: Sequence[Mention] | None = None
    ) -> Signals:
        mentions = self._find_people(chapters) if mentions is None else mentions
        return read_signals(
            self._windows, self.networks, chapters, mentions, self.mixing.splits_votes
        )

    def evidence(self, texts: Sequence[str], unit: Unit) -> Evidence:
        return self.signals(texts).mix(self.mixing.character_share)


def load_finder(folder: Path, threads: int | None) -> NerFinder:
    return _load(NerFinder, folder, NER, network=Graph(folder / f"{NER}.onnx", threads))


def _windows(tokenizer: Tokenizer, format: int = 1, **lengths: int) -> Windows | TextWindows:
    if format not in (1, WINDOWS_FORMAT):
        raise ValueError(f"its format, {format}, needs a newer unshuffle")
    return (TextWindows if format == 1 else Windows)(tokenizer, Lengths(**lengths))


def _load(kind: Callable[..., Part], folder: Path, name: str, **parts: Any) -> Part:
    tokenizer = read_tokenizer(folder / f"{name}-tokenizer.json")
    with reading(folder / f"{name}.json"):
        return kind(tokenizer, **parts, **json.loads((folder / f"{name}.json").read_bytes()))
