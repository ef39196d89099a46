"""Scores a model on words that can be a noun or a verb (Elkahky et al. 2018).

Usage: python benchmarks/noun_verb.py dev.conll [MODEL]
"""

import sys
from collections.abc import Sequence
from pathlib import Path
from statistics import fmean
from typing import NamedTuple

VERBS = ("VB", "MD", "VERB", "AUX")  # how their tags start


class Case(NamedTuple):
    words: list[str]
    place: int
    is_verb: bool


def cases_in(path: Path, with_ing: bool = False) -> list[Case]:
    """The set calls many words in -ing verbs where the treebanks have nouns."""
    found = []
    for sentence in path.read_text("utf-8").strip().split("\n\n"):
        rows = [line.split("\t") for line in sentence.splitlines() if "\t" in line]
        for place, (_, word, _, answer, *_) in enumerate(rows):
            if answer != "_" and (with_ing or not word.lower().endswith("ing")):
                found.append(Case([row[1] for row in rows], place, answer == "VERB"))
    return found


def accuracy(cases: Sequence[Case], tags: Sequence[Sequence[str]]) -> float:
    pairs = zip(cases, tags, strict=True)
    return 100 * fmean(own[case.place].startswith(VERBS) == case.is_verb for case, own in pairs)


def main(path: str, model: str = "en") -> None:
    import wordclass

    for name, with_ing in (("Without -ing", False), ("The whole set", True)):
        cases = cases_in(Path(path), with_ing)
        tagged = wordclass.load(model).tag_sentences(case.words for case in cases)
        print(f"{name}: {accuracy(cases, [s.xpos for s in tagged]):.2f} of {len(cases):,} cases")


if __name__ == "__main__":
    main(*sys.argv[1:])
