"""The Muon optimiser (Jordan et al. 2024).

PyTorch's computes in bfloat16, which on most processors takes as long as the rest of a step.
"""

from collections.abc import Iterable

import torch
from torch import Tensor

MOMENTUM = 0.95
QUINTIC, ROUNDS = (3.4445, -4.7750, 2.0315), 5  # of the Newton-Schulz iteration
ADAM_STEP = 0.2  # the usual size of Adam's, so that one learning rate suits both


class Muon(torch.optim.Optimizer):
    """For matrices and convolution kernels."""

    def __init__(self, weights: Iterable[Tensor], weight_decay: float) -> None:
        super().__init__(weights, {"lr": 0.0, "weight_decay": weight_decay})

    @torch.no_grad()
    def step(self) -> None:  # type: ignore[override]
        (group,) = self.param_groups
        for weight in group["params"]:
            momentum = self.state[weight].setdefault("momentum", torch.zeros_like(weight))
            momentum.lerp_(weight.grad, 1 - MOMENTUM)
            update = orthogonal(weight.grad.lerp(momentum, MOMENTUM).flatten(1))
            weight.mul_(1 - group["lr"] * group["weight_decay"])
            weight.sub_(
                update.reshape(weight.shape), alpha=group["lr"] * ADAM_STEP * max(update.shape) ** 0.5
            )


def orthogonal(matrix: Tensor) -> Tensor:
    """With every singular value brought near to 1."""
    if len(matrix) > matrix.shape[1]:
        return orthogonal(matrix.T).T
    a, b, c = QUINTIC
    x: Tensor = matrix / (matrix.norm() + 1e-7)
    for _ in range(ROUNDS):
        gram = x @ x.T
        x = x.addmm(gram.addmm(gram, gram, beta=b, alpha=c), x, beta=a)
    return x
