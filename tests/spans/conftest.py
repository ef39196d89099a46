import pytest
from spans.named import conllu

import wordclass


@pytest.fixture(scope="session")
def model(tmp_path_factory):
    """The English model, with names and noun phrases."""
    folder = tmp_path_factory.mktemp("spans")
    (folder / "train.conllu").write_text(conllu(150))
    tagger = wordclass.train(
        folder / "train.conllu", init="en", columns="chunk,entity", progress=False
    )
    tagger.save(folder / "spans.model")
    return folder / "spans.model"


@pytest.fixture(scope="session")
def tagger(model):
    return wordclass.load(model)


@pytest.fixture
def read(tmp_path):
    def saved(text, name, **options):
        (tmp_path / name).write_bytes(text.encode())
        return list(wordclass.read(tmp_path / name, **options))

    return saved
