"""The model loader, and tagging with whatever it accepts.

The input chooses an architecture, fills it with random weights, and damages it; or it damages
a small model that has every part. The checksum is made right afterwards, or else nothing damaged
would reach the C code.
"""

import json
import os
from contextlib import suppress
from dataclasses import asdict
from pathlib import Path
from random import Random
from typing import Any
from unittest.mock import patch

import numpy as np
from atheris import FuzzedDataProvider
from safetensors.numpy import save

import wordclass
from wordclass import native
from wordclass.models import file, scheme
from wordclass.models.architecture import ACTIVATIONS, Architecture, Layout

TOKENS = ["null", "[]", "1e999", "-1", '"F32"', '"I8"', '"BF16"', '"U64"']
TEXT = "The dog can't bark, Dr. Lee said. Why?\n\nA\n\n" + "é😀 1,5 on and " * 9 + "w" * 40
TEXT += "\n\nObkoden's du buntálo 50 000. 学校が山を見ました。وكتسل"
RELEASED = Path(__file__).parents[1] / "tests/released/random"

_SETTINGS = {
    "sparse": ["properties", "word", "none"],
    "sparse_window": [1, 3, 31],
    "word_size": [3, 0, 16],
    "case_size": [0, 2],
    "suffix_size": [0, 1],
    "property_size": [0, 5, 33],
    "character_size": [0, 0, 2],
    "character_widths": [(1,), (2, 9)],
    "character_filters": [1, 5],
    "highway": [0, 0, 2],
    "encoder": [(), (1,), (17, 4)],
    "window": [3, 1, 5, 31],
    "hidden": [(4,), (), (1,), (16,), (33, 7), (70,)],
    "activation": ACTIVATIONS,
    "second_stage": [(), (), (1,), (20, 3)],
    "second_window": [1, 3, 31],
    "second_stride": [1, 2, 8],
    "threshold": [0.9, 0, 1],
}
_NUMBERS = [0, 1, -1, 2, 63, -64, 127, -128, 1e-38, 9e5, -9e5, 2**31, 2**63, np.inf, np.nan]
_VALUES = [*_NUMBERS, 1e-29, 1e29, None, True, "", "a\tb", "\ud800", [], {}, [[]], [1e29] * 2]
_TYPES = [np.int8, np.uint8, np.int16, np.uint64, np.float16, np.float32, np.float64, np.bool_]


def seeds() -> list[bytes]:
    return [Random(seed).randbytes(60) for seed in range(30)]


def sound_model(choices: FuzzedDataProvider) -> tuple[dict[str, Any], dict[str, Any]]:
    pick = choices.PickValueInList
    architecture = Architecture(**{name: pick(list(own)) for name, own in _SETTINGS.items()})
    labels, vector_size = pick([3, 1, 16, 17, 70]), pick([0, 6])
    layout = Layout(architecture, labels, vector_size)
    random, size = np.random.default_rng(choices.ConsumeUInt(1)), pick([0.1, 0, 1e-20, 30, 9e5])
    keys = np.union1d(np.zeros(1, np.uint64), scheme.extract(TEXT.split()[:6]).keys)

    def floats(*shape: int) -> Any:
        return random.uniform(-size, size, shape).astype(np.float32)

    arrays = {
        "edges": floats(2, layout.row_size),
        "bias": floats(layout.hidden or labels),
        "punctuation": random.integers(2, size=labels, dtype=np.uint8),
        "seen.keys": keys,
        "seen.tags": random.integers(-2, labels, (len(keys), 3), np.int16),
    }
    if choices.ConsumeBool() and not layout.second:
        arrays["transitions"] = floats(labels + 2, labels)
    for name, width in layout.tables.items():
        arrays[f"{name}.keys"], arrays[f"{name}.scales"] = keys, floats(len(keys))
        arrays[f"{name}.values"] = random.integers(-128, 128, (len(keys), width), np.int8)
        if name in ("word", "vectors"):
            arrays[f"{name}.words"] = np.frombuffer(b"\na" * (len(keys) - 1), np.uint8)
    for name, (inputs, outputs) in layout.layers.items():
        arrays[f"{name}.weights"] = random.integers(-63, 64, (outputs, inputs), np.int8)
        arrays[f"{name}.scales"], arrays[f"{name}.bias"] = floats(outputs), floats(outputs)
    description = {
        "format": file.FORMAT_VERSION,
        "features": scheme.SCHEME,
        "architecture": asdict(architecture),
        "labels": [["NOUN", f"N{number}", None] for number in range(labels)],
        "tokenizer": "english",
        "steps": [pick([0.01, 1e-29, 1e29]) for _ in range(2)],
        "sharpness": [pick([1, 1e-29, 1e29]) for _ in range(2)],
        "card": {},
    }
    return description | pick([{}, {"row_bits": 8}]), arrays


def model_with_parts(format: int) -> tuple[dict[str, Any], dict[str, Any]]:
    whole = file.read_model(RELEASED / f"format-{format}.safetensors")
    return whole.description, dict(whole.arrays)


def _damage_description(part: Any, choices: FuzzedDataProvider) -> None:
    place = choices.PickValueInList(list(part if isinstance(part, dict) else range(len(part))))
    if part[place] and isinstance(part[place], dict | list) and choices.ConsumeBool():
        _damage_description(part[place], choices)
    elif choices.ConsumeIntInRange(0, 3):
        part[place] = json.loads(json.dumps(choices.PickValueInList(_VALUES)))
    else:
        del part[place]


def _damage_arrays(arrays: dict[str, Any], choices: FuzzedDataProvider) -> None:
    pick = choices.PickValueInList
    name = pick(sorted(arrays))
    array = arrays[name].copy()
    match choices.ConsumeIntInRange(0, 5):
        case 0:
            del arrays[name]
            name = pick(["transitions", "vectors.values", "other"])
        case 1:
            array = array.astype(pick(_TYPES))
        case 2:
            flat = array.reshape(-1)
            array = pick([flat, flat[:0], flat[:1], array[1:], array.T, array[None]])
        case _:
            place = slice(choices.ConsumeUInt(1), None, pick([1, 7, 10**6]))
            array.reshape(-1)[place] = np.array(pick(_NUMBERS), float).astype(array.dtype)
    arrays[name] = np.ascontiguousarray(array)


def saved(description: dict[str, Any], arrays: dict[str, Any]) -> bytes:
    checksum = {"checksum": file._checksum(description, arrays)}
    return save(arrays, {"wordclass": json.dumps(description | checksum)})


def check(data: bytes, folder: Path) -> None:
    choices = FuzzedDataProvider(data)
    format = choices.PickValueInList([0, 0, 2, 3])
    description, arrays = model_with_parts(format) if format else sound_model(choices)
    engine = choices.PickValueInList(native.available_engines()[:-1])
    for _ in range(choices.PickValueInList([0, 1, 1, 3])):
        if choices.ConsumeBool():
            _damage_arrays(arrays, choices)
        else:
            part = description.get("parts") if choices.ConsumeBool() else None
            _damage_description(part if part and isinstance(part, dict) else description, choices)
    content = bytearray(saved(description, arrays))
    if choices.ConsumeIntInRange(0, 7) == 7:
        start = choices.ConsumeIntInRange(0, len(content))
        content[start : start + choices.ConsumeUInt(1) % 9] = choices.ConsumeBytes(8)
    (folder / "model").write_bytes(content)

    with patch.dict(os.environ, {native.ENGINE_VARIABLE: engine}):
        tagger = wordclass.load(folder / "model")
    document = tagger.tag(TEXT)
    first = document.sentences[0]
    # Weights this wild overflow, so a confidence may be no number. A label must still be real.
    assert all(getattr(sentence, tagger.columns[0]) for sentence in document.sentences)
    assert all(all(s.lemmas or ()) and all(s.feats or ()) for s in document.sentences)
    assert [len(sentence) for sentence in tagger.tag_sentences([[], [""], ["a"] * 3])] == [0, 1, 3]
    with suppress(wordclass.Error):
        wordclass.write(document, folder / "out", "conllu")
    if choices.ConsumeIntInRange(0, 7) == 7:
        first[0].alternatives()
        str(tagger.explain(first.words, 1))
        str(wordclass.evaluate(tagger, [first]))
