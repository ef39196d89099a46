"""Chooses the untagged sentences that are worth the teacher's time."""

from __future__ import annotations

import heapq
import json
import math
import sys
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from hashlib import blake2b
from itertools import repeat
from pathlib import Path
from typing import TYPE_CHECKING

from wordclass.core.storage import confidences_of
from wordclass.files.access import replacing
from wordclass.training.overlap import key_of

if TYPE_CHECKING:
    from wordclass.core.views import Sentence
    from wordclass.tagger import Tagger

Ranked = tuple[float, list[str]]  # the higher its rank, the sooner a sentence is chosen
Reading = tuple[str, str | None]  # a word and its UPOS

_RARER_READING, _NAME = 2.0, 0.7  # the worth of one that the text has only once


def at_random(sentences: Iterable[list[str]], file_bytes: int, seed: int) -> Iterator[Ranked]:
    """A file's share grows as the square root of its size, so small genres are not drowned."""
    for words in sentences:
        digest = blake2b(f"{seed} {words}".encode(), digest_size=6).digest()
        yield -int.from_bytes(digest) * math.sqrt(file_bytes), words


def _readings(sentence: Sentence) -> Iterator[Reading]:
    return zip(sentence.words, sentence.upos or repeat(None), strict=False)


def rarities(sentences: Iterable[list[str]], student: Tagger, names: bool) -> dict[Reading, float]:
    """What a use is worth, in errors: of a noun that is mostly a verb, the reverse, or a name."""
    uses: Counter[Reading] = Counter()
    for sentence in student.tag_sentences(sentences):
        uses.update(own for own in _readings(sentence) if own[1] in ("NOUN", "VERB", "PROPN"))
    worth: dict[Reading, float] = {}
    for (word, tag), count in uses.items():
        if tag == "PROPN":
            worth[word, tag] = names * _NAME / count**0.5
        elif (rival := uses[word, "VERB" if tag == "NOUN" else "NOUN"]) >= count:
            worth[word, tag] = _RARER_READING * rival / (rival + count) / count**0.25
    return worth


def by_doubt(
    sentences: Iterable[list[str]], student: Tagger, rarity: Mapping[Reading, float]
) -> Iterator[Ranked]:
    """The errors that the student expects to make, for each word that the teacher has to read."""
    for sentence in student.tag_sentences(sentences):
        doubt = len(sentence) - sum(filter(None, confidences_of(sentence)))
        doubt += sum(map(rarity.get, _readings(sentence), repeat(0)))
        yield doubt / (len(sentence) + 6), sentence.words  # the 6 keeps fragments from winning


def choose(ranked: Iterable[Ranked], words: int, unwanted: set[int]) -> list[list[str]]:
    """The best distinct sentences, up to `words` words. It holds no more than that in memory."""
    chosen: list[Ranked] = []
    present: set[int] = set()
    count = 0
    for rank, sentence in ranked:
        if count + len(sentence) > words and chosen and rank <= chosen[0][0]:
            continue
        if (key := key_of(sentence)) in unwanted or key in present:
            continue
        heapq.heappush(chosen, (rank, list(map(sys.intern, sentence))))
        present.add(key)
        count += len(sentence)
        while count > words:
            _, dropped = heapq.heappop(chosen)
            present.remove(key_of(dropped))
            count -= len(dropped)
    return [sentence for _, sentence in sorted(chosen, reverse=True)]


def save(sentences: Iterable[list[str]], path: Path) -> None:
    with replacing(path) as draft, draft.open("w", encoding="ascii") as file:
        file.writelines(json.dumps(words) + "\n" for words in sentences)


def restore(path: Path) -> list[list[str]]:
    with path.open(encoding="ascii") as file:
        return [list(map(sys.intern, json.loads(line))) for line in file]
