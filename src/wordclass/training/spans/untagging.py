"""The model under spans that were learnt from a corpus without tags."""

from dataclasses import asdict
from typing import Any

import numpy as np

from wordclass.core.columns import LABEL_COLUMNS
from wordclass.models import scheme
from wordclass.models.architecture import Architecture, Layout
from wordclass.models.file import FORMAT_VERSION, Arrays, Model, quantised
from wordclass.training.privacy import is_public
from wordclass.training.vectors import Vectors


def model_without_tags(vectors: Vectors | None, tokenizer: str, card: dict[str, Any]) -> Model:
    """It gives every word the same, empty label, and holds the `vectors`."""
    architecture = Architecture(sparse="word", window=1)
    layout = Layout(architecture, 1, vectors.values.shape[1] if vectors else 0)
    arrays: Arrays = {
        "edges": np.zeros((2, layout.row_size), np.float32),
        "bias": np.zeros(1, np.float32),
        "punctuation": np.zeros(1, np.uint8),
        "seen.keys": np.zeros(1, np.uint64),
        "seen.tags": np.zeros((1, len(LABEL_COLUMNS)), np.int16),
        "sparse.keys": np.zeros(1, np.uint64),
        "sparse.values": np.zeros((1, 1), np.int8),
        "sparse.scales": np.zeros(1, np.float32),
    }
    if vectors:
        words = "\n".join(word * is_public(word) for word in vectors.words)
        arrays["vectors.keys"] = vectors.keys
        arrays["vectors.values"], arrays["vectors.scales"] = quantised(vectors.values, 127)
        arrays["vectors.words"] = np.frombuffer(words.encode(errors="replace"), np.uint8)
    for name, (inputs, outputs) in layout.layers.items():
        arrays[f"{name}.weights"] = np.zeros((outputs, inputs), np.int8)
        arrays[f"{name}.scales"] = arrays[f"{name}.bias"] = np.zeros(outputs, np.float32)
    description = {
        "format": FORMAT_VERSION,
        "features": scheme.SCHEME,
        "architecture": asdict(architecture),
        "labels": [[None] * len(LABEL_COLUMNS)],
        "only_spans": True,
        "tokenizer": tokenizer,
        "steps": [1, 1],
        "sharpness": [1, 1],
        "card": card,
    }
    return Model(description, arrays)
