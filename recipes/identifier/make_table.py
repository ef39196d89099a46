"""Makes the table that tells languages apart, from the word frequencies of wordfreq 3.1.1.

    pip install wordfreq==3.1.1 && python recipes/identifier/make_table.py

It fits a softmax over the languages to single words, so that a text's words can be summed.
"""

import unicodedata

import numpy as np
import torch
import wordfreq
from safetensors.numpy import save_file

from wordclass.pipeline import identifier as ours

WORDS_A_LANGUAGE, UPDATES, BATCH = 30_000, 2500, 4096
MARKS = ".,;:!?'\"()-*¿¡«»\xad"
ABOUT = (
    "Fitted to wordfreq 3.1.1, by Robyn Speer (doi:10.5281/zenodo.7199437), whose data is "
    "CC BY-SA 4.0, and so is this table. models/identifier.md has its sources."
)


def entry(character: str) -> int:
    group, lower = unicodedata.category(character), character.casefold()[0]
    if character.isspace():
        return ours.SPACE
    if unicodedata.name(character, "").startswith(("LATIN", "CYRILLIC")) and group[0] == "L":
        return ord(lower) % ours.CAPITAL | ours.CAPITAL * character.isupper()
    is_mark = character in MARKS or (character > "\xff" and group[0] in "PMC")
    return ours.MARK if is_mark else ours.SPOILS


def frequencies(language: str) -> dict[str, float]:
    if language == ours.UNKNOWN:  # made-up syllables, which fit a strange language best
        draw = np.random.default_rng(0).choice
        parts = [own + vowel for own in ["", *"bdfghjklmnprstwxyz", "ng"] for vowel in "aaeiou"]
        return {"".join(draw(parts, draw([1, 2, 3, 4]))): 1.0 for _ in range(WORDS_A_LANGUAGE)}
    listed = wordfreq.get_frequency_dict(language, "small")
    own = {word: listed[word] for word in wordfreq.top_n_list(language, WORDS_A_LANGUAGE, "small")}
    if language == "de":  # wordfreq has "ss" for "ß", where the letters have one "s"
        own |= {word.replace("ss", "s"): own[word] / 3 for word in own if "ss" in word} | own
    return own


def main() -> None:
    torch.manual_seed(0)
    letters = np.array([entry(chr(code)) for code in range(0x2100)], np.uint16)
    count, rows, labels, shares = 2**ours.ROW_BITS, [], [], []
    for label, language in enumerate(ours.LANGUAGES):
        listed = frequencies(language).items()
        words = [(word, share) for own, share in listed for word in ours.words_in(letters, own)]
        own = np.array([share for _, share in words]) ** 0.8  # rare words teach the letters
        shares += list(own / own.sum() * (4 if label < 7 else 1))
        labels += [label] * len(words)
        for word, _ in words:
            rows.append([*ours.rows_of(word), *[count] * ours.LONGEST][: ours.LONGEST + 2])
    table = torch.nn.EmbeddingBag(count + 1, len(ours.LANGUAGES), mode="sum", padding_idx=count)
    torch.nn.init.zeros_(table.weight)
    optimizer = torch.optim.AdamW(table.parameters(), 0.05, weight_decay=0.01)
    schedule = torch.optim.lr_scheduler.LinearLR(optimizer, 1, 0, UPDATES)
    x, y, limits = torch.tensor(rows), torch.tensor(labels), torch.tensor(shares).cumsum(0)
    # With the priors as an offset, the table holds likelihoods alone.
    priors = torch.tensor([4.0] * 7 + [1.0] * (len(ours.LANGUAGES) - 7)).log()
    for _ in range(UPDATES):
        drawn = torch.searchsorted(limits, torch.rand(BATCH, dtype=limits.dtype) * limits[-1])
        optimizer.zero_grad()
        torch.nn.functional.cross_entropy(table(x[drawn]) + priors, y[drawn]).backward()
        optimizer.step()
        schedule.step()
    weights = (table.weight[:-1] * ours.STEPS).round().clip(-127, 127).to(torch.int8).numpy()
    save_file({"letters": letters, "table": weights}, ours.TABLE, {"about": ABOUT})


if __name__ == "__main__":
    main()
