"""Checks the lists that a program makes sentences of."""

from collections.abc import Iterable

from wordclass.core.bio import parsed
from wordclass.core.columns import Tags
from wordclass.errors import ArgumentTypeError, InputError


def as_words(words: Iterable[str]) -> list[str]:
    """A list of one's own of `words`, or an error that says what was given instead."""
    if isinstance(words, str | bytes):
        raise ArgumentTypeError(
            f"expected a list of words, not a {type(words).__name__}. "
            "For raw text, use tag() or tag_texts()"
        )
    if not isinstance(words, Iterable):
        raise ArgumentTypeError(f"expected a list of words, not {type(words).__name__}")
    listed = list(words)
    for word in listed:
        if not isinstance(word, str):
            raise ArgumentTypeError(f"each word must be a str, not {type(word).__name__}: {word!r}")
    return listed


def as_tags(tags: Iterable[str | None], name: str, count: int) -> Tags:
    listed = None if isinstance(tags, str) or not isinstance(tags, Iterable) else list(tags)
    if listed is None or not all(tag is None or isinstance(tag, str) for tag in listed):
        raise ArgumentTypeError(f"{name} must be a list with a str or None for each word")
    if len(listed) != count:
        raise InputError(f"{name} has {len(listed)} tags for {count} words")
    return listed


def checked_labels(labels: Tags, name: str) -> Tags:
    for label in labels:
        if label is not None and not parsed(label):
            raise InputError(f'{name} must be like "B-PER", "I-PER" and "O", not {label!r}')
    return labels
