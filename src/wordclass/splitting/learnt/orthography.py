"""What a model is told of its language's spelling, which a small corpus cannot teach.

It is the section "orthography" of the splitter. recipes/languages/orthography.toml has examples.
"""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from functools import cache
from itertools import accumulate, compress, count

from wordclass.models.dictionary import Dictionary
from wordclass.models.parts import Part
from wordclass.splitting.learnt.clitics import Inventory
from wordclass.splitting.learnt.stored import require, words_in
from wordclass.splitting.rules import Shape
from wordclass.splitting.sentences import Closing, Opening

_LONGEST = 80  # characters of a chunk that is looked at
_LETTER = r"[^\W\d_]"
_STOPPED = {"abbreviations": Closing.ABBREVIATION, "labels": Closing.LABEL, "titles": Closing.TITLE}


def _strings(part: Part, name: str) -> list[str]:
    own = part.description.get(name, [])
    require(isinstance(own, list) and all(one and isinstance(one, str) for one in own), name)
    return own  # type: ignore[no-any-return]


def _any_of(strings: Sequence[str]) -> str:
    escaped = (re.escape(own).replace("'", "['’]") for own in sorted(strings, key=len)[::-1])
    return f"(?:{'|'.join(escaped) or '(?!)'})"


def _is_verb(dictionary: Dictionary, entry: int, wanted: Sequence[str]) -> bool:
    """Whether it is a verb with all the features of one of the `wanted` sets, if any are named."""
    senses = [own.sense for own in dictionary.forms.readings_of(entry)]
    verbs = [own for own in senses if dictionary.tag_of(own) == "VERB"]
    sets = [set(feats.split("|")) for own in verbs for feats in dictionary.feats_of(own)]
    fits = (own.issuperset(feats.split("|")) for own in sets for feats in wanted)
    return any(fits) if wanted else bool(verbs)


class Orthography:
    """Overrules the learnt tokens of a chunk."""

    def __init__(self, part: Part, dictionary: Dictionary | None) -> None:
        self._closings = {
            word: closing for name, closing in _STOPPED.items() for word in _strings(part, name)
        }
        capitalised = {word[0].upper() + word[1:]: own for word, own in self._closings.items()}
        self._closings = capitalised | self._closings
        self._closers = "".join(_strings(part, "closers"))
        self._inner, self._loose = _strings(part, "inner"), _strings(part, "loose")
        self._linking, self._hosts = _strings(part, "linking"), _strings(part, "loose_hosts")
        self._dictionary, self._quotatives = dictionary, tuple(_strings(part, "quotatives"))
        # Every chunk that it may change has one of these.
        marks = {own[0] for own in (*self._inner, *self._loose, *self._closers)} | {*".’"}
        self._marked = re.compile(f"[{re.escape(''.join(marks))}]").search
        self._ending = cache(lambda name: re.compile(self._source(name), re.IGNORECASE))

    def _source(self, name: str) -> str:
        endings = rf"{_any_of(self._loose)}{{1,3}}(?:(?![\w-])|(?<=['’]))"
        if name == "inner":
            endings = rf"{_any_of(self._linking)}[\w-]*\w|{_any_of(self._inner)}(?![\w-])"
        return rf"(?<!{_LETTER})({_LETTER}{{1,40}})({endings})"

    def mended(self, chunks: list[str], shapes: Iterator[Shape]) -> Iterator[Shape]:
        found = list(shapes)
        for at, chunk in enumerate(chunks if self._quotatives else ()):
            if self._is_quotative(chunk):
                found[at] = found[at]._replace(opening=Opening.TRAILER)
        for at in compress(count(), map(self._marked, chunks)):
            if not (chunk := chunks[at]).isalpha() and len(chunk) <= _LONGEST:
                found[at] = self._mended(chunk, found[at])
        return iter(found)

    def _is_quotative(self, chunk: str) -> bool:
        """Whether it starts as what follows a quotation does. One kana may well start a word."""
        found = (own for own in self._quotatives if chunk.startswith(own))
        return any(own[1:] or not "\u3041" <= chunk[1:2] <= "\u3096" for own in found)

    def _mended(self, chunk: str, shape: Shape) -> Shape:
        if chunk[0] in self._closers and not any(map(str.isalnum, chunk)):
            return shape._replace(opening=Opening.TRAILER)
        tokens, stopped = [], chunk.rstrip(",;:)»”")
        if stopped.endswith("."):
            word = re.split(r"[^\w.]", stopped)[-1]
            if word in self._closings:
                tokens = [(len(stopped) - len(word), len(stopped))]
                if stopped == chunk:
                    closing = self._closings[word]
                    shape = shape._replace(closing=closing, stop=int(closing == Closing.LABEL))
            elif stopped[:-1].isalpha():
                return shape
        if self._inner and (found := self._ending("inner").search(chunk)):
            tokens.append(found.span())
        elif self._loose and (found := self._ending("loose").search(chunk)):
            tokens += self._loosened(found)
        if not tokens:
            return shape
        cuts = {len(chunk) - place for place in shape.cuts}
        for start, end in tokens:
            cuts = (cuts - set(range(start, end))) | {start, end}
        places = (len(chunk) - at for at in sorted(cuts) if 0 < at < len(chunk))
        return shape._replace(cuts=tuple(places))

    def _loosened(self, found: re.Match[str]) -> list[tuple[int, int]]:
        """They come off a verb, unless all of it is a word, as "rendez-vous" is."""
        if not self._dictionary:
            return []
        whole, host = self._dictionary.entries([found[0], found[1]])
        if whole or not (found[1].lower() in self._hosts or _is_verb(self._dictionary, host, ())):
            return []
        endings = re.findall(_any_of(self._loose), found[2], re.IGNORECASE)
        edges = [*accumulate(map(len, endings), initial=found.start(2))]
        return [(edges[at], edges[at + 1]) for at in range(len(endings))]


class ListedClitics:
    """They come off only a verb form that takes them, and never off a word of the dictionary."""

    def __init__(self, part: Part, dictionary: Dictionary) -> None:
        pieces, self._tokens = words_in(part, "clitics"), words_in(part, "multiwords")
        self._inventory = Inventory(pieces, bool(part.description.get("drops_stress")))
        self._endings = tuple({own[max(own.rfind("-"), 0) :] for own in self._inventory.endings})
        self._dictionary, hosts = dictionary, _strings(part, "hosts")
        self._is_host = cache(lambda entry: int(_is_verb(dictionary, entry, hosts)))

    def _class_of(self, word: str) -> int:
        return self._is_host(self._dictionary.entries([word])[0])

    def splits(self, forms: Sequence[str], tokens: Sequence[str]) -> dict[int, list[str]]:
        """By place, the words of those that have several. `forms` are the `tokens`, folded."""
        places = [at for at, form in enumerate(forms) if form.endswith(self._endings)]
        entries, found = self._dictionary.entries([forms[at] for at in places]), {}
        for at in (at for at, entry in zip(places, entries, strict=True) if not entry):
            readings = self._inventory.readings(forms[at], self._class_of)
            if verbs := [own for own in readings if own.host_class]:
                found[at] = self._inventory.words_of(max(verbs, key=lambda own: len(own.stem)))
        for spelt in (own for own in (forms, tokens) if not self._tokens.keys().isdisjoint(own)):
            found |= {at: self._tokens[own] for at, own in enumerate(spelt) if own in self._tokens}
        return found


def listed_clitics(orthography: Part | None, dictionary: Dictionary | None) -> ListedClitics | None:
    has_any = orthography and orthography.description.get("clitics")
    return (
        ListedClitics(orthography, dictionary) if orthography and dictionary and has_any else None
    )
