"""A Tagger behind NLTK's `TaggerI`."""

from __future__ import annotations

from collections.abc import Iterable
from importlib import import_module
from typing import Any

from nltk.tag.sequential import SequentialBackoffTagger

from wordclass.core import tagsets
from wordclass.integrations.old_treebank import Tagged, tag_tokens, token_lists
from wordclass.tagger import Tagger, model_of


class NLTKTagger(SequentialBackoffTagger):  # type: ignore[misc]
    """Made by `wordclass.nltk_tagger`. Its base class lets it be another tagger's `backoff`."""

    def __init__(self, tagger: Tagger) -> None:
        super().__init__()
        self._tagger = tagger
        model = model_of(tagger)
        is_penn = all(xpos in tagsets.PENN for _, xpos, _ in model.labels)
        self._follows_web_treebank = is_penn and model.tokenizer == "english"
        self._last: tuple[list[str], Tagged] = [], []

    def __reduce__(self) -> tuple[Any, ...]:
        return import_module("wordclass").nltk_tagger, (self._tagger,)

    def choose_tag(self, tokens: list[str], index: int, history: list[str]) -> str:
        """The tag of `tokens[index]`."""
        last = self._last  # one read, as another thread may replace it
        if last[0] != tokens:  # NLTK asks token by token
            last = self._last = tokens[:], self.tag(tokens)
        return last[1][index][1]

    def tag(self, tokens: Iterable[str]) -> Tagged:
        """A (token, tag) pair for each token."""
        return self.tag_sents([tokens])[0]

    def tag_sents(self, sentences: Iterable[Iterable[str]]) -> list[Tagged]:
        """`tag` for each list of tokens."""
        if self._follows_web_treebank:
            return list(tag_tokens(self._tagger, token_lists(sentences)))
        return [
            [(token.text, token.xpos or token.upos or "X") for token in sentence]
            for sentence in self._tagger.tag_sentences(token_lists(sentences))
        ]
