"""Model-labelled names, from a small head over a frozen encoder.

A corpus of names is small, and an encoder knows many more. Frozen, it reads each sentence once.
"""

import random
from collections import Counter
from collections.abc import Iterable, Iterator
from pathlib import Path

import torch
from torch import Tensor, nn
from torch.nn.utils.rnn import pad_sequence

import wordclass
from wordclass import Sentence
from wordclass.training.distillation.acceleration import accelerate
from wordclass.training.distillation.teacher import Teacher, batches_by_length, tokens_of
from wordclass.training.loop import Loop

ENCODER, LAYERS, WIDTH = "FacebookAI/xlm-roberta-base", 8, 768
WORDS = 200_000  # of untagged text, to label
MOST_USES = 2  # of a word with a capital, or a novel's hero would fill them
LONGEST = 35  # words in a sentence
UNITS, EPOCHS, BATCH, RATE = 192, 6, 24, 0.003


class Head(nn.Module):
    def __init__(self, sample: Tensor, labels: int) -> None:
        super().__init__()
        self.mean, self.spread = sample.mean(0), sample.std(0)
        self.narrow, self.output = nn.Linear(WIDTH, UNITS), nn.Linear(UNITS, labels)
        self.context = nn.LSTM(UNITS, UNITS // 2, bidirectional=True, batch_first=True)
        self.dropout = nn.Dropout(0.25)

    def forward(self, states: list[Tensor]) -> Tensor:
        """Scores [sentences, longest, labels]."""
        x = (pad_sequence(states, batch_first=True).float() - self.mean) / self.spread
        x = self.narrow(self.dropout(x)).relu()
        return self.output(self.dropout(x + self.context(x)[0]))


@torch.no_grad()
def states_of(sentences: list[list[str]]) -> tuple[Tensor, ...]:
    """Each sentence's [words, WIDTH]."""
    encoder = Teacher(ENCODER, WIDTH, LAYERS).eval()
    nn.init.eye_(encoder.classifier.weight)
    nn.init.zeros_(encoder.classifier.bias)
    accelerate(encoder, batches_by_length(encoder.windows(sentences[::100]), 512))
    found = torch.empty(sum(map(len, sentences)), WIDTH, dtype=torch.float16)
    for batch in batches_by_length(encoder.windows(sentences), 512):
        found[tokens_of(batch)] = encoder(batch).half()
    return found.split([*map(len, sentences)])


def trained_head(states: tuple[Tensor, ...], targets: list[Tensor], labels: int) -> Head:
    head = Head(torch.cat(states[::10]).float(), labels)
    order = sorted(range(len(states)), key=lambda at: len(states[at]))
    batches = [order[first : first + BATCH] for first in range(0, len(order), BATCH)]

    def loss(batch: list[int], _: object) -> Tensor:
        right = pad_sequence([targets[at] for at in batch], batch_first=True, padding_value=-100)
        return nn.functional.cross_entropy(head([states[at] for at in batch]).mT, right)

    Loop(
        name="names",
        network=head,
        optimizers=[torch.optim.AdamW(head.parameters())],
        rate=RATE,
        epochs=EPOCHS,
        plan=lambda epoch: random.Random(epoch).sample(batches, len(batches)),
        loss=loss,
        seed=1,
        progress=True,
    ).run()
    return head


def capitalised(words: list[str]) -> list[str]:
    return [word for word in words[1:] if word[0].isupper()]


def with_new_names(sentences: Iterable[list[str]]) -> Iterator[list[str]]:
    uses, total = Counter[str](), 0
    for words in sentences:
        is_new = any(uses[word] < MOST_USES for word in capitalised(words))
        if is_new and len(words) <= LONGEST and total < WORDS:
            uses.update(capitalised(words))
            total += len(words)
            yield words


def write_taught(corpus: Path, tagged: list[Sentence], texts: list[Path], output: Path) -> None:
    """The `corpus` of names, after the `tagged` sentences and some of `texts`, model-labelled."""
    torch.manual_seed(1)
    gold = [(own.words, [token.entity for token in own]) for own in wordclass.read(corpus)]
    lessons = [(words, own) for words, own in gold if capitalised(words) or set(own) != {"O"}]
    drawn = [own.words for own in wordclass.read(texts, "words")]
    random.Random(1).shuffle(drawn)
    wanted = [*(own.words for own in tagged), *with_new_names(drawn)]
    states = states_of([*(words for words, _ in lessons), *wanted])
    labels = sorted({label for _, own in gold for label in own})
    targets = [torch.tensor([*map(labels.index, own)]) for _, own in lessons]
    head, taught = trained_head(states[: len(lessons)], targets, len(labels)), []
    for words, own in zip(wanted, states[len(lessons) :], strict=True):
        found = ["O"]
        for label in (labels[at] for at in head([own])[0].argmax(1).tolist()):
            # A name goes on as it began, and begins with a B.
            is_inside = label[0] == "I" and found[-1] != "O"
            found.append("I" + found[-1][1:] if is_inside else label.replace("I-", "B-"))
        taught.append((words, found[1:]))
    rows = (("\t".join(row) + "\n" for row in zip(*own, strict=True)) for own in taught + gold)
    output.write_text("".join("".join(own) + "\n" for own in rows), "utf-8")
