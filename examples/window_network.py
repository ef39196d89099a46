"""Collobert's window network in NumPy alone, with its backward pass written out.

python examples/window_network.py TRAIN.conllu DEV.conllu
"""

import sys
from collections import Counter

import numpy as np

import wordclass

WINDOW, SIZE, HIDDEN = 5, 50, 300  # words seen at once, numbers for each, hidden units
EPOCHS, BATCH, RATE = 8, 16, 0.2
EDGE, UNSEEN = 0, 1  # the first rows of the embeddings
Array, Weights = np.ndarray, dict[str, np.ndarray]


def new_weights(words: int, tags: int, chance: np.random.Generator) -> Weights:
    return {
        "E": chance.normal(0, 0.1, (words, SIZE)),
        "W1": chance.normal(0, (WINDOW * SIZE) ** -0.5, (WINDOW * SIZE, HIDDEN)),
        "b1": np.zeros(HIDDEN),
        "W2": chance.normal(0, HIDDEN**-0.5, (HIDDEN, tags)),
        "b2": np.zeros(tags),
    }


def forward(w: Weights, windows: Array) -> tuple[Array, Array, Array]:
    x = w["E"][windows].reshape(len(windows), -1)  # [words, WINDOW * SIZE]
    h = np.clip(x @ w["W1"] + w["b1"], -1, 1)  # [words, HIDDEN]: hardtanh
    z = h @ w["W2"] + w["b2"]  # [words, tags]
    return x, h, z


def backward(w: Weights, windows: Array, right: Array) -> Weights:
    """The gradient of the mean cross-entropy. For E it is that of each row in `windows`."""
    x, h, z = forward(w, windows)
    dz = np.exp(z - z.max(1, keepdims=True))
    dz /= dz.sum(1, keepdims=True)  # softmax
    dz[np.arange(len(z)), right] -= 1  # less the right tag's one-hot vector
    dz /= len(z)
    dh = dz @ w["W2"].T * (abs(h) < 1)  # a clipped unit passes nothing back
    dx = (dh @ w["W1"].T).reshape(*windows.shape, SIZE)
    return {"E": dx, "W1": x.T @ dh, "b1": dh.sum(0), "W2": h.T @ dz, "b2": dz.sum(0)}


def step(w: Weights, windows: Array, right: Array, rate: float) -> None:
    gradients = backward(w, windows, right)
    np.subtract.at(w["E"], windows, rate * gradients.pop("E"))  # a word may recur
    for name, gradient in gradients.items():
        w[name] -= rate * gradient


def windows_of(sentences: list[wordclass.Sentence], rows: dict[str, int]) -> Array:
    """[words, WINDOW]: the rows of each word and its neighbours."""
    found, edge = [], [EDGE] * (WINDOW // 2)
    for sentence in sentences:
        padded = edge + [rows.get(word.lower(), UNSEEN) for word in sentence.words] + edge
        found += [padded[at : at + WINDOW] for at in range(len(sentence))]
    return np.array(found)


def main(train_file: str, dev_file: str) -> None:
    train, dev = list(wordclass.read(train_file)), list(wordclass.read(dev_file))
    counts = Counter(word.lower() for sentence in train for word in sentence.words)
    common = [word for word, count in counts.items() if count > 1]  # the rest train UNSEEN
    rows = {word: row for row, word in enumerate(common, 2)}
    tags, right = np.unique([tag for s in train for tag in s.upos], return_inverse=True)
    windows, chance = windows_of(train, rows), np.random.default_rng(1)
    w = new_weights(len(rows) + 2, len(tags), chance)
    for epoch in range(EPOCHS):
        for some in np.array_split(chance.permutation(len(right)), len(right) // BATCH):
            step(w, windows[some], right[some], RATE * (1 - epoch / EPOCHS))
        guesses = tags[forward(w, windows_of(dev, rows))[2].argmax(1)]
        accuracy = np.mean(guesses == [tag for sentence in dev for tag in sentence.upos])
        print(f"epoch {epoch + 1}: dev UPOS {accuracy:.2%}")


if __name__ == "__main__":
    main(*sys.argv[1:])
