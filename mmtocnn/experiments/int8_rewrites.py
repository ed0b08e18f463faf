"""Rewriting a quantised graph, so that no large map leaves 8 bits or the channels-last layout."""

from graphlib import TopologicalSorter
from itertools import count
from typing import Any

import numpy as np
import onnx
from numpy.typing import NDArray
from onnx import helper, numpy_helper

from mmtocnn.inference.runtime import INPUTS

_GROUP = 4  # The runtime's fast kernels want a multiple of four channels, so four pixels are one.
_STEPS = 63  # With 8-bit weights, sums overflow on processors without VNNI.
_TO_LAST, _TO_FIRST = [0, 2, 3, 1], [0, 3, 1, 2]


def keep_in_int8(model: onnx.ModelProto, mean: NDArray, std: NDArray) -> None:
    """Run the first convolutions on the raw pixels, and double maps by copying.

    Args:
        mean, std: (3,) by which the graph normalises its input.
    """
    graph = _Graph(model.graph)
    for node in list(model.graph.node):
        weights = graph.constants.get(node.input[1]) if node.op_type == "Conv" else None
        if weights is not None and weights.shape[1:] == (3, 3, 3):
            _convolve_pixels(graph, node, mean, std)
    # Both sides of an image are multiples of 32, so the last two steps up are exact doublings.
    for node in [node for node in model.graph.node if node.op_type == "Resize"][-2:]:
        _double_by_copying(graph, node)
    graph.finish()


class _Graph:
    """Adds nodes to a graph, in place of those that gave the same tensors."""

    def __init__(self, graph: onnx.GraphProto) -> None:
        self._graph, self._names = graph, (f"int8_{n}" for n in count())
        self.constants = {part.name: numpy_helper.to_array(part) for part in graph.initializer}
        self.makers = {name: node for node in graph.node for name in node.output}
        self.users = {name: node for node in graph.node for name in node.input}

    def add(self, op: str, *inputs: Any, output: str = "", **attributes: Any) -> str:
        """A node's output. An input is a tensor's name or a constant."""
        names = [part if isinstance(part, str) else next(self._names) for part in inputs]
        for name, part in zip(names, inputs, strict=True):
            if not isinstance(part, str):
                self._graph.initializer.append(numpy_helper.from_array(np.asarray(part), name))
        output = output or next(self._names)
        self.makers[output] = helper.make_node(op, names, [output], **attributes)
        return output

    def finish(self) -> None:
        """Keep the nodes and constants that the outputs need, each after its inputs."""
        needs, waiting = {}, [output.name for output in self._graph.output]
        while waiting:
            if (name := waiting.pop()) not in needs:
                needs[name] = list(self.makers[name].input) if name in self.makers else []
                waiting += needs[name]
        order = [name for name in TopologicalSorter(needs).static_order() if name in self.makers]
        nodes = list({id(self.makers[name]): self.makers[name] for name in order}.values())
        constants = [part for part in self._graph.initializer if part.name in needs]
        kept = onnx.GraphProto(node=nodes, initializer=constants)
        for part in "node", "initializer", "value_info":
            self._graph.ClearField(part)
        self._graph.MergeFrom(kept)


def _convolve_pixels(graph: _Graph, node: onnx.NodeProto, mean: NDArray, std: NDArray) -> None:
    """Replace normalising, any 2x2 pooling, a 3x3 convolution at stride 2, and its ReLU."""
    quantise = graph.users[graph.users[node.output[0]].output[0]]
    pooling = 2 if graph.makers[node.input[0]].op_type == "AveragePool" else 1
    weights, biases = (graph.constants[name].astype(float) for name in node.input[1:])
    weights /= std[:, None, None]
    scales = abs(weights).max(axis=(1, 2, 3)).clip(1e-6) / (_STEPS - 1)
    # Rounding the running sum keeps an edge filter from answering to plain brightness.
    sums = (weights / scales[:, None, None, None]).reshape(len(weights), -1).cumsum(axis=1)
    steps = np.diff(sums.round(), axis=1, prepend=0).reshape(weights.shape)
    grey = np.uint8(mean.mean().round())
    biases = biases / scales + steps.sum(axis=(2, 3)) @ (grey - mean)

    steps, stride = steps.repeat(pooling, axis=2).repeat(pooling, axis=3), 2 * pooling
    copies, side = _GROUP // stride, steps.shape[2]
    wide = np.zeros((copies, *steps.shape[:3], 2 * _GROUP), np.int8)
    for copy in range(copies):
        wide[copy, ..., _GROUP - pooling + copy * stride :][..., :side] = steps
    kernels = wide.reshape(-1, 3, side, 2, _GROUP).transpose(0, 4, 1, 2, 3)
    rows = graph.add("Unsqueeze", graph.add("Reshape", INPUTS[0], [0, -1, 3 * _GROUP]), [0])
    maps = graph.add(
        "QLinearConv",
        *(graph.add("Transpose", rows, perm=_TO_FIRST), np.float32(1), grey),
        kernels.reshape(-1, 3 * _GROUP, side, 2),
        np.tile(scales / pooling**2, copies).astype(np.float32),
        np.zeros(len(kernels), np.int8),
        *quantise.input[1:],
        np.tile(biases * pooling**2, copies).round().astype(np.int32),
        strides=[stride, 1],
        pads=[pooling, 1, 0, 0],
    )
    last = graph.add("Transpose", maps, perm=_TO_LAST)
    apart = graph.add("Reshape", last, [0, 0, -1, len(weights)])
    graph.add("Transpose", apart, output=quantise.output[0], perm=_TO_FIRST)


def _double_by_copying(graph: _Graph, node: onnx.NodeProto) -> None:
    """The runtime's own nearest-neighbour resizing of 8-bit maps goes value by value."""
    source, quantise = graph.makers[node.input[0]], graph.users[node.output[0]]
    if (source.op_type, quantise.op_type) != ("DequantizeLinear", "QuantizeLinear"):
        return
    maps = graph.add("Transpose", source.input[0], perm=_TO_LAST)
    shape = graph.add("Mul", graph.add("Shape", maps), [1, 2, 2, 1])
    for axis in 3, 2:
        maps = graph.add("Concat", maps, maps, axis=axis)
    doubled = graph.add("Reshape", maps, shape)
    graph.add("Transpose", doubled, output=quantise.output[0], perm=_TO_FIRST)
