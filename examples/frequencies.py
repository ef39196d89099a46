"""Lists the commonest nouns, verbs, adjectives and adverbs of English text files."""

import argparse
import sys
from collections import Counter, defaultdict

import wordclass

parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument("files", nargs="+", help="text files or folders of them, compressed or not")
parser.add_argument("--top", type=int, default=10, help="how many words of each class")
arguments = parser.parse_args()

counts = defaultdict(Counter)
try:
    # Reading and tagging are both lazy, so the files may be larger than memory.
    for sentence in wordclass.load().tag_sentences(wordclass.read(arguments.files)):
        for word, upos in zip(sentence.words, sentence.upos, strict=True):
            counts[upos][word.lower()] += 1
except wordclass.Error as error:
    sys.exit(str(error))

for upos in ("NOUN", "VERB", "ADJ", "ADV"):
    for word, count in counts[upos].most_common(arguments.top):
        print(upos, count, word, sep="\t")
