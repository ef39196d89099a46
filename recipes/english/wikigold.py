"""Cuts WikiGold into a train and a dev part, with the three kinds of name that the model finds.

python recipes/english/wikigold.py wikigold.conll train.iob2 dev.iob2
"""

import sys
from pathlib import Path

HELD_OUT = 5  # one article in this many is dev data


def in_iob2(article: str) -> str:
    """WikiGold is in IOB1, where only a name that touches another of its kind opens with B."""
    rows, before = [], "O"
    for line in article.strip().splitlines():
        word, _, label = line.rpartition(" ")
        label = "O" if label.endswith("MISC") else label
        opens = label.startswith("I-") and label[1:] != before[1:]
        rows.append(f"{word}\t{'B' + label[1:] if opens else label}" if word else "")
        before = label
    return "\n".join(rows) + "\n\n"


def main(source: str, train: str, dev: str) -> None:
    articles = [in_iob2(own) for own in Path(source).read_text("utf-8").split("-DOCSTART- O")]
    Path(dev).write_text("".join(articles[::HELD_OUT]), "utf-8")
    del articles[::HELD_OUT]
    Path(train).write_text("".join(articles), "utf-8")


if __name__ == "__main__":
    main(*sys.argv[1:])
