"""Muon (Jordan et al., 2024): each matrix moves along its momentum, made nearly orthogonal.

PyTorch's own always works in bfloat16, which many processors emulate, and takes matrices alone.
"""

from collections import defaultdict
from typing import Any

import torch
from torch import Tensor

from unshuffle.research.training.loop import Groups, has_bfloat16

_MOMENTUM = 0.95
_SHORTEST_SIDE = 16  # narrower matrices are heads and small tables, which AdamW suits better
_LONGEST_SIDE = 2048  # longer ones are tables of words, few of whose rows move at a time
_QUINTIC = (3.4445, -4.775, 2.0315)
_ADAM_SIZE = 0.2  # the usual size of AdamW's moves, so that one learning rate serves both


class Muon(torch.optim.AdamW):
    """The weights that are not matrices are left to AdamW."""

    def __init__(self, groups: Groups, weight_decay: float) -> None:
        super().__init__(groups, betas=(0.9, 0.98), weight_decay=weight_decay, fused=True)

    @torch.no_grad()
    def step(self, closure: Any = None) -> Any:
        for group in self.param_groups:
            alike = defaultdict(list)
            for weight in group["params"]:
                suits = all(_SHORTEST_SIDE <= side <= _LONGEST_SIDE for side in weight.shape)
                is_matrix = weight.dim() == 2 and suits
                if is_matrix and weight.grad is not None:
                    alike[weight.shape].append(weight)
            for shape, weights in alike.items():
                moves = _orthogonal(torch.stack([self._push(weight) for weight in weights]))
                for weight, move in zip(weights, moves, strict=True):
                    weight.mul_(1 - group["lr"] * group["weight_decay"])
                    weight.add_(move, alpha=-group["lr"] * _ADAM_SIZE * max(shape) ** 0.5)
        return super().step(closure)

    def _push(self, weight: Tensor) -> Tensor:
        """Takes the gradient away, so that AdamW passes over this weight."""
        gradient, weight.grad = weight.grad, None
        assert gradient is not None
        state = self.state[weight]
        if "momentum" not in state:  # AdamW will not load a state that has no step
            state.update(momentum=torch.zeros_like(weight), step=torch.zeros(()))
        return gradient.lerp_(state["momentum"].lerp_(gradient, 1 - _MOMENTUM), _MOMENTUM)


def _orthogonal(matrices: Tensor) -> Tensor:
    if matrices.shape[1] > matrices.shape[2]:
        return _orthogonal(matrices.mT).mT
    rows = matrices / (matrices.square().sum(dim=(1, 2), keepdim=True).sqrt() + 1e-7)
    rows = (rows.bfloat16() if has_bfloat16(rows.device) else rows).contiguous()
    linear, cubic, quintic = _QUINTIC
    for _ in range(5):
        gram = rows @ rows.mT
        rows = rows.baddbmm(gram.baddbmm(gram, gram, beta=cubic, alpha=quintic), rows, beta=linear)
    return rows.float()
