"""Trains a tagger on any language's treebank, saves it, scores it and tries it on raw text."""

import argparse
import sys

import wordclass

parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument("train", help="a CoNLL-U file to learn from")
parser.add_argument("held_out", help="another, which only gives the score")
parser.add_argument("model", help="the model file to write")
parser.add_argument("--text", default="", help="some text in that language, to tag")
arguments = parser.parse_args()

try:
    held_out = list(wordclass.read(arguments.held_out))
    # With no dev=, a tenth of the training file chooses the best epoch.
    wordclass.train(arguments.train).save(arguments.model)

    tagger = wordclass.load(arguments.model)
    print(wordclass.evaluate(tagger, held_out))
    for token in tagger.tag(arguments.text).tokens:
        print(token.text, token.upos or token.xpos, f"{token.confidence:.2f}", sep="\t")
except wordclass.Error as error:
    sys.exit(str(error))
