"""Saves and restores a training run: one safetensors file, with no pickle in it."""

import json
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

import torch
from safetensors import SafetensorError, safe_open
from safetensors.torch import save_file

from wordclass.errors import InputError
from wordclass.files.access import replacing

_KEY = "wordclass-checkpoint"
_VERSION = 1


def save(
    path: Path,
    weights: Mapping[str, torch.Tensor],
    optimizers: Sequence[torch.optim.Optimizer],
    notes: Mapping[str, Any],
) -> None:
    tensors = {f"weights/{name}": weight for name, weight in weights.items()}
    for number, optimizer in enumerate(optimizers):
        for parameter, state in optimizer.state_dict()["state"].items():
            tensors |= {f"optimizer/{number}/{parameter}/{k}": v for k, v in state.items()}
    tensors = {name: tensor.detach().cpu().contiguous() for name, tensor in tensors.items()}
    with replacing(path) as draft:
        try:
            save_file(tensors, draft, {_KEY: json.dumps({"version": _VERSION, **notes})})
        except SafetensorError as error:  # its own error, even for a full disk
            raise OSError(str(error).rpartition("I/O error: ")[2]) from None


def read_notes(path: Path) -> dict[str, Any]:
    try:
        with safe_open(path, "pt") as file:
            notes: dict[str, Any] = json.loads(file.metadata()[_KEY])
        version = notes["version"]
    except (SafetensorError, OSError, KeyError, TypeError, ValueError):
        raise InputError(
            f"{path} is not a whole wordclass checkpoint. Give the checkpoint another name, or "
            "delete the file if it is a damaged one"
        ) from None
    if version != _VERSION:
        raise InputError(f"{path} is from a newer wordclass. Upgrade, or delete it to start again")
    return notes


def has_feats_in_label(path: Path | None) -> bool:
    """Release 0.1 noted no columns, and put all that were named in the label."""
    return bool(path and path.exists() and "feats" in read_notes(path).get("columns", ["feats"]))


def is_from_an_earlier_release(path: Path | None) -> bool:
    """Such a run must end on the data that it began with."""
    return bool(path and path.exists() and not read_notes(path).get("dev_apart"))


def restore(
    path: Path, weights: Mapping[str, torch.Tensor], optimizers: Sequence[torch.optim.Optimizer]
) -> None:
    """Fills `weights` and `optimizers` in place."""
    states: list[dict[int, dict[str, torch.Tensor]]] = [{} for _ in optimizers]
    with safe_open(path, "pt") as file, torch.no_grad():
        for name, weight in weights.items():
            weight.copy_(file.get_tensor(f"weights/{name}"))
        for name in file.keys():  # noqa: SIM118 (it is not a dict)
            if name.startswith("optimizer/"):
                _, number, parameter, key = name.split("/")
                states[int(number)].setdefault(int(parameter), {})[key] = file.get_tensor(name)
    for optimizer, state in zip(optimizers, states, strict=True):
        optimizer.load_state_dict(optimizer.state_dict() | {"state": state})
