"""For speed.py: the cost of each step of tagging, and the kernels beside the processor's peak."""

import subprocess
import time
from collections import defaultdict
from collections.abc import Callable
from pathlib import Path
from typing import Any
from unittest.mock import patch

import numpy as np
from contestants import Sentences, seconds, unpickled

import wordclass
from wordclass import native
from wordclass.core.vocabulary import RowCache, Vocabularies
from wordclass.models import scheme
from wordclass.models.file import Model
from wordclass.tagger import model_of
from wordclass.tagging import compiled

INPUTS, OUTPUTS, ROWS = 896, 256, 480  # the second stage's first layer


def with_threshold(model: str, threshold: float) -> wordclass.Tagger:
    own = model_of(model)
    architecture = own.description["architecture"] | {"threshold": threshold}
    return wordclass.Tagger(Model(own.description | {"architecture": architecture}, own.arrays))


def _tags(tagger: wordclass.Tagger, sentences: Sentences) -> object:
    return [s.upos for s in tagger.tag_sentences(sentences)]


def _timed_parts(load: Callable[[], wordclass.Tagger], sentences: Sentences) -> dict[str, float]:
    """Seconds in all, and in the functions that run once a batch."""
    spent: dict[str, float] = defaultdict(float)

    def timed(owner: Any, name: str) -> Any:
        function = getattr(owner, name)

        def with_clock(*arguments: Any) -> Any:
            spent[name] -= time.process_time()
            result = function(*arguments)
            spent[name] += time.process_time()
            return result

        return patch.object(owner, name, with_clock)

    with (
        timed(Vocabularies, "coded"),
        timed(RowCache, "rows_of"),
        timed(compiled.CompiledEncoder, "fill"),
        timed(scheme, "keys_of"),
        timed(compiled.CompiledNetwork, "tag"),
    ):
        spent["all"] = seconds(_tags, load(), sentences)
    return spent


def steps(model: str, text: Path) -> dict[str, float]:
    """Seconds a word."""
    sentences = unpickled(text)
    spent = _timed_parts(lambda: wordclass.load(model), sentences)
    first = _timed_parts(lambda: with_threshold(model, 0), sentences)["tag"]
    found = {
        "Looking words up": spent["coded"] + spent["rows_of"] - spent["fill"],
        "New words' features": spent["keys_of"],
        "New words' rows": spent["fill"] - spent["keys_of"],
        "The first stage": first,
        "The second stage": spent["tag"] - first,
    }
    found["Python's lists and objects"] = spent["all"] - sum(found.values())
    return {step: own / sum(map(len, sentences)) for step, own in found.items()}


def kernels(work: Path) -> dict[str, float]:
    """Multiply-adds a second, zeros included, at the best of many tries."""
    found, chance = {}, np.random.default_rng(0)
    if "avx2" in native.available_engines():
        source = Path(__file__).with_name("speed_peak.c")
        subprocess.check_call(["cc", "-O2", "-mavx2", source, "-o", work / "peak"])
        peak = float(subprocess.check_output([work / "peak"]))
        found["avx2's peak: the dense kernel's arithmetic, on registers alone"] = peak
    weights, ones = chance.integers(-63, 64, (OUTPUTS, INPUTS), np.int8), np.ones(OUTPUTS, "f")
    for engine in native.available_engines()[:-1]:
        for name, share in (("dense", 1), ("two thirds zeros", 1 / 3)):
            layer = compiled.CompiledLayer(
                engine, weights, ones, ones, None, 1, rectified=share < 1
            )
            x = chance.random((ROWS, INPUTS), "f") * (chance.random((ROWS, INPUTS)) < share)
            ticks = [time.perf_counter() for _ in range(50) if layer(x).size]
            found[f"{engine}, a whole layer, {name}"] = ROWS * weights.size / np.diff(ticks).min()
    return found
