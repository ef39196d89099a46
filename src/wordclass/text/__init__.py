"""Tokens and sentences from raw text."""

from wordclass.text.tokenizer import TOKENIZERS, Tokenizer

__all__ = ["TOKENIZERS", "Tokenizer"]
