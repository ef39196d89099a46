"""What `train`, `pretrain` and `distill` all check before they import PyTorch."""

from importlib.util import find_spec

from wordclass.errors import InputError, MissingExtraError


def require(job: str, module: str, package: str, extra: str) -> None:
    if find_spec(module) is None:
        raise MissingExtraError.naming(job, package, extra)


def check_seed(seed: int) -> None:
    if not isinstance(seed, int) or not 0 <= seed < 2**32:
        raise InputError(f"seed must be a whole number from 0 to {2**32 - 1}, not {seed!r}")
