"""A compact model as a file that needs no PyTorch, or as weights without a run around them."""

import json
import logging
import tempfile
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import numpy as np
import onnx
import safetensors.torch
import torch
from onnxruntime import quantization

from mmtocnn.engine.checkpoints import FORMAT as CHECKPOINT_FORMAT
from mmtocnn.engine.checkpoints import Checkpoint
from mmtocnn.errors import InputError
from mmtocnn.experiments.int8_rewrites import keep_in_int8
from mmtocnn.experiments.run_folder import refuse_superseded
from mmtocnn.experiments.stages import Stage
from mmtocnn.experiments.trained import TrainedModel
from mmtocnn.files import replacing
from mmtocnn.inference.runtime import FORMAT, INPUT, OUTPUT
from mmtocnn.inference.tiles import PAD
from mmtocnn.models.detectors.compact import FromPixels

_OPSET = 18
_CALIBRATION_VIEWS = 96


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
        with _quietly():
            graph = _traced(model)
            if quantise:
                graph, scaling = _quantised(graph, stage), model.detector.data_preprocessor
                keep_in_int8(graph, scaling.mean.numpy().ravel(), scaling.std.numpy().ravel())
        onnx.helper.set_model_props(graph, dict(facts, mmtocnn_format=str(FORMAT)))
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


def _traced(model: TrainedModel) -> onnx.ModelProto:
    sides = {axis: PAD * torch.export.Dim(name, min=1) for axis, name in enumerate(("h", "w"))}
    program = torch.onnx.export(
        FromPixels(model.detector).eval(),
        (torch.zeros(8 * PAD, 10 * PAD, 3, dtype=torch.uint8),),
        input_names=[INPUT],
        output_names=[OUTPUT],
        dynamic_shapes=[sides],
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


class _Views(quantization.CalibrationDataReader):
    """Random training views, the same at each export."""

    def __init__(self, stage: Stage) -> None:
        self._dataset = stage.build_dataset("train")
        np.random.seed(0)
        self._indices = list(np.random.randint(len(self._dataset), size=_CALIBRATION_VIEWS))

    def get_next(self) -> dict | None:
        if not self._indices:
            return None
        bgr = self._dataset[self._indices.pop()]["inputs"]
        return {INPUT: bgr.flip(0).permute(1, 2, 0).contiguous().numpy()}


def _quantised(graph: onnx.ModelProto, stage: Stage) -> onnx.ModelProto:
    convolutions = [node for node in graph.graph.node if node.op_type == "Conv"]
    channels = {weight.name: weight.dims[1:2] for weight in graph.graph.initializer}
    # These need more care in rounding, which keep_in_int8 takes.
    on_pixels = [node.name for node in convolutions if channels[node.input[1]] == [3]]
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "model.onnx")
        quantization.quantize_static(
            graph,
            path,
            _Views(stage),
            op_types_to_quantize=["Conv", "Relu", "Add", "Resize"],
            nodes_to_exclude=[*on_pixels, convolutions[-1].name],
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
