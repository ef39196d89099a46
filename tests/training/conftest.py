import pytest
from training.corpora import DEV, TRAIN, train

import wordclass


@pytest.fixture(scope="session")
def small_tagger():
    return train()


@pytest.fixture
def corpus_files(tmp_path):
    wordclass.write(TRAIN, tmp_path / "train.conllu")
    wordclass.write(DEV, tmp_path / "dev.conllu")
