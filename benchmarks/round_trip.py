"""Checks the readers and writers on real treebanks, and against NLTK's readers.

Every .conllu file must be written back byte for byte, and every .ptb file must give NLTK's leaves.
The dev parts also pass through each other format. Usage: python benchmarks/round_trip.py FOLDER
"""

import argparse
import sys
import tempfile
from collections.abc import Iterable, Iterator
from pathlib import Path

from nltk import Tree

import wordclass
from wordclass.formats.penn import BRACKETS


def pairs(sentences: Iterable[wordclass.Sentence], column: str) -> list[list[tuple[str, str]]]:
    return [[(token.text, getattr(token, column)) for token in sentence] for sentence in sentences]


def check_conllu(path: Path, copy: Path) -> Iterator[tuple[str, bool]]:
    sentences = list(wordclass.read(path))
    wordclass.write(sentences, copy, "conllu")
    yield "bytes", copy.read_bytes() == path.read_bytes()
    for format in ("vertical", "slash", "jsonl", "csv") if "dev" in path.name else ():
        wordclass.write(sentences, copy, format, tagset="upos")
        again = wordclass.read(copy, format, input_tags="upos")
        yield format, pairs(again, "upos") == pairs(sentences, "upos")


def check_trees(path: Path) -> Iterator[tuple[str, bool]]:
    def plain(word: str) -> str:
        for escape, bracket in BRACKETS.items():
            word = word.replace(escape, bracket)
        return word

    trees = Tree.fromstring(f"(FILE {path.read_text(encoding='utf-8')})")
    leaves = [[(plain(word), tag) for word, tag in tree.pos() if tag != "-NONE-"] for tree in trees]
    yield "NLTK", pairs(wordclass.read(path), "xpos") == leaves


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, help="treebanks, at any depth")
    folder = parser.parse_args().folder
    paths = sorted([*folder.rglob("*.conllu"), *folder.rglob("*.ptb")])
    failures = 0
    with tempfile.TemporaryDirectory() as scratch:
        for path in paths:
            is_trees = path.suffix == ".ptb"
            checks = dict(check_trees(path) if is_trees else check_conllu(path, Path(scratch, "a")))
            failures += not all(checks.values())
            said = (f"{name} {'same' if same else 'DIFFER'}" for name, same in checks.items())
            print(f"{path.relative_to(folder)}: {', '.join(said)}")
    print(f"{len(paths) - failures} of {len(paths)} files pass")
    sys.exit(bool(failures or not paths))


if __name__ == "__main__":
    main()
