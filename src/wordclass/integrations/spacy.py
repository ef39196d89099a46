"""The "wordclass" factory. spaCy imports this whenever it makes a pipeline, so it stays light."""

from importlib import import_module
from typing import Any

from spacy.language import Language


@Language.factory(
    "wordclass",
    default_config={"model": None, "lexicon": None, "entities": False, "noun_phrases": False},
    assigns=["token.tag", "token.pos", "token.morph", "token.lemma"],
    default_score_weights={"tag_acc": 0.5, "pos_acc": 0.5},
)
def make_component(
    nlp: Language,
    name: str,
    model: str | None,
    lexicon: str | None,
    entities: bool = False,
    noun_phrases: bool = False,
) -> Any:
    """The package's entry point, which pickles name. The model is by default the language's."""
    model = model or (nlp.lang if nlp.lang and nlp.lang != "xx" else "en")  # "xx" is no language
    spans = ("entity",) * entities + ("chunk",) * noun_phrases
    return import_module(f"{__name__}_component").Component(nlp, name, model, lexicon, spans)
