"""The learnt part of separating: two small networks for each kind of piece."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Literal

import numpy as np
from safetensors.numpy import load_file, save_file

from unshuffle.separation.likeness import Floats

Kind = Literal["print", "scan", "page", "chapter", "paragraph", "sentence"]

VERSION = 1  # of the features that the weights were fitted to
WEIGHTS = Path(__file__).with_name(f"weights-{VERSION}.safetensors")
_JUDGES = ("pairs", "groups")


@dataclass(frozen=True)
class Network:
    """Rows of features into log odds. The last row of each layer is its bias."""

    hidden: Floats
    output: Floats

    def __call__(self, features: Floats) -> Floats:
        units = np.tanh(features @ self.hidden[:-1] + self.hidden[-1])
        return np.asarray(units @ self.output[:-1] + self.output[-1], np.float32)


@cache
def shipped(kind: Kind) -> tuple[Network, Network]:
    """The judge of two pieces, and the judge of two groups."""
    weights = {name: x.astype(np.float32) for name, x in load_file(WEIGHTS).items()}
    pairs, groups = (
        Network(weights[f"{kind}.{judge}.hidden"], weights[f"{kind}.{judge}.output"])
        for judge in _JUDGES
    )
    return pairs, groups


def save(networks: Mapping[Kind, tuple[Network, Network]], path: Path) -> None:
    """With the shipped networks for any other kind."""
    weights = load_file(WEIGHTS) | {
        f"{kind}.{judge}.{layer}": np.ascontiguousarray(x, np.float16)
        for kind, judges in networks.items()
        for judge, network in zip(_JUDGES, judges, strict=True)
        for layer, x in vars(network).items()
    }
    save_file(weights, path)
