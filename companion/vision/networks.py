"""The shipped networks, run by onnxruntime."""

import os
import zlib
from dataclasses import dataclass
from functools import cache
from pathlib import Path

import cv2
import numpy as np

from companion.frames import Picture
from companion.vision.inputs import log_levels, standardised

WEIGHTS = Path(__file__).parent / "weights"
_STRIDE_PX = 16  # the outliner's coarsest layer
_CROPS_AT_ONCE = 32  # bigger batches fall out of the CPU's cache


@dataclass(frozen=True, slots=True)
class Answers:
    """The reader's outputs, with a row for each crop. The first three are logits."""

    glyph: np.ndarray
    suit: np.ndarray
    beside: np.ndarray
    nudge: np.ndarray
    features: np.ndarray


class Networks:
    """Safe to share between threads."""

    def __init__(self, threads: int) -> None:
        os.environ["ORT_DISABLE_TELEMETRY"] = "1"  # read on import; the box must send nothing
        import onnxruntime

        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = threads
        options.enable_cpu_mem_arena = False  # or one big picture's memory is kept for ever
        options.enable_mem_pattern = False  # planned for each size of input, and ours all differ
        options.add_session_config_entry("session.intra_op.allow_spinning", "0")
        options.log_severity_level = 3
        self._finder, self._reader, self._outliner = (
            onnxruntime.InferenceSession(
                WEIGHTS / f"{name}.onnx", options, providers=["CPUExecutionProvider"]
            )
            for name in ("finder", "reader", "outliner")
        )
        self.fingerprint = zlib.crc32((WEIGHTS / "reader.onnx").read_bytes())

    def index_maps(self, picture: Picture) -> np.ndarray:
        return np.asarray(self._finder.run(None, {"input": _planes(picture)})[0][0])

    def outline_maps(self, picture: Picture) -> np.ndarray:
        return np.asarray(self._outliner.run(None, {"input": _planes(picture)})[0][0])

    def read(self, crops: list[np.ndarray]) -> Answers:
        batches = (standardised(crops[n : n + _CROPS_AT_ONCE]) for n in range(0, len(crops), _CROPS_AT_ONCE))
        outputs = [self._reader.run(None, {"input": batch.transpose(0, 3, 1, 2)}) for batch in batches]
        return Answers(*(np.concatenate(parts) for parts in zip(*outputs, strict=True)))


@cache
def shared_networks(threads: int = 1) -> Networks:
    return Networks(threads)


def _planes(picture: Picture) -> np.ndarray:
    rows, columns = picture.shape[:2]
    padded = cv2.copyMakeBorder(
        picture, 0, -rows % _STRIDE_PX, 0, -columns % _STRIDE_PX, cv2.BORDER_REPLICATE
    )
    return log_levels(np.vstack(cv2.split(padded))).reshape(1, 3, *padded.shape[:2])
