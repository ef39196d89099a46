"""Builds one language's model. Other flags go to `distill`.

Each step leaves its result in the work folder, and is skipped if that is there.
"""

import argparse
import gzip
import pickle
import subprocess
import sys
from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass
from functools import cache, partial
from pathlib import Path

from dialogue import labelled
from names import write_taught
from splitter import splitter_for

import wordclass
from wordclass.annotating.readings import tags_for
from wordclass.core.spans import LEARNT
from wordclass.models.dictionary import Dictionary, mapped, without_yo
from wordclass.models.file import Model
from wordclass.models.parts import Part
from wordclass.pipeline.stages import Pipeline
from wordclass.splitting import Tokenizer
from wordclass.tagger import model_of

LARGE_CORPUS = 100_000  # words, from which two epochs are enough for the teacher
# A file's share of the labelled text grows as the root of its size, so more files get more.
FILES = {"modern": 9, "dialogue": 6, "rest": 1}
MOST_SLIPS = 3  # alike, for a verb: there a treebank has no conventions of its own
LONGEST_DIALOGUE = 25  # words
TEACHING = "--teacher-layers 8 --words 300000 --hard-words 300000 --vector-words 25000"
STUDENT = "--word-size 32 --property-size 48 --min-count 6 --dropout 0.15"
CLOSING = "--epochs 3 --learning-rate 0.001 --case-noise 0.15 --dropout 0.1 --min-count 3"


@dataclass(frozen=True)
class Treebank:
    train: list[Path]
    more: list[Path]  # more gold data, with the same tags. Its features and lemmas lose
    extra: list[Path]  # more gold data, all of whose conventions lose
    dev: list[Path]
    test: list[Path]

    @classmethod
    def within(cls, folder: Path) -> "Treebank":
        """Files are named as in UD (xx_name-ud-train-a.conllu), or only by their part."""
        files = {path: path.stem.rpartition("-ud-")[2] for path in sorted(folder.glob("*.conllu"))}
        more, extra = ([p for p in files if files[p] == f"train-{n}"] for n in ("more", "extra"))
        train, dev, test = (
            [
                path
                for path, part in files.items()
                if part.startswith(name) and path not in more + extra
            ]
            for name in ("train", "dev", "test")
        )
        if not (train and dev):
            sys.exit(f"{folder} needs a train and a dev part, as .conllu files")
        return cls(train, more, extra, dev, test)

    @property
    def gold(self) -> list[Path]:
        return [*self.extra, *self.more, *self.train]


def repeated(flag: str, paths: list[Path]) -> list[object]:
    return [part for path in paths for part in (flag, path)]


def run(*arguments: object) -> None:
    if status := subprocess.call([sys.executable, "-m", "wordclass", *map(str, arguments)]):
        sys.exit(status)


def deal(
    lines: list[str], modern: int, tokenizer: Tokenizer, known: Dictionary | None, folder: Path
) -> None:
    """Splits the text into files of words, so that modern writing and dialogue get more."""

    @cache
    def speaks(word: str) -> bool:
        """Whether it can only be a verb of the first or second person."""
        readings = known.forms.readings_of(known.entries([word])[0]) if known else []
        sets = [feats for own in readings if known for feats in known.feats_of(own.sense) or [""]]
        return word == "?" or (bool(sets) and all("Person=1" in s or "Person=2" in s for s in sets))

    kinds: dict[str, list[str]] = {kind: [] for kind in FILES}
    for kind, some in (("modern", lines[:modern]), ("rest", lines[modern:])):
        for sentence in Pipeline(lambda: tokenizer).stream(some, "paragraphs"):
            words = sentence.words
            is_dialogue = (
                kind == "rest" and len(words) <= LONGEST_DIALOGUE and any(map(speaks, words))
            )
            kinds["dialogue" if is_dialogue else kind].append(" ".join(words) + "\n")
    (draft := folder.with_suffix(".draft")).mkdir(exist_ok=True)
    for kind, count in FILES.items():
        for number in range(min(count, len(kinds[kind]))):
            (draft / f"{kind}-{number}.txt").write_text(
                "".join(kinds[kind][number::count]), "utf-8"
            )
    draft.rename(folder)


def without_slips(paths: list[Path], known: Dictionary | None, folder: Path) -> list[Path]:
    """Copies without the lemmas that are rare for their word, and that the dictionary rules out."""
    if not known:
        return paths
    corpora = [list(wordclass.read(path)) for path in paths]
    sentences = [own for corpus in corpora for own in corpus if own.lemmas]
    uses = Counter((own.text.lower(), own.upos, own.lemma) for s in sentences for own in s)

    @cache
    def is_slip(word: str, upos: str, lemma: str) -> bool:
        readings, tags = known.forms.readings_of(known.entries([word])[0]), tags_for((upos, None))
        own = (one for one in readings if known.tag_of(one.sense) in tags)
        listed = {known.forms.lemma(without_yo(word), one) for one in own}
        is_rare = uses[word, upos, lemma] <= (MOST_SLIPS if upos == "VERB" else 1)
        return is_rare and bool(listed) and lemma not in listed

    for sentence in sentences:
        slips = [is_slip(own.text.lower(), own.upos, own.lemma) for own in sentence]
        sentence.lemmas[:] = [
            None if s else own for s, own in zip(slips, sentence.lemmas, strict=True)
        ]
    folder.mkdir(exist_ok=True)
    for path, corpus in zip(paths, corpora, strict=True):
        wordclass.write(corpus, folder / path.name)
    return [folder / path.name for path in paths]


def with_splitter(model: Path, splitter: Part, output: Path) -> None:
    own = model_of(model).with_part("splitter", splitter)
    wordclass.Tagger(Model(own.description | {"tokenizer": LEARNT}, own.arrays)).save(output)


def parsed_arguments() -> tuple[argparse.Namespace, list[str]]:
    parser = argparse.ArgumentParser(description=__doc__, allow_abbrev=False)
    parser.add_argument("treebank", type=Path, help="a folder, such as a cloned UD treebank")
    parser.add_argument("text", type=Path, help="untagged text: a sentence or paragraph a line")
    parser.add_argument(
        "output", type=Path, help="the model to write, named by its language's code"
    )
    parser.add_argument("--dictionary", type=Path, help="from `wordclass dictionary`")
    parser.add_argument("--entities", type=Path, help="a corpus of names")
    parser.add_argument("--tags-of", help="a model whose tags stay, in place of a new student")
    parser.add_argument(
        "--modern-lines", type=int, default=0, help="how many first lines to favour"
    )
    parser.add_argument("--about", type=Path, help="the credits and licence, for the model")
    arguments, more = parser.parse_known_args()
    if not arguments.text.is_file():
        parser.error(f"{arguments.text} is not a file")
    return arguments, more


def main() -> None:
    arguments, more = parsed_arguments()
    treebank, work = Treebank.within(arguments.treebank), arguments.output.with_suffix(".work")
    work.mkdir(parents=True, exist_ok=True)
    known = Dictionary(mapped(arguments.dictionary)) if arguments.dictionary else None
    with (gzip.open if arguments.text.suffix == ".gz" else open)(arguments.text, "rb") as file:
        lines = [line.decode() for line in file]
    sentences = list(wordclass.read(treebank.train))
    common = repeated("--dev", treebank.dev) + ["--about", arguments.about] * bool(arguments.about)

    def step(name: str, make: Callable[[Path], object]) -> Path:
        if not (path := work / name).exists():
            make(path)
        return path

    def trained(name: str, model: Path, *flags: object) -> Path:
        return step(
            f"{name}.safetensors",
            lambda path: run("train", *flags, *common, "--init", model, "-o", path),
        )

    def learn_to_split(path: Path) -> None:
        spaced = [
            own for own in wordclass.read(treebank.more) if any("text =" in c for c in own.comments)
        ]
        path.write_bytes(
            pickle.dumps(splitter_for(arguments.output.stem, spaced + sentences, lines, known))
        )

    splitter = pickle.loads(step("splitter.pickle", learn_to_split).read_bytes())
    tags = [
        "--columns",
        ",".join(n for n in ("upos", "xpos") if any(getattr(s, n) for s in sentences)),
    ]

    def distill(path: Path) -> None:
        tokenizer = Tokenizer(LEARNT, part=splitter, dictionary=known)
        text = step("text", lambda own: deal(lines, arguments.modern_lines, tokenizer, known, own))
        epochs = 2 if sum(map(len, wordclass.read(treebank.gold))) > LARGE_CORPUS else 3
        defaults = f"{TEACHING} {STUDENT} --teacher-epochs {epochs}".split()
        given = {own.partition("=")[0] for own in more}
        pairs = zip(defaults[::2], defaults[1::2], strict=True)
        flags: list[object] = [part for pair in pairs if pair[0] not in given for part in pair]
        flags += [*more, "--text", text, "--text-format", "words", "--tokenizer", "generic"]
        flags += repeated(
            "--exclude", [*treebank.test, *arguments.treebank.glob("everyday.conllu")]
        )
        flags += repeated("--finish-on", treebank.more + treebank.train if treebank.extra else [])
        flags += ["--dictionary", arguments.dictionary] * bool(known)
        run(
            "distill",
            *treebank.gold,
            *common,
            *tags,
            *flags,
            "--work",
            work / "distill",
            "-o",
            path,
        )

    def conform(model: Path, checked: list[Path], columns: str, path: Path) -> None:
        """The treebank's conventions get the last word, with dialogue in those conventions."""
        gold = list(wordclass.read(checked[-len(treebank.train) :]))
        texts = [own for own in sorted(work.glob("text/*")) if "rest" not in own.name]
        spoken = list(labelled(arguments.output.stem, model, texts, gold))
        wordclass.train(gold + spoken, dev=treebank.dev, init=model, columns=columns).save(path)

    def keep_tags(path: Path) -> None:
        earlier = model_of(arguments.tags_of)
        kept = {name: earlier.part(name) for name in ("splitter", "sure")}
        wordclass.Tagger(earlier.with_parts(kept)).save(path)

    if arguments.tags_of:
        model = step("student.safetensors", keep_tags)
    else:
        # The gold tags were a small share of all that, so they get the last word.
        taught = step("taught.safetensors", distill)
        model = trained("student", taught, *treebank.more, *treebank.train, *tags, *CLOSING.split())
    held = {"feats": any(s.feats for s in sentences), "lemma": any(s.lemmas for s in sentences)}
    if later := ",".join(filter(held.get, held)):
        checked = without_slips(treebank.gold, known, work / "checked")
        model = trained("inflected", model, *checked, "--columns", later)
        if known or treebank.gold != treebank.train:
            model = step("conforming.safetensors", partial(conform, model, checked, later))
    if any(own.noun_phrases for own in sentences):
        model = trained("chunked", model, *treebank.gold, "--columns", "chunk")
    if arguments.entities:
        more_gold, texts = list(wordclass.read(treebank.more)), sorted(work.glob("text/*"))
        names = step("names.iob2", partial(write_taught, arguments.entities, more_gold, texts))
        model = trained("taught-names", model, names, "--columns", "entity")
        model = trained("named", model, arguments.entities, "--columns", "entity")
    with_splitter(model, splitter, arguments.output)


if __name__ == "__main__":
    main()
