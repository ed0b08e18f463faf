"""A compact model as a file that needs no PyTorch, or as weights without a run around them."""

import json
import logging
import tempfile
import warnings
from base64 import b64encode
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import numpy as np
import onnx
import safetensors.torch
import torch
from numpy.typing import NDArray
from onnxruntime import quantization

from mmtocnn.engine.checkpoints import FORMAT as CHECKPOINT_FORMAT
from mmtocnn.engine.checkpoints import Checkpoint
from mmtocnn.errors import InputError
from mmtocnn.experiments.int8_rewrites import keep_in_int8
from mmtocnn.experiments.run_folder import refuse_superseded
from mmtocnn.experiments.stages import Stage
from mmtocnn.experiments.trained import TrainedModel
from mmtocnn.files import replacing
from mmtocnn.inference.runtime import FORMAT, INPUTS, OBJECT_NETWORK
from mmtocnn.inference.tiles import PAD
from mmtocnn.models.detectors.on_pixels import OnPixels

_OPSET = 18
_CALIBRATION_VIEWS = 96
_OUTPUTS = dict(text_maps=["maps", "carriers"], object_maps=["features", "objects"])


def export(stage: Stage, checkpoint: Path, path: Path, quantise: bool = True) -> None:
    """Write ``path`` as ONNX for any input size, or as fp16 safetensors, as its name ends.

    Args:
        quantise: run the ONNX model's convolutions in int8, with ranges from training images.
    """
    if path.suffix not in (".onnx", ".safetensors"):
        raise InputError(f"{path}: end the name in .onnx or .safetensors.")
    weights = Checkpoint.read(checkpoint)
    refuse_superseded(weights, stage)
    model = TrainedModel(stage, weights)
    if not model.is_compact:
        raise InputError(
            f"{stage.cfg.filename}: only stages 2 and 3 of the compact model can be exported. "
            "To detect with this one, run: mmtocnn detect --config CONFIG --model CHECKPOINT"
        )
    model.detector.cpu().precision = "fp32"
    facts = dict(threshold=repr(model.threshold))
    if level := weights.meta.get("dataset_meta", {}).get("level"):
        facts["level"] = level
    if path.suffix == ".safetensors":
        facts["cfg"] = weights.meta.get("cfg") or stage.text()
        facts["settings"] = json.dumps(weights.meta.get("settings") or stage.settings)
        content = _weights(model, facts)
    else:
        side = model.detector.scene_side
        objects = OnPixels(model.detector, "object_maps") if side else None
        blank = [np.zeros((2 * PAD, 3 * PAD, 3), np.uint8)]
        context = [objects.on_arrays(*blank)[0], np.eye(2, 3, dtype="f")] if objects else []
        for_text, for_objects = (
            _examples(stage, objects) if quantise else ([blank + context], [blank])
        )
        graph = _graph(OnPixels(model.detector, "text_maps"), for_text, quantise)
        if objects:
            second = _graph(objects, for_objects, quantise).SerializeToString()
            facts |= {"scene_side": str(side), OBJECT_NETWORK: b64encode(second).decode()}
        if taught := getattr(getattr(model.detector, "carrier_head", None), "taught", ()):
            facts["carriers"] = " ".join(taught)
        onnx.helper.set_model_props(
            graph, dict(facts, mmtocnn_format=str(FORMAT if taught or side else 1))
        )
        content = graph.SerializeToString()
    with replacing(path) as stream:
        stream.write(content)


def _weights(model: TrainedModel, facts: dict[str, str]) -> bytes:
    # Only kernels are halved: they are nearly all of the bytes, and a variance may overflow.
    weights = {
        name: (value.half() if value.ndim == 4 else value).contiguous()
        for name, value in model.detector.state_dict().items()
    }
    return safetensors.torch.save(weights, dict(facts, mmtocnn_format=str(CHECKPOINT_FORMAT)))


def _graph(network: OnPixels, examples: list[list[NDArray]], quantise: bool) -> onnx.ModelProto:
    """A network in ONNX. Each example holds its inputs, from which int8 takes its ranges."""
    with _quietly():
        graph, scaling = _traced(network, examples[0]), network.model.data_preprocessor
        if quantise:
            graph = _quantised(graph, examples)
            keep_in_int8(graph, scaling.mean.numpy().ravel(), scaling.std.numpy().ravel())
    return graph


def _traced(network: OnPixels, example: list[NDArray]) -> onnx.ModelProto:
    height, width, rows, columns = (torch.export.Dim(name, min=1) for name in "hwrc")
    context = ({1: rows, 2: columns}, None)[: len(example) - 1]
    program = torch.onnx.export(
        network.eval(),
        (torch.zeros(8 * PAD, 10 * PAD, 3, dtype=torch.uint8), *map(torch.tensor, example[1:])),
        input_names=INPUTS[: len(example)],
        output_names=_OUTPUTS[network.network][: len(network.on_arrays(*example))],
        dynamic_shapes=[{0: PAD * height, 1: PAD * width}, *([context] if context else [])],
        opset_version=_OPSET,
        dynamo=True,
        verbose=False,
    )
    assert program is not None
    graph = program.model_proto
    # The exporter notes each step's source file, which is no business of the model's users.
    body = graph.graph
    for part in (body, *body.node, *body.input, *body.output, *body.value_info, *body.initializer):
        part.ClearField("metadata_props")
    return graph


def _examples(stage: Stage, objects: OnPixels | None) -> tuple[list[list[NDArray]], ...]:
    """The inputs of the two networks for random training views, the same at each export."""
    dataset, for_text, for_objects = stage.build_dataset("train"), [], []
    np.random.seed(0)
    for index in np.random.randint(len(dataset), size=_CALIBRATION_VIEWS):
        item = dataset[index]
        image, sample = item["inputs"].flip(0).permute(1, 2, 0).contiguous(), item["data_samples"]
        for_text.append([image.numpy()])
        if objects:
            has_context = "scene" in sample and sample.scene.any()
            scene, view = (sample.scene, sample.view) if has_context else (image, torch.eye(2, 3))
            for_objects.append([scene.numpy()])
            for_text[-1] += [objects.on_arrays(scene.numpy())[0], view.numpy()]
    return for_text, for_objects


class _Examples(quantization.CalibrationDataReader):
    def __init__(self, examples: list[list[NDArray]]) -> None:
        self._feeds = (dict(zip(INPUTS, example, strict=False)) for example in examples)

    def get_next(self) -> dict | None:
        return next(self._feeds, None)


def _quantised(graph: onnx.ModelProto, examples: list[list[NDArray]]) -> onnx.ModelProto:
    convolutions = [node for node in graph.graph.node if node.op_type == "Conv"]
    channels = {weight.name: weight.dims[1:2] for weight in graph.graph.initializer}
    # These need more care in rounding, which keep_in_int8 takes.
    on_pixels = [node.name for node in convolutions if channels[node.input[1]] == [3]]
    last = [node.name for node in convolutions if node.input[1].endswith("output.weight")]
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "model.onnx")
        quantization.quantize_static(
            graph,
            path,
            _Examples(examples),
            op_types_to_quantize=["Conv", "Relu", "Add", "Resize"],
            nodes_to_exclude=[*on_pixels, *last],
            per_channel=True,
            reduce_range=True,  # With 8-bit weights, sums overflow on processors without VNNI.
            activation_type=quantization.QuantType.QUInt8,
            calibrate_method=quantization.CalibrationMethod.MinMax,
            extra_options=dict(CalibMovingAverage=True, CalibMovingAverageConstant=0.05),
        )
        return onnx.load(path)


@contextmanager
def _quietly() -> Iterator[None]:
    """Keep the exporter's notes on its own workings from the user."""
    logging.disable(logging.WARNING)
    try:
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")
            yield
    finally:
        logging.disable(logging.NOTSET)
