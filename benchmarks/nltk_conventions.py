"""Scores wordclass.pos_tag and nltk.pos_tag on NLTK's tokens, under NLTK's conventions.

Each `# text` line of an English treebank goes through nltk.word_tokenize. A token's right tag is
that of the treebank word that it is, or is part of, respelled among NLTK's 45. A token of several
words takes its head's tag, or JJ if it is a hyphenated modifier. As that last rule is our own,
the words that need no rule are also scored apart. Needs NLTK and its tagger's weights.
"""

import argparse
import re
import time
from collections.abc import Callable, Iterator
from itertools import accumulate, chain
from pathlib import Path
from typing import NamedTuple

import nltk

import wordclass
from wordclass.integrations.old_treebank import FIXED_TAGS, OLDER_TAGS

KINDS = ("all", "plain words", "hyphenated")


class Word(NamedTuple):
    number: str
    form: str
    xpos: str
    head: str
    relation: str


class Gold(NamedTuple):
    token: str
    tag: str
    kind: str


def treebank_sentences(path: Path) -> Iterator[tuple[str, list[Word]]]:
    for block in path.read_text(encoding="utf-8").strip().split("\n\n"):
        rows = [line.split("\t") for line in block.split("\n")]
        words = [Word(r[0], r[1], r[4], r[6], r[7]) for r in rows if r[0].isdigit()]
        yield re.search("^# text = (.*)", block, re.MULTILINE)[1], words


def right_tag(token: str, words: list[Word]) -> Gold:
    inside = {word.number for word in words}
    heads = [word for word in words if word.head not in inside]
    head = next((word for word in heads if word.relation != "punct"), heads[0])
    tag, kind = head.xpos, "other"
    if len(words) > 1 and re.search(r"\w-\w", token):
        kind = "hyphenated"
        modifies = head.relation in ("amod", "compound") and int(head.head) > int(head.number)
        if (modifies or tag == "VBN") and tag not in ("NNP", "NNPS"):
            tag = "JJ"
    elif token == head.form and token.isalnum() and token not in FIXED_TAGS:
        kind = "other" if tag in OLDER_TAGS else "plain words"
    return Gold(token, FIXED_TAGS.get(token) or OLDER_TAGS.get(tag, tag), kind)


def letters(text: str) -> str:
    """Without spaces, and with one spelling of a quotation mark, as NLTK changes those."""
    return re.sub("``|''", '"', "".join(text.split()))


def aligned(text: str, words: list[Word]) -> list[Gold]:
    """NLTK's tokens with their right tags; none if the words do not spell the text."""
    tokens = nltk.word_tokenize(text, preserve_line=True)
    if "".join(map(letters, tokens)) != "".join(letters(word.form) for word in words):
        return []
    owners = [word for word in words for _ in letters(word.form)]
    ends = accumulate(len(letters(token)) for token in tokens)
    return [
        right_tag(token, list(dict.fromkeys(owners[end - len(letters(token)) : end])))
        for token, end in zip(tokens, ends, strict=True)
    ]


def report(name: str, tag_lists: Callable[..., list], gold: list[list[Gold]]) -> None:
    tag_lists([["Loaded"]])
    lists = [[item.token for item in sentence] for sentence in gold]
    started = time.process_time()
    tagged = tag_lists(lists)
    rate = sum(map(len, lists)) / (time.process_time() - started)
    pairs = list(zip(chain(*gold), chain(*tagged), strict=True))
    cells = []
    for kind in KINDS:
        marks = [item.tag == tag for item, (_, tag) in pairs if kind in ("all", item.kind)]
        cells.append(f"{kind} {100 * sum(marks) / max(len(marks), 1):.2f} ({len(marks):,})")
    print(f"{name:<28}", *cells, f"{rate:,.0f} tokens/s", sep="   ")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("treebank", type=Path, help="English CoNLL-U with trees and `# text` lines")
    every = [aligned(*sentence) for sentence in treebank_sentences(parser.parse_args().treebank)]
    gold = list(filter(None, every))
    print(f"{len(gold):,} of {len(every):,} sentences; per cent right (tokens)")
    for name, module in (("wordclass", wordclass), ("nltk", nltk)):
        report(name, module.pos_tag_sents, gold)
        report(f"{name}, all in one list", module.pos_tag_sents, [list(chain(*gold))])


if __name__ == "__main__":
    main()
