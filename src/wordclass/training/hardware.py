"""Where PyTorch runs, and in which precision."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager

import torch

from wordclass.errors import InputError


def pick_device(name: str) -> torch.device:
    """The device that `name` means; "auto" is a CUDA GPU where there is one."""
    if name == "auto":
        name = "cuda" if torch.cuda.is_available() else "cpu"
    try:
        device = torch.device(name)
        torch.zeros(1, device=device).cpu()
    except (RuntimeError, AssertionError, ImportError, TypeError) as error:
        reason = str(error).partition("\n")[0][:200]
        raise InputError(f"cannot use the device {name!r} ({reason}). Try --device cpu") from None
    return device


def has_fast_bfloat16(device: torch.device) -> bool:
    """Emulated bfloat16 is far slower than float32, so it is used only where it is native."""
    if device.type == "cuda":
        return bool(torch.cuda.is_bf16_supported(including_emulation=False))
    return device.type == "cpu" and _processor_has("avx512_bf16")


def has_matrix_unit() -> bool:
    """Intel's AMX, on which bfloat16 is quicker than integers are on the vector unit."""
    return _processor_has("amx_tile")


def _processor_has(feature: str) -> bool:
    ask = getattr(torch.cpu, f"_is_{feature}_supported", None)  # not in every PyTorch release
    return ask is not None and bool(ask())


@contextmanager
def limited_threads(count: int) -> Iterator[None]:
    before = torch.get_num_threads()
    torch.set_num_threads(min(count, before))
    try:
        yield
    finally:
        torch.set_num_threads(before)


@contextmanager
def _without_denormals() -> Iterator[None]:
    """A confident model's gradients get that small, and Intel's processors are slow on them."""
    before = sys.float_info.min / 2 == 0  # PyTorch has no call that asks
    torch.set_flush_denormal(True)
    try:
        yield
    finally:
        torch.set_flush_denormal(before)


@contextmanager
def isolated(seed: int, device: torch.device, threads: int) -> Iterator[None]:
    """Seeds PyTorch, and leaves its random state and thread count as the caller had them."""
    with (
        torch.random.fork_rng([device] if device.type == "cuda" else []),
        torch.enable_grad(),
        limited_threads(threads),
        _without_denormals(),
    ):
        seed_torch(seed, device)
        yield


def seed_torch(seed: int, device: torch.device) -> None:
    if device.type == "cpu":
        torch.default_generator.manual_seed(seed)  # torch.manual_seed visits every kind of device
    else:
        torch.manual_seed(seed)
