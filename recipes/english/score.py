"""Prints the English card's figures: python score.py MODEL TREEBANKS [NAMES...] [--dev]"""

import argparse
import json
from collections.abc import Callable
from pathlib import Path

import wordclass

HARD_SENTENCES = Path(__file__).parents[2] / "tests" / "hard-sentences.jsonl"


def recased(
    gold: list[wordclass.Sentence], change: Callable[[str], str]
) -> list[wordclass.Sentence]:
    return [wordclass.Sentence(map(change, s.words), upos=s.upos, xpos=s.xpos) for s in gold]


def missed_hard_sentences(tagger: wordclass.Tagger, cases: list[dict]) -> list[str]:
    missed = []
    for case in cases:
        found = [token for token in tagger.tag(case["text"]).tokens if token.text == case["word"]]
        if [t.upos in case["upos"] and t.xpos in case["xpos"] for t in found] != [True]:
            missed.append(f"{case['kind']}: {found}")
    return missed


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("model")
    parser.add_argument("treebanks", type=Path)
    parser.add_argument("names", nargs="*", type=Path, help="corpora of names")
    parser.add_argument("--dev", action="store_true", help="leave the test parts alone")
    arguments = parser.parse_args()
    tagger, part = wordclass.load(arguments.model), "dev" if arguments.dev else "test"

    def read(name: str, part: str) -> list[wordclass.Sentence]:
        return list(wordclass.read(arguments.treebanks / name / f"{part}.conllu"))

    ewt = read("en_ewt", part)
    corpora = {
        f"EWT {part}": ewt,
        f"EWT {part}, all in lower case": recased(ewt, str.lower),
        f"EWT {part}, all in capitals": recased(ewt, str.upper),
        "GUM dev": read("en_gum_open", "dev"),
        f"ESLSpok {part}": read("en_eslspok", part),
    }
    print("| corpus | UPOS | XPOS |\n|---|--:|--:|")
    for name, gold in corpora.items():
        scores = wordclass.evaluate(tagger, gold)
        print(f"| {name} | {scores.upos:.2f} | {scores.xpos:.2f} |")
    print(scores := wordclass.evaluate(tagger, ewt))
    if scores.lemma:
        print(f"As udeval counts: features {scores.ufeats:.2f}, lemmas {scores.udeval_lemma:.2f}")
    for path in arguments.names:
        print(f"Names in {path.name}: F1 {wordclass.evaluate(tagger, path).entity:.2f}")
    for name, gold in ((f"EWT {part}", ewt), ("GUM dev", corpora["GUM dev"])):
        split = wordclass.evaluate(tagger, gold, raw=True).splitting
        print(f"{name}, raw: words {split['words'].f1:.2f}, sentences {split['sentences'].f1:.2f}")
    cases = list(map(json.loads, HARD_SENTENCES.read_text("utf-8").splitlines()))
    missed = missed_hard_sentences(tagger, cases)
    print(f"Hard sentences: {len(cases) - len(missed)} of {len(cases)}", *missed, sep="\n  ")


if __name__ == "__main__":
    main()
