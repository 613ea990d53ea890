"""Networks into ONNX graphs."""

import logging
import warnings
from collections.abc import Sequence
from pathlib import Path
from typing import Literal

import numpy as np
import onnx
import torch
from onnx import TensorProto, numpy_helper
from onnx.helper import make_node
from onnxruntime.quantization import QuantType, quantize_dynamic
from torch import Tensor, nn

from unshuffle.core.staging import staged
from unshuffle.research.training import distributed
from unshuffle.research.training.weight_index import index_path, make_index

Storage = Literal["float32", "int8"]


@distributed.leader_only
def export(
    network: nn.Module,
    example: Sequence[Tensor],
    path: Path,
    quantised: Sequence[str] = (),
    exact_below: str | None = None,
    *,
    storage: Storage = "float32",
    shape: object = None,
) -> None:
    """Write a graph that takes inputs of any size.

    Operators of the types in `quantised` work in 8 bits, except in the submodule `exact_below`.
    The other matrices outside it are kept as `storage` says, and work in float32. With `shape`, the
    plain data that the network is built from, it gets a weight index and can be trained again.
    """
    names = [f"input{number}" for number in range(len(example))]  # a Graph goes by their order
    sizes = {
        name: {axis: f"{name}_{axis}" for axis in range(tensor.dim())}
        for name, tensor in zip(names, example, strict=True)
    }
    # Staged, since a resumed run takes a graph as a finished stage.
    with staged(path) as new, warnings.catch_warnings(), torch.no_grad():
        warnings.simplefilter("ignore")  # the tracer warns of every size that it reads
        torch.onnx.export(
            network.eval(),
            tuple(example),
            str(new),
            input_names=names,
            dynamic_axes=sizes,
            opset_version=17,
            dynamo=False,
        )
        model = onnx.load(new)
        _share_equal_weights(model.graph)
        exact = [n.name for n in model.graph.node if exact_below and f"/{exact_below}/" in n.name]
        if quantised:
            _quantise(model, new, quantised, exact)
            model = onnx.load(new)
        if storage == "int8":
            _shrink(model.graph, exact)
        onnx.save(model, new)
        if shape is not None:
            index_path(path).write_bytes(make_index(model.graph, network.state_dict(), shape))


def _share_equal_weights(graph: onnx.GraphProto) -> None:
    """The exporter keeps one copy, but hides it behind Identity nodes, which stop quantising."""
    stored = {entry.name for entry in graph.initializer}
    copies = [node for node in graph.node if node.op_type == "Identity" and node.input[0] in stored]
    originals = {node.output[0]: node.input[0] for node in copies}
    for node in copies:
        graph.node.remove(node)
    for node in graph.node:
        node.input[:] = [originals.get(name, name) for name in node.input]


def _quantise(model: onnx.ModelProto, path: Path, types: Sequence[str], exact: list[str]) -> None:
    logging.disable(logging.WARNING)  # the quantiser's advice on pre-processing does not apply
    try:
        # Seven bits of weight, because eight overflow on x86 processors that lack VNNI.
        quantize_dynamic(
            model,
            path,
            op_types_to_quantize=list(types),
            nodes_to_exclude=exact,
            per_channel=True,
            reduce_range=True,
            weight_type=QuantType.QInt8,
            extra_options={"MatMulConstBOnly": True},
        )
    finally:
        logging.disable(logging.NOTSET)


def _shrink(graph: onnx.GraphProto, exact: list[str]) -> None:
    """ONNX Runtime widens each matrix once, as it loads the graph."""
    users = {name: node for node in graph.node for name in node.input}
    for entry in list(graph.initializer):
        name, values = entry.name, numpy_helper.to_array(entry)
        if values.dtype != np.float32 or values.squeeze().ndim != 2 or users[name].name in exact:
            continue
        # A scale for each word of a table, and for each output of a product.
        axis = -1 if users[name].op_type == "Gather" else -2
        scale = np.abs(values).max(axis=axis, keepdims=True).clip(1e-12) / 127
        rounded = (values / scale).round().astype(np.int8)
        entry.CopyFrom(numpy_helper.from_array(rounded, f"{name}_quantized"))
        graph.initializer.append(numpy_helper.from_array(scale, f"{name}_scale"))
        graph.node.insert(0, make_node("Mul", [f"{name}_steps", f"{name}_scale"], [name]))
        graph.node.insert(
            0, make_node("Cast", [entry.name], [f"{name}_steps"], to=TensorProto.FLOAT)
        )
