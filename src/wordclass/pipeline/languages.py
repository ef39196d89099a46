"""From a model to its pipeline, and from a text to the installed model that suits it."""

from __future__ import annotations

from dataclasses import replace
from functools import cache, cached_property, partial
from typing import TYPE_CHECKING, Any

from wordclass.core.columns import COLUMNS, tag_spellings
from wordclass.errors import LexiconError
from wordclass.models import READY, installed, locate
from wordclass.models.file import Model, read_model
from wordclass.models.parts import Part
from wordclass.pipeline.identifier import identify, sample
from wordclass.pipeline.predictor import Foreign, ModelPredictor, Predictor
from wordclass.pipeline.stages import Pipeline
from wordclass.splitting import Tokenizer
from wordclass.splitting.lexicon import Lexicon

if TYPE_CHECKING:
    pass

_LEXICON_PART = "lexicon"
_FAMILIAR = 0.55  # the share of a text's words that a model of its language has seen


@cache
def installed_model(name: str) -> Model:
    return read_model(locate(name), is_ours=name in ("en", *READY))


def lexicon_in(model: Model) -> Lexicon:
    return Lexicon.from_part(model.part(_LEXICON_PART))


def with_lexicon(model: Model, lexicon: Lexicon) -> Model:
    if lexicon == Lexicon():
        return model
    own = model.with_part(_LEXICON_PART, (lexicon_in(model) | lexicon).as_part())
    own.path = model.path
    return own


def _pipeline(
    tokenizer: str,
    part: Part | None,
    lexicon: Lexicon,
    predictor: Predictor,
    language: str | None,
    model: Model | None = None,
) -> Pipeline:
    given = lexicon.keep, lexicon.abbreviations, part, lexicon.multiwords, predictor.vocabularies
    words = (model.dictionary, model.knows) if model else ()
    return Pipeline(partial(Tokenizer, tokenizer, *given, *words), predictor, language)


def tokenizer_of(model: Model) -> Tokenizer:
    part = model.part("splitter")
    return Tokenizer(model.tokenizer, part=part, dictionary=model.dictionary, knows=model.knows)


def pipeline_for(model: Model, language: str | None = None) -> Pipeline:
    lexicon, part = lexicon_in(model), model.part("splitter") or Part({}, {})
    return _pipeline(
        model.tokenizer, part, lexicon, ModelPredictor(model, lexicon), language, model
    )


def _for_model(lexicon: Lexicon, model: Model) -> Lexicon:
    """Without the tags of other languages."""
    known = tag_spellings(model.labels) | {"": ""}

    def fits(tag: str) -> bool:
        return tag in known or tag.upper() in known

    tags = {word: tuple(filter(fits, own)) for word, own in lexicon.tags.items()}
    lemmas = {
        word: {tag: lemma for tag, lemma in own.items() if fits(tag)}
        for word, own in lexicon.lemmas.items()
        if "lemma" in model.columns
    }
    return replace(
        lexicon,
        tags={word: own for word, own in tags.items() if own},
        lemmas={word: own for word, own in lemmas.items() if own},
    )


class Languages:
    """The installed models, each loaded when a text first needs it. A pickle holds them all."""

    columns = tuple(COLUMNS)

    def __init__(self, lexicon: Lexicon, stored: dict[str, Model] | None = None) -> None:
        self._lexicon, self._stored = lexicon, stored
        self._pipelines: dict[str | None, Pipeline] = {}
        if lexicon.tags or lexicon.lemmas:
            self._check_lexicon()

    def state(self) -> dict[str, Any]:
        models = {name: self._plain(name) for name in self._names}
        stored = {name: (model.description, model.arrays) for name, model in models.items()}
        return {"lexicon": vars(self._lexicon), "models": stored}

    @classmethod
    def from_state(cls, state: dict[str, Any]) -> Languages:
        models = {name: Model(*stored) for name, stored in state["models"].items()}
        return cls(Lexicon(**state["lexicon"]), models)

    @cached_property
    def _names(self) -> list[str]:
        return list(self._stored or installed())

    def _plain(self, name: str) -> Model:
        return self._stored[name] if self._stored else installed_model(name)

    def _check_lexicon(self) -> None:
        """Each of its tags must be some language's."""
        own = (*self._lexicon.tags.values(), *self._lexicon.lemmas.values())
        unknown = {tag.upper() for tags in own for tag in tags if tag}
        try:
            pipeline_for(with_lexicon(self._plain("en"), self._lexicon))
        except LexiconError:
            if unknown.difference(*(tag_spellings(self._plain(n).labels) for n in self._names)):
                raise

    def model(self, name: str) -> Model:
        model = self._plain(name)
        return with_lexicon(model, _for_model(self._lexicon, model))

    def pipeline(self, name: str | None) -> Pipeline:
        """With None, the one for text that no model fits."""
        if name not in self._pipelines:
            self._pipelines[name] = (
                pipeline_for(self.model(name), name)
                if name
                else _pipeline("generic", None, self._lexicon, Foreign(), None)
            )
        return self._pipelines[name]

    def choose(self, text: str) -> tuple[str, bool]:
        """The text's language, and whether that is installed."""
        name, is_plain = identify(text)
        if name == "en":
            return name, True
        others = [own for own in self._names if own not in ("en", *READY)]
        if others and is_plain and name not in others:
            name = self._most_familiar(text, others + [name] * (name in self._names)) or name
        return (name, True) if name in self._names else (name, False) if is_plain else ("en", True)

    def _most_familiar(self, text: str, names: list[str]) -> str | None:
        """The identifier cannot know what others publish, but a model knows its own words."""
        words = [word for word in sample(text).split() if word.isalpha() and not word.istitle()]
        if len(words) < 4:
            return None
        share, name = max(
            ((self._plain(name).tag_counts(words, "upos") > 0).mean(), name) for name in names
        )
        return name if share >= _FAMILIAR else None
