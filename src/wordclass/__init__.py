"""A fast, accurate part-of-speech tagger.

The names here are the whole public interface. Everything in a submodule is private.
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from wordclass import core, former
from wordclass.errors import Error

if TYPE_CHECKING:
    from wordclass.core.documents import Document
    from wordclass.core.phrases import Span
    from wordclass.core.views import Sentence, Token
    from wordclass.evaluation.evaluating import evaluate
    from wordclass.evaluation.ranking import compare
    from wordclass.formats import read, write
    from wordclass.integrations.nltk import nltk_tagger, pos_tag, pos_tag_sents
    from wordclass.integrations.spark_driver import tag_spark
    from wordclass.integrations.tables import table
    from wordclass.search.counts import collocates, frequencies, keywords
    from wordclass.search.finding import find
    from wordclass.tagger import Tagger, load, tag
    from wordclass.training.api import train

# Each name is imported on first use, so that a program pays only for what it calls.
_HOMES = {
    "Document": "core.documents",
    "Span": "core.phrases",
    "Sentence": "core.views",
    "Token": "core.views",
    "Tagger": "tagger",
    "load": "tagger",
    "tag": "tagger",
    "find": "search.finding",
    **dict.fromkeys(("frequencies", "keywords", "collocates"), "search.counts"),
    "read": "formats",
    "write": "formats",
    "train": "training.api",
    "evaluate": "evaluation.evaluating",
    "compare": "evaluation.ranking",
    "pos_tag": "integrations.nltk",
    "pos_tag_sents": "integrations.nltk",
    "nltk_tagger": "integrations.nltk",
    "table": "integrations.tables",
    "tag_spark": "integrations.spark_driver",
} | former.RESULTS

__all__ = [
    "Document",
    "Error",
    "Sentence",
    "Span",
    "Tagger",
    "Token",
    "collocates",
    "compare",
    "evaluate",
    "find",
    "frequencies",
    "keywords",
    "load",
    "nltk_tagger",
    "pos_tag",
    "pos_tag_sents",
    "read",
    "table",
    "tag",
    "tag_spark",
    "train",
    "write",
]


former.install()
core.notebook_view = lambda shown: import_module(f"{__name__}.display.pages").fragment(shown)
core.blank_source = lambda: import_module(f"{__name__}.formats.notes").Notes()
core.implied_text = lambda own: import_module(f"{__name__}.formats.surface").implied_text(own)


def __dir__() -> list[str]:
    return __all__


if not TYPE_CHECKING:

    def __getattr__(name: str) -> Any:
        if name == "__version__":
            return import_module("importlib.metadata").version(__name__)
        if name not in _HOMES:
            raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
        found = globals()[name] = getattr(import_module(f"{__name__}.{_HOMES[name]}"), name)
        return found
