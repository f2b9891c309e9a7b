"""Muon for the hidden weights and AdamW for the rest. Muon is made for short training runs."""

import torch
from torch import Tensor, nn

MOMENTUM = 0.93
WEIGHT_DECAY = 0.08
_NEWTON_SCHULZ = (3.4445, -4.7750, 2.0315)  # Keller Jordan's coefficients
_ADAM_RMS = 0.2  # so that one learning rate serves both


class Optimiser:
    def __init__(self, networks: nn.Module) -> None:
        named = dict(networks.named_parameters())
        hidden = {name for name, weight in named.items() if weight.ndim > 1 and "head" not in name}
        self._velocities = {named[name]: torch.zeros_like(named[name]) for name in sorted(hidden)}
        rest = [weight for name, weight in named.items() if name not in hidden]
        self._adam = torch.optim.AdamW(rest, betas=(0.9, 0.98), weight_decay=0.01, fused=False, foreach=True)

    @torch.no_grad()
    def step(self, rate: float) -> None:
        self._adam.param_groups[0]["lr"] = rate
        self._adam.step()
        self._adam.zero_grad()
        for weight, velocity in self._velocities.items():
            velocity.lerp_(weight.grad, 1 - MOMENTUM)
            direction = _orthogonalised(weight.grad.lerp(velocity, MOMENTUM).reshape(len(weight), -1))
            weight.mul_(1 - rate * WEIGHT_DECAY)
            weight.add_(direction.view(weight.shape), alpha=-rate * _ADAM_RMS * max(direction.shape) ** 0.5)
            weight.grad = None


def _orthogonalised(matrix: Tensor) -> Tensor:
    a, b, c = _NEWTON_SCHULZ
    x = (matrix / (matrix.norm() + 1e-12)).to(fast_type())
    for _ in range(5):
        gram = x @ x.T
        x = torch.addmm(x, torch.addmm(gram, gram, gram, beta=b, alpha=c), x, beta=a)
    return x.float()


def fast_type() -> torch.dtype:
    """bfloat16 doubles the speed where the CPU has it, and is very slow elsewhere."""
    return torch.bfloat16 if torch.cpu._is_avx512_bf16_supported() else torch.float32
