"""NLTK's tagging calls. Only `nltk_tagger` needs NLTK itself."""

from __future__ import annotations

from collections.abc import Iterable
from typing import TYPE_CHECKING

from wordclass.core import tagsets
from wordclass.errors import Error, InputError, MissingExtraError
from wordclass.files.access import PathLike
from wordclass.integrations.old_treebank import Tagged, tag_tokens, token_lists
from wordclass.tagger import Tagger, load, shared

if TYPE_CHECKING:
    from wordclass.integrations.nltk_adapter import NLTKTagger


class LanguageError(Error, NotImplementedError):
    """There is no bundled model for a language. NLTK raises NotImplementedError for that."""


def _wants_universal(tagset: str | None) -> bool:
    if tagset and tagset not in ("universal", "wsj", "en-ptb"):
        raise InputError(f"no tagset {tagset!r}. Give 'universal', or None for Penn Treebank tags")
    return tagset == "universal"


def pos_tag(tokens: Iterable[str], tagset: str | None = None, lang: str = "eng") -> Tagged:
    """`nltk.pos_tag`: a (token, tag) pair for each token, with NLTK's 45 tags and conventions.

    Args:
        tokens: those of one sentence or of a whole text, as `nltk.word_tokenize` gives them.
        tagset: "universal" for the 12 universal tags.
        lang: "eng". For another language, give a model to `nltk_tagger`.
    """
    return pos_tag_sents([tokens], tagset, lang)[0]


def pos_tag_sents(
    sentences: Iterable[Iterable[str]], tagset: str | None = None, lang: str = "eng"
) -> list[Tagged]:
    """`nltk.pos_tag_sents`: `pos_tag` for each list of tokens, and faster than a call for each."""
    if lang != "eng":
        raise LanguageError(
            f"the bundled model is for lang='eng', not {lang!r}. "
            "Give wordclass.nltk_tagger() another language, such as 'ru', or a model of your own"
        )
    universal = _wants_universal(tagset)
    tagged = tag_tokens(shared(), token_lists(sentences))
    if universal:
        return [[(t, tagsets.universal12(tag) or "X") for t, tag in pairs] for pairs in tagged]
    return list(tagged)


def nltk_tagger(model: PathLike | Tagger = "en") -> NLTKTagger:
    """An installed language, a model file or a Tagger as an `nltk.tag.TaggerI`.

    The English model, and any adapted from it, tags as `pos_tag` does. Other models give their
    own XPOS, or else UPOS.
    """
    try:
        from wordclass.integrations.nltk_adapter import NLTKTagger
    except ModuleNotFoundError as error:
        raise MissingExtraError(f"nltk_tagger needs {error.name}: pip install nltk") from None
    return NLTKTagger(model if isinstance(model, Tagger) else load(model))


nltk_tagger.__module__ = "wordclass"  # for pickles
