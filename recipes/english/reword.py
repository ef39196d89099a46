"""Teaches a student its teacher's sentences again, beside reworded copies of them.

python recipes/english/reword.py STUDENT WORK TREEBANKS WORDNET OUTPUT
WORK is the folder of the `distill` run that made STUDENT.
"""

import sys
from collections.abc import Iterator, Sequence
from itertools import cycle, islice
from pathlib import Path

import numpy as np
import torch
from rewording import Rewriter, Word, Words
from safetensors.numpy import load_file
from swapping import KINDS, Lexicon
from wordnet import base_words

from wordclass import Tagger, read
from wordclass.models.file import Model
from wordclass.models.parts import Part
from wordclass.tagger import model_of
from wordclass.tagging.sure import SURE_PART
from wordclass.training.card import descended_from
from wordclass.training.distillation import sampling
from wordclass.training.examples import Taught
from wordclass.training.fitting import TrainingRun
from wordclass.training.labels import LabelSet
from wordclass.training.settings import STUDENT, for_adapting

LONGEST = 30  # words of a sentence that is reworded
SURE = 0.7  # the least probability of each of its labels
COPIES, CLOSING_COPIES = 2, 0.35
# More epochs, or more dropout, do worse.
FIRST = {"epochs": 1, "learning_rate": 0.001, "dropout": 0.02, "feature_dropout": 0.01}
CLOSING = {"epochs": 2, "learning_rate": 0.0007, "dropout": 0.1, "batch_size": 2000}
CARD = {
    "command": "recipes/english/build",
    "about": Path(__file__).with_name("sources.md").read_text("utf-8"),
}
SETTINGS = {"min_count": 50}  # new rows in the tables would outgrow the wheel


def labelled(work: Path) -> Taught:
    """The hard sentences, as far as the teacher has got."""
    shards = [load_file(path) for path in sorted(work.glob("hard/*.safetensors"))]
    arrays = {name: np.concatenate([own[name] for own in shards]) for name in shards[0]}
    sentences = sampling.restore(work / "hard.jsonl")
    count = np.cumsum([*map(len, sentences)]).searchsorted(len(arrays["labels"]), "right")
    return Taught(sentences[:count], arrays.pop("labels"), arrays.pop("probabilities"), arrays)


def plain_sentences(taught: Taught, model: Model) -> Iterator[Words]:
    """Those that the teacher is sure of, with its labels, and the model's lemmas and features."""
    labels, is_sure = taught.labels[:, 0].tolist(), (taught.probabilities[:, 0] > SURE).tolist()
    end = 0
    for own in Tagger(model).tag_sentences(taught.sentences):
        start, end = end, end + len(own)
        if len(own) <= LONGEST and all(is_sure[start:end]):
            rows = enumerate(zip(own.words, own.lemmas, own.feats, strict=True), start)
            yield [
                Word(word, *model.labels[labels[at]][:2], at, *rest) for at, (word, *rest) in rows
            ]


def reworded(taught: Taught, model: Model, lexicon: Lexicon, copies: float) -> Taught:
    sentences = list(plain_sentences(taught, model))
    subjects = [
        name
        for own in sentences
        for before, name, verb in zip(own, own[1:], own[2:], strict=False)
        if name.xpos == "NNP" and name.text.istitle() and verb.xpos in ("VBD", "VBZ")
        if before.xpos not in ("NNP", "DT")
    ]
    rewriter = Rewriter(lexicon, subjects)
    made = [
        rewriter.swapped(new, swaps)
        for kind, share, swaps in rewriter.kinds()
        for own in islice(cycle(sentences), round(copies * len(sentences)))
        if rewriter.chance.random() < share and (new := kind(own))
    ]
    numbers = {label[:2]: at for at, label in enumerate(model.labels)}
    sources = np.array([word.source for own in made for word in own])
    wanted = np.array([numbers[word.upos, word.xpos] for own in made for word in own])
    labels, probabilities = taught.labels[sources], taught.probabilities[sources]
    probabilities[sources < 0] = [1, 0, 0, 0]
    labels = np.where(labels == wanted[:, None], labels[:, :1], labels)  # a new tag changes places
    labels[:, 0] = wanted
    return Taught([[word.text for word in own] for own in made], labels, probabilities, {})


def run(model: Model, treebanks: Path, taught: Sequence[Taught], **settings: float) -> TrainingRun:
    ewt, gum, dev, gum_dev = (
        list(read(treebanks / name / f"{part}.conllu"))
        for part in ("train", "dev")
        for name in ("en_ewt", "en_gum_open")
    )
    return TrainingRun(
        for_adapting(model, STUDENT, SETTINGS | settings),
        LabelSet(model.label_columns, model.labels),
        [*ewt, *gum, *ewt],
        [*dev, *gum_dev],
        model.tokenizer,
        seed=1,
        device=torch.device("cpu"),
        progress=True,
        card=CARD | descended_from(model),
        init=model,
        taught=taught,
        splitter=model.part("splitter"),
    )


def without_nouns_and_verbs(model: Model, wordnet: Path) -> Model:
    """No text shows every reading, so what WordNet has as both is not a sure word either."""
    both = set(base_words(wordnet, "noun")) & set(base_words(wordnet, "verb"))
    part = model.part(SURE_PART)
    words, labels = bytes(part.arrays["words"]).decode().split("\n"), part.arrays["labels"]
    kept = [
        at
        for at, word in enumerate(map(str.lower, words))
        if model.labels[labels[at]][1] not in KINDS
        or model.labels[labels[at]][0] == "AUX"
        or both.isdisjoint([word, word.removesuffix("s"), word.removesuffix("es")])
    ]
    arrays = {name: part.arrays[name][kept] for name in ("labels", "doubts")}
    arrays["words"] = np.frombuffer("\n".join(words[at] for at in kept).encode(), np.uint8)
    return model.with_part(SURE_PART, Part(part.description, arrays))


def main(student: str, work: str, treebanks: str, wordnet: str, output: str) -> None:
    model, taught = model_of(student), labelled(Path(work))
    lexicon = Lexicon(Path(wordnet), model, Tagger(model).tag_sentences(taught.sentences))
    lessons = [taught, reworded(taught, model, lexicon, COPIES)]
    model = model_of(run(model, Path(treebanks), lessons, **FIRST).fit())
    lessons = [reworded(taught, model, lexicon, CLOSING_COPIES)]
    closing = run(model, Path(treebanks), lessons, **CLOSING)
    closing.untagged = taught.sentences
    Tagger(without_nouns_and_verbs(model_of(closing.fit()), Path(wordnet))).save(output)


if __name__ == "__main__":
    main(*sys.argv[1:])
