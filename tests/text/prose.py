"""A made-up English corpus and text, and the sentence ends that are learnt from them."""

from functools import cache
from random import Random

from text.treebanks import read

from wordclass.splitting import Tokenizer
from wordclass.training.splitting.fit_splitter import learn_splitter

_SUBJECTS = ["the cat", "a dog", "it", "we", "nobody", "Tom", "Ann", "Leeds", "the tests"]
_VERBS = ["saw", "found", "mended", "likes", "asked"]
_OBJECTS = ["the roof", "a fence", "tests", "Tom", "Ann", "the cat", "it", "time", "some rain"]


def clause(random):
    """Its words, with their UPOS."""
    subject, thing = (random.choice(choices).split() for choices in (_SUBJECTS, _OBJECTS))
    words = [*subject, random.choice(_VERBS), *thing, *random.choice([[], ["in", "Leeds"]])]
    words[0] = words[0].capitalize()
    return [(word, "VERB" if word in _VERBS else "NOUN") for word in words]


def treebank(count=200, mark=lambda random: random.choice("...?")):
    """CoNLL-U, with four sentences a paragraph."""
    random, lines = Random(1), []
    for number in range(count):
        words, last = clause(random), mark(random)
        lines += ["# newpar"] * (number % 4 == 0)
        lines.append(f"# text = {' '.join(word for word, _ in words)}{last}")
        for at, (word, tag) in enumerate(words + [(last, "PUNCT")] * bool(last), 1):
            lines.append(f"{at}\t{word}\t_\t{tag}\t_\t_\t_\t_\t_\t_")
        lines.append("")
    return "\n".join(lines) + "\n"


def paragraphs(count=200):
    random = Random(2)
    for _ in range(count):
        yield " ".join(" ".join(word for word, _ in clause(random)) + "." for _ in range(4))


@cache
def english_part():
    return learn_splitter(read(treebank()), paragraphs(), "english")


def english(**lexicon):
    return Tokenizer("english", part=english_part(), **lexicon)
