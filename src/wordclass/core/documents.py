"""A text with its sentences."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from itertools import chain
from typing import Any, overload

from wordclass import core
from wordclass.core.phrases import Span
from wordclass.core.views import Sentence, Token, chosen
from wordclass.former import public


@public
class Document(Sequence[Token]):
    """A text and its sentences. It is a sequence of `Token`.

    Attributes:
        text: the text, exactly as it was given.
        sentences: a list of `Sentence`.
        language: the installed language that tagged it, such as "de". It is None for a model
            file, and where no installed language fits the text.
    """

    __slots__ = ("_columns", "_tokens", "language", "sentences", "text")

    def __init__(self, text: str, sentences: list[Sentence], language: str | None = None) -> None:
        self.text, self.language = text, language
        self.sentences = sentences
        self._tokens: list[Token] | None = None
        self._columns: tuple[str, ...] = ()  # the model's, where no sentence is there to tell

    def __setstate__(self, state: tuple[None, dict[str, Any]]) -> None:
        for name, value in ({"language": None, "_columns": ()} | state[1]).items():
            setattr(self, name, value)

    @property
    def tokens(self) -> list[Token]:
        """Every sentence's tokens, in order."""
        if self._tokens is None:
            self._tokens = [*chain.from_iterable(self.sentences)]
        return self._tokens

    def _spans(self, column: str, lists: list[list[Span] | None]) -> list[Span] | None:
        if column not in self._columns and lists.count(None) == len(lists):
            return None
        return [*chain.from_iterable(filter(None, lists))]

    @property
    def entities(self) -> list[Span] | None:
        """Every sentence's names, in order; None if the model finds no names."""
        return self._spans("entity", [own.entities for own in self.sentences])

    @property
    def noun_phrases(self) -> list[Span] | None:
        """Every sentence's noun phrases, in order; None if the model finds no chunks."""
        return self._spans("chunk", [own.noun_phrases for own in self.sentences])

    def __len__(self) -> int:
        return sum(map(len, self.sentences)) if self._tokens is None else len(self._tokens)

    @overload
    def __getitem__(self, index: int) -> Token: ...
    @overload
    def __getitem__(self, index: slice) -> list[Token]: ...
    def __getitem__(self, index: int | slice) -> Token | list[Token]:
        found = chosen(index, len(self.tokens), "document")
        return self.tokens[found if isinstance(found, int) else index]

    def __iter__(self) -> Iterator[Token]:
        return iter(self.tokens)

    def __repr__(self) -> str:
        text = self.text if len(self.text) <= 60 else self.text[:57] + "..."
        count = len(self.sentences)
        return f"Document({text!r}, {count} sentence{'s' * (count != 1)})"

    def _repr_html_(self) -> str:
        return core.notebook_view(self.sentences)
