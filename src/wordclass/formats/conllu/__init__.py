"""CoNLL-U, as in universaldependencies.org/format.html, and CoNLL-U Plus (ext-format.html)."""

from wordclass.formats.conllu.blocks import Block, PlusBlock
from wordclass.formats.conllu.parsing import read
from wordclass.formats.conllu.printing import ConlluWriter as writer

__all__ = ["Block", "PlusBlock", "read", "writer"]
