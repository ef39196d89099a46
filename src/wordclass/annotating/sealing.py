"""Lemmas that only their own word unlocks, so that a model file does not spell out rare words.

A sealed lemma is stored as an edit that adds it to the word, in private-use characters. Those have
no letter case, so the word in front of them shows the case that the lemma is to have.
"""

import hashlib
import re

from wordclass.annotating.lemmatiser import SEALED, Edit
from wordclass.models.dictionary import case_of

_SEALED = re.compile("[\U00100000-\U0010ffff]+")  # Unicode's last plane: 16 bits in each character


def _masked(content: bytes, folded: str) -> bytes:
    mask = hashlib.shake_128(folded.encode(errors="surrogatepass")).digest(len(content))
    return (int.from_bytes(content) ^ int.from_bytes(mask)).to_bytes(len(content))


def sealed(folded: str, lemma: str) -> Edit:
    units = _masked(lemma.encode("utf-16-be", "surrogatepass"), folded)
    codes = (SEALED + int.from_bytes(units[at : at + 2]) for at in range(0, len(units), 2))
    return Edit(new_suffix="".join(map(chr, codes)))


def opened(lemmas: list[str], folded: list[str]) -> list[str]:
    """The lemmas of the `folded` words, with the sealed ones in plain letters."""
    if not _SEALED.search("".join(lemmas)):
        return lemmas
    return list(map(_opened, lemmas, folded))


def _opened(lemma: str, folded: str) -> str:
    if not (found := _SEALED.search(lemma)) or _SEALED.search(folded):
        return lemma
    units = b"".join((ord(code) - SEALED).to_bytes(2) for code in found[0])
    whole = Edit(suffix=folded, new_suffix=_masked(units, folded).decode("utf-16-be", "replace"))
    return whole.lemma(folded, folded, case_of(lemma[: found.start()], folded))
