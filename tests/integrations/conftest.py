import pytest

import wordclass

# A made-up language, whose tags and features no English model could give.
WORDS = {
    "mi": ("PRON", "p", "Person=1"),
    "lukin": ("VERB", "v", "_"),
    "soweli": ("NOUN", "n", "Number=Sing"),
    "e": ("MARKER", "m", "_"),
    ".": ("PUNCT", "z", "_"),
}


@pytest.fixture(scope="session")
def own_model(tmp_path_factory):
    sentence = wordclass.Sentence(WORDS, *zip(*WORDS.values(), strict=True))
    corpus = [sentence] * 100
    settings = {"preset": "word-linear", "columns": "upos,xpos,feats", "progress": False}
    path = tmp_path_factory.mktemp("model") / "own.safetensors"
    wordclass.train(corpus, dev=[sentence], epochs=5, **settings).save(path)
    return path
