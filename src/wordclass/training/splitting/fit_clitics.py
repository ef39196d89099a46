"""Learns the clitics that follow a host, and how to tell them from a plain word's ending."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Mapping
from functools import partial

import numpy as np

from wordclass.models.parts import Part
from wordclass.splitting.learnt.clitics import FACTS, Inventory, as_rows, unstressed
from wordclass.training.splitting.regression import learn_linear

_TEMPLATES = """
    , last1, last2, last3, last4, length, capitalised, host, class, known, piece, link,
    last1 piece, last2 piece, class last1, class stressed, class length, class piece,
    known piece, known length, stressed pieces, stressed last1
"""
_CHANCE = 400  # a piece that is a clitic in fewer than one of this many words is left out
# A clitic needs this many hosts or a long one. Else it is of a closed class, as in "du" and "au".
_FEWEST_HOSTS = 3
_LONG_HOST = 4
_SHORT_PIECE = (
    5  # pieces are readable in the model, so a longer one that few hosts show is left out
)

Example = tuple[str, bool]  # a folded token, and whether it had a capital


def _pieces(ending: str, taken: str, clitics: list[str]) -> list[tuple[str, tuple[str, ...]]]:
    """The ending as one piece a clitic, where it can be, so that they combine in new ways."""
    for link in ("", "-"):
        if not taken and ending == "".join(link + clitic for clitic in clitics):
            return [(f"{link}{clitic}\t", (clitic,)) for clitic in clitics]
    return [(f"{ending}\t{taken}", tuple(clitics))]


def _inventory(splits: Mapping[str, list[str]]) -> tuple[dict[str, list[str]], bool]:
    """Each piece's words, and whether a host tends to lose the stress that its stem has."""
    found: dict[str, Counter[tuple[str, ...]]] = defaultdict(Counter)
    hosts: dict[str, set[str]] = defaultdict(set)
    losses = []
    for token, (host, *clitics) in splits.items():
        shared = len(host) - (unstressed(token[: len(host)]) != unstressed(host))
        stem, ending = token[:shared], token[shared:]
        is_host = len(host) >= max(map(len, clitics)) and "\t" not in token + host
        if is_host and stem and ending and unstressed(stem) == unstressed(host[:shared]):
            for piece, words in _pieces(ending, host[shared:], clitics):
                found[piece][words] += 1
                hosts[piece].add(host)
            if stem != unstressed(stem):
                losses.append(stem != host[:shared])
    pieces = {
        piece: list(found[piece].most_common(1)[0][0])
        for piece, own in sorted(hosts.items())
        if len(own) >= _FEWEST_HOSTS
        or (max(map(len, own)) >= _LONG_HOST and len(piece) - 1 <= _SHORT_PIECE)
    }
    productive = sum(len(host) >= _LONG_HOST for host in set().union(*hosts.values())) > 2
    return pieces if productive else {}, 2 * sum(losses) > len(losses)


def learn_clitics(
    examples: Iterable[Example],
    splits: Mapping[str, list[str]],
    class_of: Callable[[str, str], int],
) -> Part | None:
    """`splits` has the words of those `examples` that have several.

    `class_of(token, word)` is the word's class as it would be if the corpus lacked that token.
    """
    pieces, drops_stress = _inventory(splits)
    inventory = Inventory(pieces, drops_stress)
    found = []
    for token, capitalised in examples:
        gold = [*map(unstressed, splits.get(token, ()))]
        for reading in inventory.readings(token, partial(class_of, token)):
            words = [*map(unstressed, inventory.words_of(reading))]
            found.append((reading, capitalised, words == gold))
    # An ending that many words have by chance would only cost time.
    tried = Counter(reading.pieces[-1] for reading, _, _ in found)
    right = Counter(piece for reading, _, answer in found if answer for piece in reading.pieces)
    useful = {piece: pieces[piece] for piece in right if right[piece] * _CHANCE > tried[piece]}
    if not (found := [example for example in found if useful.keys() >= set(example[0].pieces)]):
        return None
    # These teach their spelling too, as they would if the host were new.
    found += [
        (reading._replace(host_class=0), capitalised, answer)
        for reading, capitalised, answer in found
        if reading.gained_stress
    ]
    facts = as_rows([reading.facts(capitalised) for reading, capitalised, _ in found])
    arrays = learn_linear(_TEMPLATES, FACTS, *facts, np.array([answer for *_, answer in found]))
    return Part({"pieces": useful, "drops_stress": drops_stress}, arrays)
