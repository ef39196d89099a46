"""How long work reports, on stderr."""

from __future__ import annotations

import sys
from typing import NoReturn

from tqdm import tqdm


def progress_bar(
    stage: str, total: int | None, shown: bool, initial: int = 0, unit: str = "it"
) -> tqdm[NoReturn]:
    """It redraws seldom in a log, where each drawing stays."""
    return tqdm(
        desc=stage,
        total=total,
        initial=initial,
        unit=unit,
        unit_scale=unit != "it",
        smoothing=0.02,
        disable=not shown,
        mininterval=0.2 if sys.stderr.isatty() else 30,
        maxinterval=60,
    )


def say(shown: bool, message: str) -> None:
    if shown:
        tqdm.write(message, sys.stderr)


def described(scores: dict[str, float]) -> str:
    return ", ".join(f"{name.upper()} {score:.2f}" for name, score in scores.items())
