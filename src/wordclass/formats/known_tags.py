"""What a corpus's first tags show of all of them: their tag set, and whether they are tags."""

import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain

from wordclass.core.storage import set_column
from wordclass.core.tagsets import PENN, UPOS
from wordclass.core.views import Sentence
from wordclass.errors import InputError
from wordclass.formats.notes import NO_VALUE, UNLABELLED, annotate, one_tag_of
from wordclass.formats.streams import Input, excerpt

KNOWN_TAGS = {*PENN, *UPOS}
_SAMPLE = 200  # words
# Sejong's and AfriBooms's tag sets have NA among such tags. STTS and TreeTagger's French have none.
_KIN_OF_NA = re.compile(r"(?!(NA|NE|NN|NAM|NOM|NUM)$)N[A-Z]{1,2}")


def are_universal(tags: Iterable[object]) -> bool:
    """Whether they are UPOS, but for a slip or two. The 12 older universal tags are not."""
    given = [tag for tag in tags if tag and tag != UNLABELLED and str(tag) not in NO_VALUE]
    strangers = [tag for tag in given if str(tag) not in UPOS]
    if "." in strangers or "PRT" in strangers or all(tag in ("SYM", "X") for tag in given):
        return False  # many tag sets have those two
    return len(strangers) <= max(len(given) // 10, len(given) > 3)


def are_known(tags: Sequence[str]) -> bool:
    """Whether most are Penn's or universal. Punctuation is no evidence, as words look the same."""
    lettered = [tag for tag in tags if tag.lower() != tag.upper()]
    return 2 * sum(map(KNOWN_TAGS.__contains__, lettered)) > len(lettered)


def _are_swapped(words: list[str], tags: list[str]) -> bool:
    if are_known(tags):
        return False
    are_codes = are_known(words) or ("".join(words).isupper() and len(set(words)) < len(set(tags)))
    if len(words) > 2 and are_codes and 2 * sum(t != t.upper() for t in tags) > len(tags):
        return True
    return len(set(tags)) > max(20, 1.5 * len(set(words)))


def _sample(source: Input, first: Sentence, rest: Iterator[Sentence]) -> list[Sentence]:
    """A slow pipe is not waited for."""
    sample, size = [first], len(first)
    while size < _SAMPLE and not source.is_idle() and (more := next(rest, None)) is not None:
        sample.append(more)
        size += len(more) + 1
    return sample


def settled(source: Input, sentences: Iterator[Sentence], is_told: bool) -> Iterator[Sentence]:
    """Readers take a file's one tag for XPOS. Unless the user has told, its cells decide here."""
    for first in sentences:
        if first.xpos:
            break
        yield first
    else:
        return
    sample = _sample(source, first, sentences)
    pairs = (zip(own.words, own.xpos, strict=True) for own in sample if own.xpos)
    tagged = [(word, tag) for word, tag in chain.from_iterable(pairs) if tag]
    words, tags = [word for word, _ in tagged], [tag for _, tag in tagged]
    if not is_told and _are_swapped(words, tags):
        raise InputError(
            f"{source.name}: its tags seem to be words, as {excerpt(tags[0])} is the tag of "
            f"{excerpt(words[0])}. Put each word before its tag, or choose with --word-column and "
            "--tag-column; if they are tags, give --input-tags xpos"
        )
    is_upos = not is_told and are_universal(map(str.upper, tags))
    has_na = not are_known(tags) and any(map(_KIN_OF_NA.fullmatch, tags))
    for sentence in chain(sample, sentences):
        if not has_na and "NA" in (sentence.xpos or ()):
            own = [None if tag == "NA" else tag for tag in sentence.xpos]
            set_column(sentence, "xpos", own if any(own) else None)
        if is_upos and one_tag_of(sentence) and sentence.upos in (None, sentence.xpos):
            upos = [tag and tag.upper() for tag in sentence.xpos or ()]
            set_column(sentence, "upos", upos or None)
            set_column(sentence, "xpos", None)
            annotate(sentence).one_tag = "upos"
        yield sentence
