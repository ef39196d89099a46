"""Corpora in and out: one module a format, with the reader beside the writer."""

from wordclass.formats.folders import expand
from wordclass.formats.inputs import read, read_corpus
from wordclass.formats.output import write
from wordclass.formats.streams import read_pieces

__all__ = ["expand", "read", "read_corpus", "read_pieces", "write"]
