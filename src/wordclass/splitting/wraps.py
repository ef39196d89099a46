"""Japanese and Chinese wrap their lines anywhere, so such a line break is no space."""

from __future__ import annotations

import re
from collections.abc import Callable
from itertools import chain
from typing import TYPE_CHECKING

import numpy as np

from wordclass.core.batch import Batch

if TYPE_CHECKING:
    from wordclass.splitting.splitter import Edges

_LETTERS = (
    r"\u3005\u3041-\u30fa\u30fc-\u30ff\u3400-\u9fff\uf900-\ufaff\uff66-\uff9f\U00020000-\U0003134f"
)
_BEFORE, _AFTER = rf"[{_LETTERS}、，「『（]", rf"[{_LETTERS}、，。！？」』）]"
_PERHAPS = r"\n[ \t]*+[\u3001-\U0003134f]"  # much quicker to rule out
_WRAP = rf"(?<={_BEFORE})[ \t]*+\r?\n[ \t]*+(?={_AFTER})"
# Such a line is a heading or an item of a list, which its break ends.
_MARKED = r"[ \t]*+(?:#[^。！？]{,60}|[-*・•●■◆○※][^。！？]{,20})"


def _wraps(text: str) -> list[tuple[int, int]]:
    if text.isascii() or not re.search(_PERHAPS, text):
        return []
    marked, found = re.compile(_MARKED), (own.span() for own in re.finditer(_WRAP, text))
    return [
        own for own in found if not marked.fullmatch(text, text.rfind("\n", 0, own[0]) + 1, own[0])
    ]


def is_wrapped(before: str, after: str) -> bool:
    """Whether a line break between these two characters is no space."""
    return before > "\u3000" and bool(re.fullmatch(_BEFORE + _AFTER, before + after))


def without_wraps(text: str) -> str:
    return re.sub(_WRAP, "", text) if "\n" in text else text


def split_unwrapped(text: str, split: Callable[[str], tuple[Batch, Edges]]) -> tuple[Batch, Edges]:
    """Splits it without those breaks. A word is spelt without one, and its offsets cover it."""
    if not (found := _wraps(text)):
        return split(text)
    edges = [0, *chain(*found), len(text)]
    kept = map(text.__getitem__, map(slice, edges[::2], edges[1::2]))
    batch, (firsts, lasts) = split("".join(kept))
    starts, ends = np.array(found).T
    removed = np.append(0, (ends - starts).cumsum())  # [wraps + 1]: before each
    places = starts - removed[:-1]  # in the shorter text

    def moved(opening: np.ndarray, closing: np.ndarray) -> Edges:
        before = places.searchsorted(opening, "right"), places.searchsorted(closing)
        return np.stack([opening + removed[before[0]], closing + removed[before[1]]])

    spans = batch.spans
    assert spans
    starts, ends = moved(spans.starts, spans.ends)
    wraps = np.isin(spans.ends, places)
    batch.spans = spans._replace(text=text, starts=starts, ends=ends, wraps_after=wraps)
    return batch, moved(firsts, lasts)
