"""The noun phrases that a Universal Dependencies tree defines.

One is a noun, a name or a pronoun, with the unbroken run of its determiners, adjectives, numbers,
possessors and compound parts. So phrases never nest, and have no clause or prepositional phrase.
"""

from wordclass.core.bio import NOUN_PHRASE, Range

_NOMINAL = ("NOUN", "PROPN", "PRON")
_MODIFIERS = {"det", "amod", "nummod", "compound", "flat", "fixed", "goeswith"}
_MODIFIER_SUBTYPES = ("nmod:poss", "nmod:desc")
_UNDER_A_MODIFIER = ("advmod", "case", "cc", "conj")  # "very old", "Kim 's", "old and grey"


def _owners(rows: list[list[str]], heads: list[int]) -> list[int]:
    """For each word, the one whose phrase it would be in."""
    owners: list[int] = [-1] * len(rows)
    for start in range(len(rows)):
        path, at = [], start
        while at >= 0 and owners[at] < 0:  # marked on the way up, so that a cycle ends too
            path.append(at)
            owners[at], at = at, heads[at]
        for at in reversed(path):
            if (head := heads[at]) < 0:
                continue
            form, relation = rows[at][1], rows[at][7]
            modifies = relation.partition(":")[0] in _MODIFIERS or relation in _MODIFIER_SUBTYPES
            follows = relation in _UNDER_A_MODIFIER or (form, relation) == ("-", "punct")
            if modifies or (follows and owners[head] != head):
                owners[at] = owners[head]
    for at in range(1, len(rows) - 1):
        if rows[at][1] in ("-", ",", "-,") and owners[at - 1] == owners[at + 1]:
            owners[at] = owners[at - 1]
    return owners


def noun_phrases(rows: list[list[str]]) -> list[Range] | None:
    """From the fields of each word's line. None unless there is a tree, with its relations."""
    if not all(
        row[6].isdecimal() and len(row[6]) < 9 and "_" not in (row[3], row[7]) for row in rows
    ):
        return None
    heads = [int(row[6]) - 1 for row in rows]
    if max(heads) >= len(rows):
        return None
    owners, found, first = _owners(rows, heads), [], 0
    for last in range(1, len(rows) + 1):
        if last == len(rows) or owners[last] != owners[first]:
            if first <= (head := owners[first]) < last and rows[head][3] in _NOMINAL:
                found.append((first, last, NOUN_PHRASE))
            first = last
    return found
