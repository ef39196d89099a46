"""A small made-up corpus, with names and trees."""

import random

from wordclass import Sentence

PEOPLE = ["Ada Byron", "Kim", "Omar Haddad", "Lena", "Mary Ann Evans", "Jo Park"]
PLACES = ["Paris", "New York", "Lagos", "San Marino"]
FIRMS = ["Acme", "Nordic Steel", "Globex"]
TEXT = "Ada Byron visited New York.  The old firm hired Kim."


def _name(words, kind, head, relation):
    """Rows of a word, its UPOS, its head, its relation and its entity. None is the first word."""
    first, *rest = words.split()
    return [(first, "PROPN", head, relation, f"B-{kind}")] + [
        (word, "PROPN", None, "flat", f"I-{kind}") for word in rest
    ]


def rows(count, seed=0):
    chance = random.Random(seed)
    for _ in range(count):
        if chance.random() < 0.3:
            adjective = chance.choice(["old", "new", "small", "big"])
            subject = [("The", "DET", 3, "det", "O"), (adjective, "ADJ", 3, "amod", "O")]
            subject.append((chance.choice(["firm", "team", "club"]), "NOUN", 4, "nsubj", "O"))
        else:
            name = chance.choice(PEOPLE)
            subject = _name(name, "PER", len(name.split()) + 1, "nsubj")
        verb = len(subject) + 1
        word, names, kind = chance.choice(
            [("visited", PLACES, "LOC"), ("joined", FIRMS, "ORG"), ("hired", PEOPLE, "PER")]
        )
        own = [*subject, (word, "VERB", 0, "root", "O")]
        own += [*_name(chance.choice(names), kind, verb, "obj"), (".", "PUNCT", verb, "punct", "O")]
        yield [
            (word, upos, (1 if at < verb else verb + 1) if head is None else head, *rest)
            for at, (word, upos, head, *rest) in enumerate(own, 1)
        ]


def sentences(count, seed=0):
    return [
        Sentence([row[0] for row in own], entity_labels=[row[4] for row in own])
        for own in rows(count, seed)
    ]


def iob2(count, seed=0):
    return "".join(
        "".join(f"{at}\t{row[0]}\t{row[4]}\t-\t-\n" for at, row in enumerate(own, 1)) + "\n"
        for own in rows(count, seed)
    )


def conllu(count, seed=0, misc=lambda label: f"NER={label}"):
    line = "{}\t{}\t_\t{}\t_\t_\t{}\t{}\t_\t{}\n"
    return "".join(
        "".join(line.format(at, *row[:4], misc(row[4])) for at, row in enumerate(own, 1)) + "\n"
        for own in rows(count, seed)
    )


def found(spans):
    return None if spans is None else [(span.text, span.label) for span in spans]
