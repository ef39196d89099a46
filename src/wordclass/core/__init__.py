"""What the pipeline hands on, and the views of it. Only this package knows how they are stored."""

from collections.abc import Callable, Sequence
from typing import Any

# These belong to layers above this one, so `wordclass` itself supplies them.
notebook_view: Callable[[Sequence[Any]], str]  # sentences as HTML
blank_source: Callable[[], Any]  # for a sentence that has none
implied_text: Callable[[Any], tuple[str, list[int], list[int]]]  # of a sentence of a corpus
