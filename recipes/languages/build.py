"""Builds one language's model with wordclass's own commands. Other flags go to `distill`."""

import argparse
import gzip
import shutil
import subprocess
import sys
from dataclasses import dataclass
from itertools import pairwise
from pathlib import Path
from statistics import fmean

from safetensors.numpy import load_file

import wordclass

LARGE_CORPUS = 80_000  # words, from which two epochs are enough for the teacher
MODERN_FILES = 9  # a file's share grows as the root of its size, so this triples that text's
TEACHING = "--teacher-layers 8 --words 300000 --hard-words 300000"
STUDENT = "--word-size 32 --property-size 48 --min-count 5 --dropout 0.15"
CLOSING = "--epochs 3 --learning-rate 0.001 --case-noise 0.15 --dropout 0.1"
MOST_BYTES, NETWORK_BYTES, VECTOR_BYTES = 8_000_000, 2_600_000, 104
SLACK = 40_000  # bytes, for the cards of the later steps


@dataclass(frozen=True)
class Treebank:
    train: list[Path]
    extra: list[Path]  # more gold data, whose conventions lose
    dev: list[Path]
    test: list[Path]

    @classmethod
    def within(cls, folder: Path) -> "Treebank":
        """Files are named as in UD (xx_name-ud-train-a.conllu), or only by their part."""
        files = {path: path.stem.rpartition("-ud-")[2] for path in sorted(folder.glob("*.conllu"))}
        extra = [path for path, part in files.items() if part == "train-extra"]
        train, dev, test = (
            [path for path, part in files.items() if part.startswith(name) and path not in extra]
            for name in ("train", "dev", "test")
        )
        if not (train and dev):
            sys.exit(f"{folder} needs a train and a dev part, as .conllu files")
        return cls(train, extra, dev, test)


def repeated(flag: str, paths: list[Path]) -> list[object]:
    return [part for path in paths for part in (flag, path)]


def run(*arguments: object) -> None:
    if status := subprocess.call([sys.executable, "-m", "wordclass", *map(str, arguments)]):
        sys.exit(status)


def favouring_modern(text: Path, modern_lines: int, folder: Path) -> Path:
    """A folder in which the first lines of `text` are dealt into several files."""
    folder.mkdir(exist_ok=True)
    with (gzip.open if text.suffix == ".gz" else open)(text, "rb") as file:
        lines = file.readlines()
    for number in range(MODERN_FILES):
        dealt = lines[number:modern_lines:MODERN_FILES]
        (folder / f"modern-{number}.txt").write_bytes(b"".join(dealt))
    (folder / "old.txt").write_bytes(b"".join(lines[modern_lines:]))
    return folder


def bytes_of(model: Path, *parts: str) -> int:
    return sum(array.nbytes for name, array in load_file(model).items() if name.startswith(parts))


def vector_words(plain: Path) -> int:
    """As many as fit beside the parts that a student has too."""
    room = MOST_BYTES - NETWORK_BYTES - bytes_of(plain, "splitter", "features", "lemmas", "seen")
    return max(5000, room // VECTOR_BYTES // 1000 * 1000)


def without_posts(sentences: list[wordclass.Sentence]) -> list[wordclass.Sentence]:
    """Leaves out the stretches whose "sentences" often hold several, as whole tweets do."""

    def holds_several(sentence: wordclass.Sentence) -> bool:
        return any(a in ".?!" and b.istitle() for a, b in pairwise(sentence.words))

    blocks = (sentences[at : at + 50] for at in range(0, len(sentences), 50))
    return [s for block in blocks if fmean(map(holds_several, block)) < 0.2 for s in block]


def adapt(model: Path, *flags: object) -> None:
    run("train", *flags, "--init", model, "-o", adapted := model.with_name("adapted.safetensors"))
    adapted.replace(model)


def dev_score(model: Path, dev: list[Path]) -> float:
    scores = wordclass.evaluate(wordclass.load(model), dev)
    columns = {"UPOS": scores.upos, "features": scores.ufeats, "lemmas": scores.udeval_lemma}
    known = {name: score for name, score in columns.items() if score is not None}
    print(f"{model.stem}: dev", *(f"{name} {score:.2f}" for name, score in known.items()))
    return fmean(known.values())


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, allow_abbrev=False)
    parser.add_argument("treebank", type=Path, help="a folder, such as a cloned UD treebank")
    parser.add_argument("text", type=Path, help="untagged text: a sentence or paragraph a line")
    parser.add_argument("output", type=Path, help="the model to write")
    parser.add_argument("--modern-lines", type=int, help="how many of its first lines to favour")
    parser.add_argument("--about", type=Path, help="the credits and licence, for the model")
    arguments, more = parser.parse_known_args()
    treebank, text = Treebank.within(arguments.treebank), arguments.text
    if not text.is_file():
        parser.error(f"{text} is not a file")
    work = arguments.output.with_suffix(".work")
    work.mkdir(parents=True, exist_ok=True)
    if arguments.modern_lines:
        text = favouring_modern(text, arguments.modern_lines, work / "text")

    corpus = [*treebank.extra, *treebank.train]
    common = repeated("--dev", treebank.dev)
    common += ["--about", arguments.about] if arguments.about else []
    plain, taught, student = (work / f"{n}.safetensors" for n in ("plain", "taught", "student"))
    if not plain.exists():
        run("train", *corpus, *common, "-o", plain)
    columns = wordclass.load(plain).columns
    tags = ["--columns", ",".join(name for name in columns if name in ("upos", "xpos"))]
    later = ",".join(name for name in columns if name in ("feats", "lemma"))

    epochs = 2 if sum(map(len, wordclass.read(corpus))) > LARGE_CORPUS else 3
    defaults = f"{TEACHING} {STUDENT} --teacher-epochs {epochs}".split()
    defaults += ["--vector-words", str(vector_words(plain))]
    flags = [
        part
        for flag, value in zip(defaults[::2], defaults[1::2], strict=True)
        if flag not in (own.partition("=")[0] for own in more)
        for part in (flag, value)
    ]
    flags += [*more, "--text", text, "--text-format", "paragraphs", "--work", work / "distill"]
    flags += repeated("--exclude", treebank.test)
    flags += repeated("--finish-on", treebank.train if treebank.extra else [])
    run("distill", *corpus, *common, *tags, *flags, "-o", taught)

    # The gold tags were a small share of all that, so they get the last word.
    closing = [*treebank.train, *common, *tags, *CLOSING.split(), "--init", taught]
    for least in (1, 2, 5):  # their rare words get rows too, if there is room
        run("train", *closing, "--min-count", least, "-o", student)
        if student.stat().st_size + bytes_of(plain, "features", "lemmas") < MOST_BYTES - SLACK:
            break
    sentences = list(wordclass.read(treebank.train))
    if "lemma" in columns and 0 < len(prose := without_posts(sentences)) < 0.8 * len(sentences):
        wordclass.write(prose, path := work / "prose.conllu")  # only these teach sentence ends
        ends = ["--columns", "lemma", "--text", text]
        adapt(student, path, *common, *ends)
    for files in [corpus, treebank.train][: bool(later) * (1 + bool(treebank.extra))]:
        adapt(student, *files, *common, "--columns", later)

    best = max((plain, student), key=lambda model: dev_score(model, treebank.dev))
    shutil.copyfile(best, arguments.output)
    if (size := best.stat().st_size) > MOST_BYTES:
        print(f"The model has {size / 1e6:.1f} MB, more than a ready language may", file=sys.stderr)


if __name__ == "__main__":
    main()
