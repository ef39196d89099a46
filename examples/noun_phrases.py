"""Lists the noun phrases of English text files, commonest first, by a pattern over their tags."""

import argparse
import re
import sys
from collections import Counter
from collections.abc import Iterator

import wordclass

# Each word becomes one letter, so that a match's span is also its span in the list of words.
LETTERS = {"JJ": "a", "JJR": "a", "JJS": "a", "HYPH": "-"}
LETTERS |= {"NN": "n", "NNS": "n", "NNP": "n", "NNPS": "n"}
# Modifiers, then a noun. Any words that hyphens join count as one modifier.
PHRASE = re.compile(r"(?:(?:[anx]-)+[anx]|[an])+n")


def noun_phrases(sentence: wordclass.Sentence) -> Iterator[str]:
    letters = "".join(LETTERS.get(tag, "x") for tag in sentence.xpos)
    for match in PHRASE.finditer(letters):
        yield " ".join(sentence.words[match.start() : match.end()]).replace(" - ", "-")


parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument("files", nargs="+", help="text files or folders of them, compressed or not")
parser.add_argument("--top", type=int, default=20, help="how many phrases")
arguments = parser.parse_args()

counts = Counter()
try:
    for sentence in wordclass.load().tag_sentences(wordclass.read(arguments.files)):
        counts.update(phrase.lower() for phrase in noun_phrases(sentence))
except wordclass.Error as error:
    sys.exit(str(error))

for phrase, count in counts.most_common(arguments.top):
    print(count, phrase, sep="\t")
