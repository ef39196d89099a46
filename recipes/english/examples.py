"""Prints WordNet's examples of verbs that are nouns too, which text seldom shows in that reading.

python recipes/english/examples.py /usr/share/wordnet > examples.txt
"""

import re
import sys
from pathlib import Path

from wordnet import base_words


def main(folder: str) -> None:
    nouns = set(base_words(Path(folder), "noun"))
    for line in Path(folder, "data.verb").read_text().splitlines():
        if not line.startswith(" ") and (words := nouns & set(line.partition("|")[0].split())):
            for example in re.findall(r'"([^"]+)"', line):
                if any(word[:-1] in example for word in words):
                    print(example)


if __name__ == "__main__":
    main(*sys.argv[1:])
