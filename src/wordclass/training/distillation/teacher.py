"""The teacher: a Hugging Face encoder with classifiers on each word's first piece."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass

import torch
from torch import Tensor, nn
from transformers import AutoConfig, AutoModel, AutoTokenizer

from wordclass.errors import InputError

# A huge word must not fill a window: its first and last pieces say all that matters.
_MOST_PIECES_A_WORD = 12
_MOST_PIECES_A_WINDOW = 256


@dataclass(frozen=True)
class Window:
    """As much of a sentence as the encoder takes at once."""

    pieces: list[int]
    firsts: list[int]  # where each word that this window labels starts in `pieces`
    token: int  # the number of the first such word, counted over all the sentences


class Teacher(nn.Module):
    def __init__(
        self,
        name: str,
        label_count: int,
        layers: int | None = None,
        drops_spaces: bool = True,
        heads: Mapping[str, list[str]] | None = None,  # other columns, with their values
    ) -> None:
        super().__init__()
        try:
            config = AutoConfig.from_pretrained(name)
            if layers is not None:
                config.num_hidden_layers = min(layers, config.num_hidden_layers)
            self.tokenizer = AutoTokenizer.from_pretrained(name)
            self.encoder = AutoModel.from_pretrained(name, config=config, dtype=torch.float32)
        except Exception as error:  # the hub, the disk and each architecture raise their own types
            reason = str(error).strip().partition("\n")[0]
            raise InputError(
                f"cannot load the teacher {name!r}: {reason}\n"
                "Give an encoder's folder, or its name on Hugging Face, such as "
                "FacebookAI/xlm-roberta-base"
            ) from None
        self._opening, self._closing = self.tokenizer.cls_token_id, self.tokenizer.sep_token_id
        if self._opening is None or self._closing is None or config.is_encoder_decoder:
            raise InputError(f"the teacher {name!r} is not an encoder such as BERT or RoBERTa")
        # RoBERTa keeps two positions for itself, and the opening and closing pieces take two.
        self._room = min(_MOST_PIECES_A_WINDOW, config.max_position_embeddings - 4)
        self._pieces: dict[str, list[int]] = {}
        self._space = self.tokenizer.get_vocab().get("▁") if drops_spaces else None
        self.heads = heads or {}
        self.head_sizes = [label_count, *map(len, self.heads.values())]
        self.classifier = nn.Linear(config.hidden_size, sum(self.head_sizes))
        self._freeze_bottom(config.num_hidden_layers)

    def _freeze_bottom(self, depth: int) -> None:
        """Frozen, the embeddings and lowest layers keep unseen words comparable with seen ones.

        They also need no gradients, which saves most of the memory and a sixth of the time.
        """
        self.encoder.get_input_embeddings().requires_grad_(False)
        for stack in self.encoder.modules():
            if isinstance(stack, nn.ModuleList) and len(stack) == depth > 1:
                self.encoder.requires_grad_(False)
                stack[depth // 4 :].requires_grad_(True)
                return

    def pieces(self, words: Sequence[str]) -> list[list[int]]:
        """Each word's pieces, as they are in the middle of a sentence."""
        new = list(dict.fromkeys(word for word in words if word not in self._pieces))
        if new:
            # The tokenizer refuses lone surrogates.
            spaced = [" " + word.encode("utf-8", "replace").decode() for word in new]
            found = self.tokenizer(spaced, add_special_tokens=False, split_special_tokens=True)
            half = max(1, min(_MOST_PIECES_A_WORD, self._room // 4) // 2)
            for word, ids in zip(new, found["input_ids"], strict=True):
                # SentencePiece puts a bare space before most punctuation and Japanese words.
                ids = ids[1:] if ids[1:] and ids[0] == self._space else ids
                kept = ids[:half] + ids[-half:] if len(ids) > 2 * half else ids
                self._pieces[word] = kept or [self.tokenizer.unk_token_id]
        return [self._pieces[word] for word in words]

    def windows(self, sentences: Sequence[Sequence[str]]) -> list[Window]:
        """Windows that label every word once. Those of a long sentence overlap, for context."""
        self.pieces([word for words in sentences for word in words])
        windows: list[Window] = []
        token = 0
        for words in sentences:
            windows += self._cover(self.pieces(words), token)
            token += len(words)
        return windows

    def _cover(self, words: list[list[int]], token: int) -> Iterator[Window]:
        margin = self._room // 4
        start = 0
        while start < len(words):
            left, size = start, 0
            while left and size + len(words[left - 1]) <= margin:
                left -= 1
                size += len(words[left])
            pieces, firsts = [self._opening], []
            right = left
            while right < len(words) and len(pieces) - 1 + len(words[right]) <= self._room:
                firsts.append(len(pieces))
                pieces += words[right]
                right += 1
            firsts = firsts[start - left :]
            if right < len(words):
                firsts = [first for first in firsts if first <= self._room - margin]
            yield Window([*pieces, self._closing], firsts, token + start)
            start += len(firsts)

    def forward(self, windows: Sequence[Window]) -> Tensor:
        """Scores [words, labels and then each head's values], for the windows' words in order."""
        device = self.classifier.weight.device
        longest = max(len(window.pieces) for window in windows)
        padding = self.tokenizer.pad_token_id or 0
        pieces = [window.pieces + [padding] * (longest - len(window.pieces)) for window in windows]
        lengths = torch.tensor([len(window.pieces) for window in windows])
        mask = torch.arange(longest) < lengths[:, None]  # [windows, longest]
        states = self.encoder(
            input_ids=torch.tensor(pieces, device=device), attention_mask=mask.to(device)
        ).last_hidden_state  # [windows, longest, width]
        firsts = [row * longest + at for row, window in enumerate(windows) for at in window.firsts]
        scores: Tensor = self.classifier(states.flatten(0, 1)[firsts])
        return scores.float()


def batches_by_length(windows: Sequence[Window], pieces: int) -> list[list[Window]]:
    """Batches of about `pieces` pieces with next to no padding."""
    batches: list[list[Window]] = []
    for window in sorted(windows, key=lambda window: len(window.pieces)):
        if not batches or (len(batches[-1]) + 1) * len(window.pieces) > pieces:
            batches.append([])
        batches[-1].append(window)
    return batches


def tokens_of(windows: Sequence[Window]) -> list[int]:
    """The numbers of the tokens that `Teacher.forward` scores."""
    return [window.token + at for window in windows for at in range(len(window.firsts))]
