"""An ONNX file folds each batch norm into its convolution. Training further needs them apart again."""

import torch
from torch import Tensor, nn

LEAST_VARIANCE = 1e-3  # for a channel that the sample leaves silent


@torch.no_grad()
def unfold_norms(network: nn.Module, sample: Tensor) -> None:
    """Gives each norm, which holds its convolution's bias, statistics and a scale that undoes them."""

    def settle(norm: nn.Module, inputs: tuple[Tensor]) -> None:
        assert isinstance(norm, nn.BatchNorm2d)
        variance, mean = torch.var_mean(inputs[0].float(), dim=(0, 2, 3))
        norm.running_mean, norm.running_var = mean, variance.clamp(min=LEAST_VARIANCE)
        norm.weight.copy_((norm.running_var + norm.eps).sqrt())
        norm.bias.add_(mean)

    norms = [module for module in network.modules() if isinstance(module, nn.BatchNorm2d)]
    hooks = [norm.register_forward_pre_hook(settle) for norm in norms]
    network.eval()(sample)
    for hook in hooks:
        hook.remove()
