"""What the pipeline hands on, and the views of it. Only this package knows how they are stored."""

from collections.abc import Callable, Sequence
from typing import Any

# Sentences as HTML. Views are a layer above this one, so `wordclass` itself supplies it.
notebook_view: Callable[[Sequence[Any]], str]
