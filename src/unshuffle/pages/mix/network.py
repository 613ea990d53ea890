"""The small network that weighs a stack's features, and its files.

It is written in the operators that NumPy and torch share, so training runs this very code.
"""

import json
from collections.abc import Callable, Mapping, Sequence
from dataclasses import asdict, dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray
from safetensors.numpy import load_file, save_file

from unshuffle.core.cancelling import checkpoint
from unshuffle.core.errors import UnshuffleError
from unshuffle.core.evidence import Evidence
from unshuffle.models.folder import reading
from unshuffle.pages.mix.features import STEP, Features

FORMAT = 1
NAMES, WEIGHTS = "mix.json", "mix.safetensors"
_LEAST_SHARE = 0.4  # of its own weight that a model's joins keep, whatever the stack
_PAIRS_AT_ONCE = 20_000

Array = Any  # of NumPy or torch, perhaps with a leading axis for a batch
Layers = Mapping[str, Array]
Floats = NDArray[np.float32]


@dataclass(frozen=True)
class Names:
    """What each input of a network stands for."""

    stack: Sequence[str]
    looks: Sequence[str]
    words: Sequence[str]
    tables: Sequence[str]

    @cached_property
    def _word_numbers(self) -> dict[str, int]:
        return {word: number for number, word in enumerate(self.words)}

    def page_inputs(self, features: Features) -> tuple[Floats, Floats, Floats]:
        stack = [[features.stack.get(name, 0) for name in self.stack]]
        looks = [[look.get(name, 0) for name in self.looks] for look in features.looks]
        words = np.zeros((len(looks), len(self.words)), np.float32)
        for row, own in zip(words, features.words, strict=True):
            known = list(own & self._word_numbers.keys())
            plain = sum(" " not in word for word in known)
            for word in known:
                row[self._word_numbers[word]] = 0.5 if " " in word else (plain + 10) ** -0.5
        return _tame(stack), _tame(looks), words

    def pair_inputs(self, features: Features, rows: slice) -> NDArray[np.int8]:
        none = np.zeros((len(features.looks),) * 2, np.int8)
        return np.stack([features.tables.get(name, none)[rows] for name in self.tables], axis=-1)


def read_pages(
    w: Layers,
    stack: Array,
    looks: Array,
    words: Array,
    drop: Callable[[Array], Array] = lambda x: x,
) -> Array:
    """[page, hidden]"""
    summed = looks @ w["looks"] + stack @ w["stack"] + words @ w["words"] @ w["cues"]
    return drop((summed + w["page bias"]).clip(min=0))


def read_pairs(w: Layers, earlier: Array, later: Array, tables: Array, stack: Array) -> Array:
    """[earlier, later, output]: for following directly, for standing before, and to add to that."""
    sides = (earlier @ w["earlier"] + stack @ w["setting"] + w["pair bias"])[..., :, None, :]
    hidden = (tables @ w["tables"] + sides + (later @ w["later"])[..., None, :, :]).clip(min=0)
    return (hidden @ w["deep"] + w["deep bias"]).clip(min=0) @ w["out"] + tables @ w["direct"]


def combined(
    w: Layers, stack: Array, pages: Array, pairs: Array, model: Evidence
) -> tuple[Evidence, Array]:
    """The evidence, of which the model's is a share; and the log odds of each pair's order."""
    first, last, lateness = ((pages @ w["ends"])[..., output] for output in range(3))
    joins, order, own = (1 + stack @ w["shares"][:, [k]] + w["share bias"][k] for k in range(3))
    joins = joins.clip(min=_LEAST_SHARE)
    leaning = pairs[..., 1] + lateness[..., None, :]
    odds = leaning - leaning.swapaxes(-1, -2)
    firm = pairs[..., 2] - pairs[..., 2].swapaxes(-1, -2)
    # A page is in many pairs, which mostly repeat each other, but in only two joins.
    before = (own.clip(min=0) * odds + firm) / pages.shape[-2] + order.clip(min=0.05) * model.before
    ends = first + joins[..., 0] * model.first, last + joins[..., 0] * model.last
    return Evidence(before, pairs[..., 0] + joins * model.next, *ends), odds


@dataclass(frozen=True)
class Network:
    names: Names
    members: Sequence[Layers]  # trained apart; their evidence is averaged

    def evidence(self, features: Features, model: Evidence) -> Evidence:
        stack, looks, words = self.names.page_inputs(features)
        count = len(looks)
        pages = [read_pages(w, stack, looks, words) for w in self.members]
        pairs = np.empty((len(pages), count, count, 3), np.float32)
        step = max(1, _PAIRS_AT_ONCE // count)
        for start in range(0, count, step):
            checkpoint()
            rows = slice(start, start + step)
            tables = self.names.pair_inputs(features, rows) * np.float32(STEP)
            for w, own, read in zip(self.members, pages, pairs, strict=True):
                read[rows] = read_pairs(w, own[rows], own, tables, stack)
        total = Evidence.blank(count)
        for w, own, read in zip(self.members, pages, pairs, strict=True):
            total += combined(w, stack, own, read, model)[0]
        return 1 / len(self.members) * total

    def save(self, folder: Path) -> None:
        described = json.dumps({"format": FORMAT, **asdict(self.names)}, ensure_ascii=False)
        (folder / NAMES).write_text(described + "\n", encoding="utf-8")
        stacked = {
            name: np.array([w[name] for w in self.members], np.float16) for name in self.members[0]
        }
        save_file(stacked, folder / WEIGHTS)

    @classmethod
    def load(cls, folder: Path) -> "Network":
        with reading(folder / NAMES):
            described = json.loads((folder / NAMES).read_bytes())
            if (found := described.pop("format")) != FORMAT:
                raise UnshuffleError(
                    f"{folder} is in format {found}, not {FORMAT}. Train it again."
                )
        with reading(folder / WEIGHTS):
            stored = load_file(folder / WEIGHTS)
        count = len(stored["out"])
        members = [{name: np.float32(x[k]) for name, x in stored.items()} for k in range(count)]
        return cls(Names(**described), members)


def _tame(values: Sequence[Sequence[float]]) -> Floats:
    return np.nan_to_num(np.array(values, dtype=np.float32)).clip(-4, 4)
