"""Where each of a network's weights lies in its exported graph, so that none is stored twice.

The exporter renames, transposes, merges and rounds weights. `NAME.weights.json` lists them under
their names in torch, with the shape from which the network is built.
"""

import shutil
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from typing import Any, NamedTuple

import msgspec
import numpy as np
import onnx
import torch
from torch import Tensor

from unshuffle.models.folder import reading
from unshuffle.research.training.distributed import leader_only

FORMAT = 1
_KEPT_AS_THEY_ARE = (torch.float32, torch.uint8)

Weights = dict[str, Tensor]


def _torch_gates(lstm: Tensor) -> Tensor:
    """ONNX has input, output, forget, cell."""
    return torch.unflatten(lstm, 0, (4, -1))[[0, 2, 3, 1]].flatten(0, 1)


# From a stored tensor to a weight.
VIEWS: dict[str, Callable[[Tensor], Tensor]] = {
    "plain": lambda stored: stored,
    "transposed": lambda stored: stored.transpose(0, 1),
    "lstm": lambda stored: _torch_gates(stored[0]),
    "lstm-transposed": lambda stored: _torch_gates(stored[0].transpose(0, 1)),
    "lstm-input-bias": lambda stored: _torch_gates(stored[0].chunk(2)[0]),
    "lstm-state-bias": lambda stored: _torch_gates(stored[0].chunk(2)[1]),
}


class Index(msgspec.Struct, frozen=True):
    format: int
    shape: Any
    places: dict[str, tuple[str, str]]  # the graph's initialiser, and one of VIEWS
    values: dict[str, Any]  # of the few weights that the exporter dropped or folded into others


class Stored(NamedTuple):
    values: Tensor  # in float32
    precision: float  # how far from the original they may be


def index_path(graph: Path) -> Path:
    return graph.with_suffix(".weights.json")


@leader_only
def copy_graphs(paths: Sequence[Path], folder: Path) -> None:
    """Each with its index, if it has one."""
    for path in [*paths, *filter(Path.exists, map(index_path, paths))]:
        shutil.copyfile(path, folder / path.name)


def make_index(graph: onnx.GraphProto, weights: Mapping[str, Tensor], shape: object) -> bytes:
    """Each weight is found by its values, so nothing depends on how the exporter names things."""
    candidates = []
    for name, stored in stored_tensors(graph).items():
        for view, read in VIEWS.items():
            try:
                candidates.append((name, view, read(stored.values), stored.precision))
            except (IndexError, RuntimeError):  # not of a shape that has this view
                continue
    places, values = {}, {}
    for key, weight in weights.items():
        matches = [
            (float((found - weight).abs().mean()), name, view)
            for name, view, found, precision in candidates
            if found.shape == weight.shape and (found - weight).abs().max() <= precision
        ]
        if matches:
            places[key] = min(matches)[1:]
        else:
            values[key] = weight.tolist()
    return msgspec.json.encode(Index(FORMAT, shape, places, values)) + b"\n"


def read_index(path: Path, graph: onnx.GraphProto) -> tuple[Weights, Any]:
    """The weights of the graph at `path`, and its network's shape."""
    stored = stored_tensors(graph)
    with reading(index_path(path)):
        index = msgspec.json.decode(index_path(path).read_bytes(), type=Index)
        if index.format > FORMAT:
            raise ValueError(f"it has format {index.format}, which needs a newer unshuffle")
        weights = {key: VIEWS[view](stored[at].values) for key, (at, view) in index.places.items()}
        return weights | {key: torch.tensor(v) for key, v in index.values.items()}, index.shape


def stored_tensors(graph: onnx.GraphProto) -> dict[str, Stored]:
    raw = {entry.name: tensor_of(entry) for entry in graph.initializer}
    stored = {}
    for name, values in raw.items():
        if name.endswith("_quantized"):
            stem = name.removesuffix("_quantized")
            zero, scale = raw.get(f"{stem}_zero_point", torch.zeros(())), raw[f"{stem}_scale"]
            stored[name] = Stored((values.float() - zero.float()) * scale, float(scale.max()))
        elif values.dtype in _KEPT_AS_THEY_ARE and not name.endswith(("_scale", "_zero_point")):
            stored[name] = Stored(values.float(), 0.0)
    return stored


def tensor_of(stored: onnx.TensorProto) -> Tensor:
    if stored.data_location == onnx.TensorProto.EXTERNAL:
        raise ValueError(f"{stored.name} is kept in another file")
    return torch.from_numpy(np.array(onnx.numpy_helper.to_array(stored)))
