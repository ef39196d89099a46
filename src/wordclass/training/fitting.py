"""One training run, from sentences to a Tagger. `train` and `distill` both end here."""

from __future__ import annotations

import hashlib
import warnings
from collections.abc import Iterable, Sequence
from contextlib import AbstractContextManager
from dataclasses import asdict, dataclass, field, replace
from itertools import chain
from pathlib import Path
from statistics import fmean
from typing import Any

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor

from wordclass.core.columns import LABEL_COLUMNS
from wordclass.core.views import Sentence
from wordclass.models import scheme
from wordclass.models.architecture import Layout
from wordclass.models.dictionary import DICTIONARY_PART, Dictionary
from wordclass.models.file import FORMAT_VERSION, Model
from wordclass.models.parts import Part
from wordclass.pipeline.corrections import CORRECTIONS_PART, LABEL
from wordclass.tagger import Tagger
from wordclass.tagging.sure import SURE_PART
from wordclass.training import adapting, checkpoints, correcting, export, overlap
from wordclass.training.examples import Examples, Gold, Sampler, Soft, Taught, bounds_of
from wordclass.training.hardware import isolated
from wordclass.training.labels import LabelSet, agrees, tags_of
from wordclass.training.loop import Loop
from wordclass.training.losses import loss_of
from wordclass.training.network import WindowNetwork
from wordclass.training.optimizers import DivergenceError, optimizers_for
from wordclass.training.progress import described, say
from wordclass.training.settings import Settings
from wordclass.training.sure_words import with_sure_words
from wordclass.training.validation import Dev
from wordclass.training.vectors import Vectors
from wordclass.training.word_types import Forms, WordTypes

_LEARNING_RATES = {"adamw": 0.004, "muon": 0.008, "sgd": 0.5}
_VERB_DOUBT = 0.1  # half of it gains 0.1 points on nouns and verbs, and costs 4% of the speed
_ADAPTING_RATE = 0.25  # of the usual one
_WORDS_A_THREAD = 2500  # of a minibatch; on fewer, threads only wait for each other
_SPARSE_PACE = 0.4  # else it learns the corpus by heart before the hidden layers have started

_Step = tuple[Examples, NDArray[np.int64]]  # a corpus, and some of its sentences


def suited(settings: Settings, words: int, adapts: bool, taught: bool) -> Settings:
    """Fills in the settings that were left to suit the corpus."""
    rate = _LEARNING_RATES[settings.optimizer] * (_ADAPTING_RATE if adapts else 1)
    usual = 25 if taught else 18  # on 30,000 words; a teacher's soft labels overfit later
    epochs = 10 if adapts else np.clip(round(usual * (30_000 / words) ** 0.4), 6, 30)
    return replace(
        settings,
        learning_rate=settings.learning_rate or rate,
        epochs=settings.epochs or int(epochs),
        batch_size=settings.batch_size or int(np.clip(2 * words**0.5, 1, 4000)),
    )


def _network_checksum(model: Model) -> str:
    """With the format's number that checkpoints have always hashed, so that they resume."""
    bare = model.with_parts({})
    return Model(bare.description | {"format": 2 if bare.narrow else 1}, bare.arrays).checksum


@dataclass
class TrainingRun:
    settings: Settings
    labels: LabelSet
    gold: Sequence[Sentence]
    dev: Sequence[Sentence]
    tokenizer: str
    seed: int
    device: torch.device
    progress: bool
    card: dict[str, Any] = field(default_factory=dict)
    vectors: Vectors | None = None
    init: Model | None = None
    taught: Sequence[Taught] = ()  # model-labelled sentences, mixed into every epoch
    finish_on: Sequence[Sentence] = ()  # the gold sentences of the last epochs, if not all
    checkpoint: Path | None = None
    splitter: Part | None = None  # what `tokenizer` has learnt
    dictionary: Part | None = None
    finds_sure_words: bool = True  # a preset that is there to be compared stays pure
    untagged: Iterable[list[str]] = ()  # shows which words are sure, as `taught` does
    corrects: bool = False  # whether `gold` is a handful of corrections to `init`
    dev_is_given: bool = False  # by the user, who should hear what it shares with `gold`
    gain: float = 0  # of adapting, once fitted: dev words put right, in units of what luck would do

    def _keep_dev_apart(self) -> bool:
        """Whether it was done."""
        if checkpoints.is_from_an_earlier_release(self.checkpoint):
            return False
        if not (self.corrects and self.dev is self.gold):
            parts = overlap.apart(self.gold, self.dev)
            self.gold, self.dev = parts.training, parts.scored
            if parts.note and self.dev_is_given and not parts.shared_little:
                warnings.warn(f"dev: {parts.note}", stacklevel=2)
            elif parts.note:
                say(self.progress, f"Dev: {parts.note}.")
        return True

    def prepare(self) -> Loop[_Step]:
        apart = self._keep_dev_apart()
        forms = Forms()
        if self.init and "vectors" in self.init.layout.tables:
            self.vectors = Vectors.within(self.init, "vectors")
        self.examples = self._examples(self.gold, forms)
        closing = self._examples(self.finish_on, forms) if self.finish_on else self.examples
        taught = [self._taught(forms)] if self.taught else []
        words = np.concatenate([own.words for own in (self.examples, *taught)])
        self.settings = settings = suited(self.settings, len(words), bool(self.init), bool(taught))
        self.validation = Dev(self.dev, self.labels, forms)
        recased = forms.recased() if settings.case_noise else None
        size = self.vectors.values.shape[1] if self.vectors else 0
        layout = Layout(settings, len(self.labels.labels), size)
        inherited = {"vectors": self.vectors.keys} if self.vectors else {}
        if self.init:
            inherited |= {name: self.init.arrays[f"{name}.keys"] for name in layout.tables}
        spellings = forms.words()
        counts = np.bincount(words, minlength=len(spellings))
        dictionary = Dictionary(self.dictionary) if self.dictionary else None
        self._vocabulary = vocabulary = WordTypes(
            spellings, counts, layout, settings.min_count, inherited, dictionary
        )
        with self._isolated():
            network = WindowNetwork(
                layout, settings, {n: len(t.keys) for n, t in vocabulary.tables.items()}
            )
        if self.vectors:
            network.tables["vectors"].data = torch.from_numpy(self.vectors.values)
        if self.init:
            adapting.start_from(self.init, network, vocabulary, self.labels.labels)
        self.network = network.to(self.device)
        self.sampler = Sampler(vocabulary, recased, settings, self.device)
        last = -(-settings.epochs // 4)
        self._mixes = [[self.examples, *taught]] * (settings.epochs - last)
        self._mixes += [[closing, *taught]] * last
        paces: dict[Tensor, float] = {
            table: _SPARSE_PACE if name == "sparse" and settings.hidden else 1
            for name, table in network.tables.items()
            if table.requires_grad
        }
        fingerprint = self._fingerprint([self.examples, closing, self.validation.examples, *taught])
        return Loop(
            name="training",
            network=network,
            optimizers=optimizers_for(settings.optimizer, network, paces),
            rate=settings.learning_rate,
            epochs=settings.epochs,
            plan=self._plan,
            loss=self._loss,
            seed=self.seed,
            progress=self.progress,
            score=self._score,
            checkpoint=self.checkpoint,
            notes={"fingerprint": fingerprint, "columns": self.labels.columns, "dev_apart": apart},
        )

    def _plan(self, epoch: int) -> list[_Step]:
        chance, size = np.random.default_rng([self.seed, 0, epoch]), self.settings.batch_size
        plan = [(own, some) for own in self._mixes[epoch] for some in own.minibatches(size, chance)]
        return [plan[number] for number in chance.permutation(len(plan))]

    def _loss(self, step: _Step, chance: np.random.Generator) -> Tensor:
        return loss_of(self.network, self.sampler.draw(*step, chance), self.settings)

    def _score(self, sharpness: float = 1) -> dict[str, float]:
        return self.validation.score(self.network, self.sampler, sharpness)

    def _errors(self) -> float:
        return (1 - fmean(self._score().values()) / 100) * len(self.validation.examples.words)

    def fit(self) -> Tagger:
        loop = self.prepare()
        with self._isolated():
            try:
                if self.init and self.corrects:
                    everything = np.arange(len(self.examples.bounds) - 1)
                    batch = self.sampler.draw(self.examples, everything, None)
                    words = [word for sentence in self.gold for word in sentence.words]
                    correcting.correct(self.network, batch, words, self.init)
                elif self.init and self.taught:
                    self._meet_halfway(loop)
                elif self.init:
                    before = self._errors()
                    loop.run()
                    self.gain = (before - self._errors()) / max(before, 1) ** 0.5
                else:
                    loop.run()
                return self.export(loop.history)
            except DivergenceError:
                if self.checkpoint:  # it would only stand in the way of a run with a lower rate
                    self.checkpoint.unlink(missing_ok=True)
                raise

    def _meet_halfway(self, loop: Loop[_Step]) -> None:
        """Two students' errors partly cancel out, so their mean is kept if dev likes it."""
        start = {own: own.detach().clone() for own in self.network.parameters()}
        loop.run()
        errors = self._errors()
        for parameter, earlier in start.items():
            parameter.data.lerp_(earlier, 0.5)
        if self._errors() > errors:
            loop.restore_best()

    def _isolated(self) -> AbstractContextManager[None]:
        threads = max(1, self.settings.batch_size // _WORDS_A_THREAD)
        return isolated(self.seed, self.device, threads)

    def _examples(self, sentences: Sequence[Sentence], forms: Forms) -> Examples:
        words = forms.number(sentence.words for sentence in sentences)
        return Examples(
            words, bounds_of(map(len, sentences)), Gold(*self.labels.targets(sentences))
        )

    def _taught(self, forms: Forms) -> Examples:
        sentences = [words for shard in self.taught for words in shard.sentences]
        soft = Soft(
            np.concatenate([shard.labels for shard in self.taught]),
            np.concatenate([shard.probabilities for shard in self.taught]),
        )
        return Examples(forms.number(sentences), bounds_of(map(len, sentences)), soft)

    def _fingerprint(self, parts: Sequence[Examples]) -> str:
        told = (
            asdict(self.settings),
            self.seed,
            self.labels.labels,
            self.init and _network_checksum(self.init),
        )
        digest = hashlib.sha256(ascii(told).encode())
        arrays: list[Any] = [
            array for own in parts for array in (own.words, own.bounds, *own.targets)
        ]
        arrays += [self._vocabulary.features.keys, *([self.vectors.values] if self.vectors else [])]
        for array in arrays:
            digest.update(array.tobytes())
        return digest.hexdigest()

    def export(self, history: list[dict[str, Any]]) -> Tagger:
        network, vocabulary, labels = self.network, self._vocabulary, self.labels.labels
        dev = self.validation
        # A student's vectors come from its own text, where each word's uses decide.
        vectors = None if self.taught and not self.init else self.vectors
        inherited = {"vectors": dict(enumerate(vectors.words))} if vectors else {}
        if self.init and self.settings.word_size:
            rows = vocabulary.tables["word"].keys.searchsorted(self.init.arrays["word.keys"])
            inherited["word"] = dict(zip(rows.tolist(), self.init.words("word"), strict=True))
        spellings: dict[str, list[str]] = {
            name: vocabulary.spellings(name, inherited.get(name, {}), bool(self.init))
            for name in ("word", "vectors")
            if name in vocabulary.tables
        }
        arrays = export.weights_of(network, vocabulary, spellings)
        arrays["punctuation"] = export.punctuation_of(labels, vocabulary, self.examples)
        arrays |= export.seen_words(self.gold, labels, self.init)
        corrected = self.init if self.corrects else None  # a handful cannot calibrate it anew
        sharpness = corrected.sharpness if corrected else dev.sharpness(network, self.sampler)
        narrow = bool(network.layout.second and not network.layout.direct_window)
        narrow = corrected.narrow if corrected else narrow
        steps = export.steps_of(network, vocabulary, self.sampler, narrow)
        description = {
            "format": FORMAT_VERSION,
            "features": scheme.SCHEME,
            "architecture": self.settings.architecture(),
            "labels": labels,
            "tokenizer": self.tokenizer,
            "steps": corrected.steps if corrected else steps,
            "sharpness": sharpness,
            "card": {},
        }
        if (
            doubt := corrected.verb_doubt
            if corrected
            else _VERB_DOUBT * bool(network.layout.second)
        ):
            description["verb_doubt"] = doubt
        if narrow:
            description["row_bits"] = 8
        model = Model(description, arrays).with_part(DICTIONARY_PART, self.dictionary)
        if corrected:
            own = {name: corrected.part(name) for name in (SURE_PART, CORRECTIONS_PART)}
            own[DICTIONARY_PART] = self.dictionary
            model = correcting.remembering(model.with_parts(own), self.gold, LABEL)
        elif self.finds_sure_words:
            untagged = chain(self.untagged, *(shard.sentences for shard in self.taught))
            model = with_sure_words(model, self.gold, self.dev, dev.columns, untagged)
        tagged = Tagger(model).tag_sentences(s.words for s in self.dev)
        numbers = {label: number for number, label in enumerate(labels)}
        given = [
            numbers[label] for sentence in tagged for label in tags_of(sentence, LABEL_COLUMNS)
        ]
        scores = dev.accuracy(np.array(given))
        unrounded = self._score(sharpness[0])
        settings = {
            k: v for k, v in asdict(self.settings).items() if k not in self.settings.architecture()
        }
        card = self.card | {
            "words": len(self.examples.words),
            "settings": settings | {"seed": self.seed},
            "history": history,
            "dev": scores,
            "dev_before_quantising": unrounded,
        }
        told = f"The {'corrected model' if corrected else 'quantised model of the best epoch'}: dev"
        learnt = overlap.Seen.of(self.gold)
        if not learnt.others(self.dev):
            del card["dev"], card["dev_before_quantising"]
            told = f"On the {'corrected' if corrected else 'training'} sentences:"
        say(self.progress, f"{told} {described(scores)}")
        model = Model(model.description | {"card": card}, model.arrays)
        parts = {name: self.init.part(name) for name in self.init.parts} if self.init else {}
        parts |= {SURE_PART: None, "splitter": self.splitter}
        if self.init and not all(map(agrees, self.init.labels, labels)):
            parts[CORRECTIONS_PART] = None  # they know labels by number
        parts |= {name: model.part(name) for name in model.parts}
        return Tagger(learnt.recorded_in(model.with_parts(parts), self.init))
