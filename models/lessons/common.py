"""What both lessons need."""

import random
from typing import TypeAlias

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional

from companion.vision.inputs import standardised
from models.optimiser import fast_type

Example: TypeAlias = tuple[np.ndarray, list[float]]  # a crop and the right answers


def run_on_crops(network: nn.Module, examples: list[Example]) -> tuple[list[Tensor], Tensor]:
    """The network's outputs, and the right answers."""
    # Few distinct batch sizes keep the CPU's compiled kernels in their cache.
    crops, answers = zip(*random.sample(examples, len(examples) // 16 * 16 or len(examples)), strict=True)
    outputs = [output.float() for output in run(network, standardised(list(crops)))]
    return outputs, torch.tensor(answers, dtype=torch.float32)


def run(network: nn.Module, batch: np.ndarray) -> Tensor:
    with torch.autocast("cpu", torch.bfloat16, enabled=fast_type() == torch.bfloat16):
        return network(torch.from_numpy(batch).permute(0, 3, 1, 2))


def map_losses(maps: Tensor, wanted: np.ndarray) -> dict[str, Tensor]:
    truth = torch.from_numpy(wanted)
    counts, heat = truth[..., 0], truth[..., 1]
    logits = maps[:, 0]
    focus = (heat - logits.sigmoid()).square()
    misses = functional.binary_cross_entropy_with_logits(logits, heat, reduction="none") * focus * counts
    near = heat > 0.3
    geometry = maps[:, 1:].permute(0, 2, 3, 1)[near]
    errors = functional.smooth_l1_loss(geometry, truth[..., 2:][near], beta=0.05, reduction="none")
    return {
        "heat": misses.sum() / (heat == 1).sum().clamp(min=1),
        "geometry": 0.5 * (errors.sum(dim=1) * heat[near]).sum() / heat[near].sum().clamp(min=1),
    }
