"""What a corpus's first tags show of all of them: their tag set, and whether they are tags."""

import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, dropwhile, islice, repeat

from wordclass.core.tagsets import PENN, UPOS
from wordclass.errors import InputError
from wordclass.formats.corpora import Corpus
from wordclass.formats.notes import NO_VALUE, UNLABELLED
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


def _sample(corpora: list[Corpus]) -> list[tuple[str, str | None]]:
    """The words and their XPOS, from the first that has one."""
    pairs = (
        zip(own.words.values(), tags.values() if tags else repeat(None), strict=False)
        for own in corpora
        for tags in [own.column("xpos")]
    )
    return [*islice(dropwhile(lambda own: not own[1], chain.from_iterable(pairs)), _SAMPLE)]


def settled(source: Input, corpora: Iterator[Corpus], told: str | None) -> Iterator[Corpus]:
    """Readers take a file's one tag for XPOS. Unless the user has `told`, its cells decide here."""
    held: list[Corpus] = []
    for corpus in corpora:
        corpus.one_tag = corpus.one_tag and (told or "xpos")
        if not held and not corpus.column("xpos"):
            yield corpus
            continue
        held.append(corpus)
        if len(_sample(held)) == _SAMPLE or source.is_idle():  # a slow pipe is not waited for
            break
    tagged = [(word, tag) for word, tag in _sample(held) if tag]
    words, tags = [word for word, _ in tagged], [tag for _, tag in tagged]
    if not told and _are_swapped(words, tags):
        raise InputError(
            f"{source.name}: its tags seem to be words, as {excerpt(tags[0])} is the tag of "
            f"{excerpt(words[0])}. Put each word before its tag, or choose with --word-column and "
            "--tag-column; if they are tags, give --input-tags xpos"
        )
    is_upos = not told and are_universal(map(str.upper, tags))
    has_na = not are_known(tags) and any(map(_KIN_OF_NA.fullmatch, tags))
    for corpus in chain(held, corpora):
        corpus.has_na, corpus.one_tag = has_na, corpus.one_tag and (told or "xpos")
        if is_upos and corpus.one_tag:
            upos, own = corpus.column("upos"), corpus.column("xpos")
            if not upos or (own and upos.values() == own.values()):
                corpus.one_tag, corpus.in_capitals = "upos", True
        yield corpus
