"""The text that a corpus was made from, as far as the corpus tells."""

import re
from collections.abc import Callable, Iterator
from typing import NamedTuple

from wordclass.core.storage import spacing_of
from wordclass.core.views import Sentence
from wordclass.formats.conllu import Block
from wordclass.formats.notes import notes_of

_RANGE = re.compile(r"(\d+)-(\d+)\t")
_TEXT = re.compile(r"#\s*text\s*=(.*)")
_NEW_PARAGRAPH = re.compile(r"#\s*new(par|doc)\b")
_HAN_OR_KANA = re.compile("[\u3041-\u30ff\u3400-\u9fff]")


class SurfaceToken(NamedTuple):
    form: str
    words: int  # more than one in a multiword token, such as "don't" or the French "du"
    touches_next: bool


def surface_tokens(sentence: Sentence) -> list[SurfaceToken]:
    notes = notes_of(sentence)
    if isinstance(notes, Block):
        return list(_conllu_tokens(notes))
    if not (spacing := spacing_of(sentence)):
        return [SurfaceToken(word, 1, False) for word in sentence.words]
    tokens = spacing.tokens(sentence.words)
    return [SurfaceToken(form, len(places), touches) for form, places, touches in tokens]


def _conllu_tokens(block: Block) -> Iterator[SurfaceToken]:
    ranges = {int(found[1]): found for found in map(_RANGE.match, block.lines) if found}
    first, count = 1, len(block.places)
    while first <= count:
        found = ranges.get(first)
        last = min(max(first, int(found[2])), count) if found else first
        fields = (found.string if found else block.lines[block.places[first - 1]]).split("\t")
        yield SurfaceToken(fields[1], last - first + 1, "SpaceAfter=No" in fields[9].split("|"))
        first = last + 1


def implied_text(
    sentence: Sentence, spelt: Callable[[str], str] = str
) -> tuple[str, list[int], list[int]]:
    """The text that a corpus implies, and where each word starts and ends in it."""
    words, tokens = sentence.words, surface_tokens(sentence)
    if sum(token.words for token in tokens) != len(words):  # edited since it was read
        tokens = surface_tokens(Sentence(words))
    words, parts, size = [*map(spelt, words)], [], 0
    starts: list[int] = []
    ends: list[int] = []
    for form, count, touches in tokens:
        form, own = spelt(form), words[len(starts) : len(starts) + count]
        if count == 1 or "".join(own) == form:
            for word in own:
                parts.append(word)
                starts.append(size)
                ends.append(size := size + len(word))
        else:
            parts.append(form)
            starts += [size] * count
            ends += [size := size + len(form)] * count
        if not touches:
            parts.append(" ")
            size += 1
    return "".join(parts), starts, ends


def stated_text(sentence: Sentence) -> str | None:
    """What the sentence's `# text` says, if it has one."""
    return next(
        (found[1].strip() for found in map(_TEXT.match, notes_of(sentence).comments) if found), None
    )


def spaced_out(tokens: list[SurfaceToken]) -> str:
    return "".join(form + " " * (not touches) for form, _, touches in tokens).strip()


def own_text(sentence: Sentence, tokens: list[SurfaceToken]) -> str:
    """The `# text` if it has just the tokens' characters, and otherwise the tokens as spaced."""
    text, stated = spaced_out(tokens), stated_text(sentence)
    return stated if stated and "".join(stated.split()) == "".join(text.split()) else text


def space_before(sentence: Sentence, tokens: list[SurfaceToken]) -> str:
    """A blank line where a paragraph opens, nothing in Chinese or Japanese, or else a space."""
    spacing = spacing_of(sentence)
    if (
        notes_of(sentence).document is not None
        or (spacing and spacing.opens_paragraph)
        or any(map(_NEW_PARAGRAPH.match, notes_of(sentence).comments))
    ):
        return "\n\n"
    touching = sum(token.touches_next for token in tokens)
    unspaced = 2 * touching >= len(tokens) - 1 and any(_HAN_OR_KANA.search(t.form) for t in tokens)
    return "" if unspaced else " "


def raw_text(sentence: Sentence) -> str:
    """The sentence as it was written, after what parts it from the one before."""
    tokens = surface_tokens(sentence)
    return space_before(sentence, tokens) + own_text(sentence, tokens)


def has_touching_tokens(sentence: Sentence) -> bool:
    tokens = surface_tokens(sentence)
    return own_text(sentence, tokens).split() != " ".join(token.form for token in tokens).split()


def records_spacing(sentence: Sentence) -> bool:
    """Whether `raw_text` is more than the words with a space after each."""
    return any(map(_TEXT.match, notes_of(sentence).comments)) or any(
        token.touches_next for token in surface_tokens(sentence)
    )
