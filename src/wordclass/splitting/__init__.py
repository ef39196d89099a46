"""Tokens and sentences from raw text."""

from wordclass.core.spans import TOKENIZERS
from wordclass.splitting.tokenizer import Tokenizer

__all__ = ["TOKENIZERS", "Tokenizer"]
