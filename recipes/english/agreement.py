"""Prints a treebank's clauses in the past tense, with its longer subjects in place of pronouns.

    python recipes/english/agreement.py TREEBANK.conllu > agreement.conllu

"flew" does not show its number, and most of EWT's subjects are singular pronouns beside their verb.
"""

import random
import sys
from collections.abc import Iterator
from pathlib import Path

Words = list[list[str]]  # each: form, lemma, UPOS, XPOS, features, head and relation

FORM, LEMMA, UPOS, XPOS, FEATS, HEAD, RELATION = range(7)
LONGEST_SUBJECT, MOST_AFTER, COPIES = 9, 6, 12
IRREGULAR = {"geese": "goose", "mice": "mouse", "children": "child", "women": "woman"}
IRREGULAR |= {"men": "man", "teeth": "tooth", "feet": "foot", "oxen": "ox", "criteria": "criterion"}
PREPOSITIONS = ("of", "of", "of", "in", "with", "from", "for", "on")
AND = ["and", "and", "CCONJ", "CC", "_"]
FIRST_PERSON = ["I", "I", "PRON", "PRP", "Case=Nom|Number=Sing|Person=1|PronType=Prs"]


def subjects(words: Words) -> Iterator[tuple[Words, int]]:
    """Each with the place of its noun. None has a conjunction, which would change its number."""
    for at, word in enumerate(words):
        if word[RELATION].startswith("nsubj") and word[XPOS] in ("NN", "NNP", "NNS"):
            places = {at}
            for _ in range(LONGEST_SUBJECT):
                places |= {own for own, row in enumerate(words) if int(row[HEAD]) - 1 in places}
            phrase = words[min(places) : max(places) + 1]
            if len(phrase) <= LONGEST_SUBJECT and all(own[XPOS] != "CC" for own in phrase):
                yield phrase, at - min(places)


def predicates(words: Words) -> Iterator[Words]:
    """What follows a pronoun, from a verb in the past that fits any number to the next verb."""
    for at, word in enumerate(words[:-1]):
        verb, *after = words[at + 1 : at + 2 + MOST_AFTER]
        if word[XPOS] == "PRP" and verb[XPOS] == "VBD" and verb[LEMMA] != "be":
            finite = (place for place, own in enumerate(after) if "VerbForm=Fin" in own[FEATS])
            yield [verb, *after[: next(finite, None)]]


def clause(nouns: list[tuple[Words, int]], predicate: Words, chance: random.Random) -> Words:
    subject, at = chance.choice(nouns)
    subject, is_plural, person, luck = [*subject], subject[at][XPOS] == "NNS", 3, chance.random()
    if is_plural and chance.random() < 0.4:
        subject[at] = [*chance.choice([*IRREGULAR.items()]), "NOUN", "NNS", "Number=Plur"]
    if luck < 0.3 and at == len(subject) - 1:
        subject += [AND, FIRST_PERSON] if luck < 0.15 else [AND, *chance.choice(nouns)[0]]
        is_plural, person = True, 1 if luck < 0.15 else 3
    elif luck < 0.7 and at == len(subject) - 1:  # a nearer noun, mostly of the other number
        others = [
            own for own, head in chance.sample(nouns, 4) if (own[head][XPOS] == "NNS") != is_plural
        ]
        first, *rest = (others or [chance.choice(nouns)[0]])[0]
        first = first if first[UPOS] == "PROPN" else [first[FORM].lower(), *first[1:]]
        subject += [[*[chance.choice(PREPOSITIONS)] * 2, "ADP", "IN", "_"], first, *rest]
    number = "Plur" if is_plural else "Sing"
    feats = f"Mood=Ind|Number={number}|Person={person}|Tense=Past|VerbForm=Fin"
    return [*subject, [*predicate[0][:FEATS], feats], *predicate[1:]]


def main(treebank: str) -> None:
    sentences = []
    for sentence in Path(treebank).read_text(encoding="utf-8").split("\n\n"):
        rows = (line.split("\t") for line in sentence.splitlines())
        sentences.append([row[1:8] for row in rows if row[0].isdigit()])
    nouns, chance = [own for words in sentences for own in subjects(words)], random.Random(1)
    for predicate in [own for words in sentences for own in predicates(words)] * COPIES:
        for number, word in enumerate(clause(nouns, predicate, chance), 1):
            print(number, *word[:HEAD], *"____", sep="\t")
        print()


if __name__ == "__main__":
    main(*sys.argv[1:])
