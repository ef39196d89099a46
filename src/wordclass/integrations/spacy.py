"""The "wordclass" factory. spaCy imports this whenever it makes a pipeline, so it stays light."""

from typing import Any

from spacy.language import Language


@Language.factory(
    "wordclass",
    default_config={"model": None, "lexicon": None},
    assigns=["token.tag", "token.pos", "token.morph", "token.lemma"],
    default_score_weights={"tag_acc": 0.5, "pos_acc": 0.5},
)
def make_component(nlp: Language, name: str, model: str | None, lexicon: str | None) -> Any:
    """`model` and `lexicon` are as in `wordclass.load`. By default the model is the language's."""
    from wordclass.integrations.spacy_component import Component

    model = model or (nlp.lang if nlp.lang and nlp.lang != "xx" else "en")  # "xx" is no language
    return Component(nlp, name, model, lexicon)
