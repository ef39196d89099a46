"""Makes a fine-tuned teacher fast enough to label millions of words on a processor."""

from collections.abc import Sequence

import torch
from torch import Tensor, nn

from wordclass import native
from wordclass.models.file import LARGEST_WEIGHT, quantised
from wordclass.training.distillation.teacher import Teacher, Window
from wordclass.training.hardware import has_fast_bfloat16, has_matrix_unit


class _IntegerLinear(nn.Module):
    """A linear layer on the tagger's own integer kernel, which is fast without VNNI too.

    A few of a transformer's channels are far larger than the rest and would use up the 7 bits.
    Half of each channel's range is therefore moved into the weights (Xiao et al. 2023).
    """

    def __init__(self, layer: nn.Linear, peaks: Tensor, engine: str) -> None:
        from wordclass.tagging.compiled import CompiledLayer

        super().__init__()
        moved = (peaks.clamp_min(1e-3) / layer.weight.abs().amax(0).clamp_min(1e-3)).sqrt()
        self._shrink = 1 / moved
        weights, scales = quantised((layer.weight * moved).numpy(), LARGEST_WEIGHT)
        # A copy, because weights mapped from a file may be out of alignment.
        bias = 0 * scales if layer.bias is None else layer.bias.detach().numpy().copy()
        self._layer = CompiledLayer(engine, weights, scales, bias, None, 1)

    def forward(self, x: Tensor) -> Tensor:
        flat = x.reshape(-1, x.shape[-1]) * self._shrink
        return torch.from_numpy(self._layer(flat.numpy())).view(*x.shape[:-1], -1)


@torch.no_grad()
def accelerate(teacher: Teacher, sample: Sequence[Sequence[Window]]) -> None:
    """Changes `teacher`, which cannot train afterwards. `sample` shows its activations' range."""
    device, engine = teacher.classifier.weight.device, native.chosen_engine()
    if device.type != "cpu" or engine in ("portable", "numpy") or has_matrix_unit():
        if has_fast_bfloat16(device):
            teacher.to(torch.bfloat16)
        return
    peaks: dict[nn.Module, Tensor] = {}

    def record(layer: nn.Module, inputs: tuple[Tensor]) -> None:
        peak = inputs[0].abs().flatten(0, -2).amax(0)
        peaks[layer] = torch.maximum(peak, peaks.get(layer, peak))

    layers = {n: m for n, m in teacher.encoder.named_modules() if isinstance(m, nn.Linear)}
    for layer in layers.values():
        layer.register_forward_pre_hook(record)
    for batch in sample:
        teacher(batch)
    for name, layer in layers.items():
        if layer in peaks:
            teacher.encoder.set_submodule(name, _IntegerLinear(layer, peaks[layer], engine))
