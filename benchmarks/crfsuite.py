"""The CRFsuite tagger that wordclass is measured against. Needs python-crfsuite.

It is a linear-chain CRF on a window of five words, affixes, case and word pairs.
"""

import tempfile
from collections.abc import Iterable, Sequence
from pathlib import Path

import pycrfsuite

LBFGS = ("lbfgs", {"c1": 0.1, "c2": 0.01, "max_iterations": 100})
# A pass costs the square of the number of labels, and this needs far fewer passes.
PASSIVE_AGGRESSIVE = ("pa", {"max_iterations": 15})
_MANY_LABELS = 200


def features(words: Sequence[str]) -> list[list[str]]:
    lower = ["<s>", "<s>", *(word.lower() for word in words), "</s>", "</s>"]
    found = []
    for index, word in enumerate(words):
        near = lower[index : index + 5]
        _, left, own, right, _ = near
        marks = {
            "title": word[:1].isupper(),
            "capitals": word.isupper(),
            "digit": any(map(str.isdigit, word)),
            "hyphen": "-" in word,
        }
        found.append(
            [
                "bias",
                *(f"word{place}={other}" for place, other in enumerate(near)),
                *(f"prefix{size}={own[:size]}" for size in (1, 2, 3)),
                *(f"suffix{size}={own[-size:]}" for size in (1, 2, 3, 4)),
                *(name for name, present in marks.items() if present),
                f"left-suffix={left[-3:]}",
                f"right-suffix={right[-3:]}",
                f"left-pair={left}|{own}",
                f"right-pair={own}|{right}",
            ]
        )
    return found


class Crf:
    def __init__(self, examples: Iterable[tuple[Sequence[str], Sequence[str]]]) -> None:
        """Trains on each sentence's words and labels."""
        trainer, distinct = pycrfsuite.Trainer(verbose=False), set()
        for words, labels in examples:
            trainer.append(features(words), labels)
            distinct.update(labels)
        algorithm, settings = PASSIVE_AGGRESSIVE if len(distinct) > _MANY_LABELS else LBFGS
        trainer.select(algorithm)
        trainer.set_params(settings)
        with tempfile.TemporaryDirectory() as folder:
            path = Path(folder, "model")
            trainer.train(str(path))
            self.model = path.read_bytes()  # the tagger reads these bytes in place
        self._tagger = pycrfsuite.Tagger()
        self._tagger.open_inmemory(self.model)

    def tag(self, words: Sequence[str]) -> list[str]:
        return self._tagger.tag(features(words))
