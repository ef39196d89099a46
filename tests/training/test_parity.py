"""Every preset and non-linearity learns, and tags alike in PyTorch and on every engine."""

import numpy as np
import pytest
import torch
from training.corpora import DEV, run_of

import wordclass
from wordclass import native
from wordclass.models.architecture import ACTIVATIONS
from wordclass.training.losses import LogPartition
from wordclass.training.settings import PRESETS
from wordclass.training.validation import predict

NARROW = {"word_size": 12, "hidden": 24, "dropout": 0, "learning_rate": 0.04, "batch_size": 70}
CASES = {name: (name, {"learning_rate": 0.1} if "-linear" in name else {}) for name in PRESETS}
CASES |= {name: ("deep", NARROW | {"activation": name, "hidden": (24, 20)}) for name in ACTIVATIONS}
CASES["sigmoid"][1].update(learning_rate=0.08, epochs=6)
CASES |= {
    "squared-hinge": ("bilinear", {"loss": "squared-hinge", "window": 3}),
    "sgd": ("window-linear", {"optimizer": "sgd", "learning_rate": None, "penalty": 1e-4}),
    "sparse-and-bilinear": ("log-bilinear", {"sparse": "word", "property_size": 6}),
    "second-stage": ("collobert", NARROW | {"second_stage": 16, "threshold": 1}),
    "sequence-default": ("default", NARROW | {"loss": "sentence"}),
}
# Words that training never saw, and a sentence shorter than any window.
UNSEEN = [
    wordclass.Sentence(words, upos=["NOUN"] * len(words))
    for words in (["The", "re-run", "42", "naïveish", "x" * 40, "."], ["walks"])
]


def probabilities_in_torch(network, batch, sharpness):
    output = network(batch)
    scores = output.scores * sharpness[0]
    if network.layout.second:
        scores = network.revise(output, batch, torch.arange(len(scores))) * sharpness[1]
    if network.transitions is None:
        return scores.detach().softmax(1).numpy()
    total = LogPartition.apply(scores, network.transitions * sharpness[0], batch.lengths).sum()
    return torch.autograd.grad(total, scores)[0].numpy()


@pytest.mark.parametrize("case", CASES)
def test_a_trained_network_and_its_export_agree(case, monkeypatch, tmp_path):
    preset, changes = CASES[case]
    sentences = DEV + UNSEEN
    run = run_of(preset, dev=sentences, **{"learning_rate": 0.01} | changes)
    loop = run.prepare()
    loop.run()
    run.export(loop.history).save(tmp_path / "model")
    model = wordclass.load(tmp_path / "model")._model
    # One word alone cannot tell "walks" the noun from "walks" the verb.
    assert model.card["dev"]["upos"] > (75 if run.settings.window == 1 else 88)

    network = loop.network.eval()
    batch = run.sampler.draw(run.validation.examples, np.arange(len(sentences)), None)
    expected = probabilities_in_torch(network, batch, model.sharpness)
    chosen = predict(network, batch, model.sharpness[0])
    # The engine alone knows that letters are never punctuation.
    barred = expected @ model.arrays["punctuation"]
    alike = (barred < 0.01) | ~np.array([w.isalpha() for s in sentences for w in s.words])
    clear = alike & (expected.max(1) > 0.6)
    assert clear.mean() > 0.4
    for engine in native.available_engines():
        monkeypatch.setenv(native.ENGINE_VARIABLE, engine)
        tagged = wordclass.load(tmp_path / "model").tag_sentences(s.words for s in sentences)
        tokens = [token for sentence in tagged for token in sentence]
        labels = np.array([model.labels.index((t.upos, t.xpos, None)) for t in tokens])
        gaps = np.abs(expected[np.arange(len(tokens)), labels] - [t.confidence for t in tokens])
        # Rounding can push a step unit over its edge, and then the whole unit changes.
        assert (labels == chosen)[clear].mean() >= (0.98 if case == "step" else 1), engine
        assert gaps[alike].mean() < 0.01, engine
        assert np.quantile(gaps[alike], 0.95 if case == "step" else 1) < 0.1, engine
