"""Lists the noun phrases of English text files, commonest first."""

import argparse
import sys
from collections import Counter

import wordclass

parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument("files", nargs="+", help="text files or folders of them, compressed or not")
parser.add_argument("--top", type=int, default=20, help="how many phrases")
arguments = parser.parse_args()

try:
    sentences = wordclass.load().tag_sentences(wordclass.read(arguments.files))
    counts = Counter(span.text.lower() for own in sentences for span in own.noun_phrases)
except wordclass.Error as error:
    sys.exit(str(error))

for phrase, count in counts.most_common(arguments.top):
    print(count, phrase, sep="\t")
