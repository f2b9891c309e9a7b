"""The unit of speed: one pass of YOLOv8n at 640 px in onnxruntime, on one thread.

The network is built here from its published layer table, with random weights, which time the same as
trained ones. Box decoding is left out, so the yardstick errs on the short side.
"""

import os
import time
from collections.abc import Callable
from statistics import median

import numpy as np
import onnx
from onnx import helper, numpy_helper

SIDE_PX = 640
CLASSES = 80


class _Graph:
    def __init__(self) -> None:
        self.nodes: list[onnx.NodeProto] = []
        self.weights: list[onnx.TensorProto] = []
        self._channels = {"picture": 3}
        self._random = np.random.default_rng(0)

    def node(self, kind: str, inputs: list[str], channels: int = 0, **attributes: object) -> str:
        name = f"layer{len(self.nodes)}"
        self.nodes.append(helper.make_node(kind, inputs, [name], None, None, None, None, **attributes))
        self._channels[name] = channels or self._channels[inputs[0]]
        return name

    def constant(self, values: np.ndarray) -> str:
        self.weights.append(numpy_helper.from_array(values.astype(np.float32), f"weight{len(self.weights)}"))
        return self.weights[-1].name

    def linear(self, x: str, channels: int, kernel: int = 1, stride: int = 1) -> str:
        shape = (channels, self._channels[x], kernel, kernel)
        weights = self._random.normal(0, np.sqrt(2 / np.prod(shape[1:])), shape)
        inputs = [x, self.constant(weights), self.constant(self._random.normal(0, 0.1, channels))]
        return self.node("Conv", inputs, channels, strides=[stride] * 2, pads=[kernel // 2] * 4)

    def conv(self, x: str, channels: int, kernel: int = 1, stride: int = 1) -> str:
        x = self.linear(x, channels, kernel, stride)
        return self.node("Mul", [x, self.node("Sigmoid", [x])])

    def concat(self, *parts: str) -> str:
        return self.node("Concat", list(parts), sum(self._channels[part] for part in parts), axis=1)

    def c2f(self, x: str, channels: int, depth: int = 1, *, shortcut: bool = False) -> str:
        x, half = self.conv(x, channels), channels // 2
        parts = [f"{x}a", f"{x}b"]
        self.nodes.append(helper.make_node("Split", [x], parts, axis=1))
        self._channels |= dict.fromkeys(parts, half)
        for _ in range(depth):
            branch = self.conv(self.conv(parts[-1], half, 3), half, 3)
            parts.append(self.node("Add", [parts[-1], branch]) if shortcut else branch)
        return self.conv(self.concat(*parts), channels)

    def sppf(self, x: str, channels: int) -> str:
        parts = [self.conv(x, channels // 2)]
        for _ in range(3):
            parts.append(self.node("MaxPool", [parts[-1]], kernel_shape=[5, 5], pads=[2] * 4))
        return self.conv(self.concat(*parts), channels)

    def doubled(self, x: str) -> str:
        return self.node("Resize", [x, "", self.constant(np.array([1, 1, 2, 2]))], mode="nearest")

    def head(self, x: str) -> str:
        boxes, classes = (self.linear(self.conv(self.conv(x, n, 3), n, 3), n) for n in (64, CLASSES))
        return self.concat(boxes, classes)


def yolo_model() -> onnx.ModelProto:
    graph = _Graph()
    x, stages = graph.conv("picture", 16, 3, 2), []
    for channels, depth in ((32, 1), (64, 2), (128, 2), (256, 1)):
        x = graph.c2f(graph.conv(x, channels, 3, 2), channels, depth, shortcut=True)
        stages.append(x)
    coarse = graph.sppf(x, 256)
    middle = graph.c2f(graph.concat(graph.doubled(coarse), stages[2]), 128)
    fine = graph.c2f(graph.concat(graph.doubled(middle), stages[1]), 64)
    middle = graph.c2f(graph.concat(graph.conv(fine, 64, 3, 2), middle), 128)
    coarse = graph.c2f(graph.concat(graph.conv(middle, 128, 3, 2), coarse), 256)
    floats = onnx.TensorProto.FLOAT
    outputs = [helper.make_tensor_value_info(graph.head(x), floats, None) for x in (fine, middle, coarse)]
    picture = helper.make_tensor_value_info("picture", floats, [1, 3, SIDE_PX, SIDE_PX])
    whole = helper.make_graph(graph.nodes, "yardstick", [picture], outputs, graph.weights)
    return helper.make_model(whole, opset_imports=[helper.make_opsetid("", 17)], ir_version=8)


def cpu_seconds(work: Callable[[], object], repeats: int = 15) -> float:
    """The median CPU time of one call, after one to warm up."""
    work()
    times = []
    for _ in range(repeats):
        start = time.process_time()
        work()
        times.append(time.process_time() - start)
    return median(times)


def yolo_frame_seconds() -> float:
    os.environ["ORT_DISABLE_TELEMETRY"] = "1"
    import onnxruntime

    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = 1
    session = onnxruntime.InferenceSession(yolo_model().SerializeToString(), options)
    picture = np.random.default_rng(0).random((1, 3, SIDE_PX, SIDE_PX), np.float32)
    return cpu_seconds(lambda: session.run(None, {"picture": picture}))


def main() -> None:
    parameters = sum(int(np.prod(tensor.dims)) for tensor in yolo_model().graph.initializer)
    print(f"One YOLO frame ({parameters:,} parameters): {1000 * yolo_frame_seconds():.1f} ms")


if __name__ == "__main__":
    main()
