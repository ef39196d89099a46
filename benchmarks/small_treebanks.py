"""Trains with no flags but --dev on each treebank, beside CRFsuite. Times are the processor's.

Usage: python benchmarks/small_treebanks.py UD_Wolof-WTB UD_Hungarian-Szeged [--init en]
"""

import argparse
import time
from pathlib import Path

from speed import table

import wordclass
from wordclass import Sentence


def read_parts(folder: Path) -> dict[str, list[Sentence]]:
    """A treebank's three parts, from files whose names end in train.conllu and so on."""
    return {
        part: list(wordclass.read(sorted(folder.glob(f"*{part}.conllu"))))
        for part in ("train", "dev", "test")
    }


def crfsuite_output(train: list[Sentence], scored: list[Sentence]) -> list[Sentence]:
    from crfsuite import Crf

    crf = Crf((sentence.words, sentence.upos) for sentence in train)
    return [Sentence(sentence.words, crf.tag(sentence.words)) for sentence in scored]


def row(folder: Path, arguments: argparse.Namespace) -> list[str]:
    parts = read_parts(folder)
    train, scored = parts["train"], parts[arguments.part]
    keywords = {"dev": parts["dev"], "seed": arguments.seed, "init": arguments.init}
    started = time.process_time()
    tagger = wordclass.train(train, progress=False, **keywords)
    seconds = time.process_time() - started
    gold, raw = (wordclass.evaluate(tagger, scored, raw=raw) for raw in (False, True))
    peer = wordclass.evaluate(crfsuite_output(train, scored), scored).upos
    split = (raw.splitting[name].f1 for name in ("words", "sentences"))
    figures = gold.upos, peer, gold.ufeats, gold.udeval_lemma, *split
    shown = ("–" if own is None else f"{own:.2f}" for own in figures)
    return [folder.name, f"{sum(map(len, train)):,}", f"{seconds:.0f}", *shown]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("treebanks", nargs="+", type=Path, help="folders of CoNLL-U files")
    parser.add_argument("--init", metavar="MODEL", help="adapt this model")
    parser.add_argument("--part", choices=("dev", "test"), default="test", help="what to score")
    parser.add_argument("--seed", type=int, default=1)
    arguments = parser.parse_args()
    print("## treebanks")
    head = "treebank", "training words", "seconds to train", "UPOS", "CRFsuite's UPOS", "features"
    rows = (row(folder, arguments) for folder in arguments.treebanks)
    table((*head, "lemmas", "words, raw", "sentences, raw"), rows)


if __name__ == "__main__":
    main()
