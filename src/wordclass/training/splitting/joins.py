"""Learns which spaces are inside a word, as most are in Vietnamese, and in "50 000" in French."""

from __future__ import annotations

import numpy as np

from wordclass.models.parts import Part
from wordclass.splitting.chunks import find_chunks
from wordclass.splitting.learnt.boundaries import CUT
from wordclass.splitting.learnt.letters import KINDS
from wordclass.splitting.word_finder import NO_VOCABULARY, TokenRow
from wordclass.training.splitting.gaps import GoldGaps, learn_gaps
from wordclass.training.splitting.written import Written

# A gap's place is the token after it.
_TEMPLATES = """
    key-2, key-1, key+0, key+1, key-2 key-1, key-1 key+0, key+0 key+1,
    kind-1 kind+0, kind-2 kind-1 kind+0 kind+1, key-1 kind+0 kind-1, kind-1 key+0 kind+0,
    begins+0, ends-1, inside+0, words+0 kind-1 kind+0, inside+0 inside-1 ends-2,
    inside+0 inside+1 begins+1, ends-1 inside+0 key+0, begins+0 inside+0 key-1,
    words-1 words+0, words+0 words+1, inside-1 inside+0 inside+1
"""


def learn_joins(written: Written) -> Part | None:
    text = written.text
    chunks = find_chunks(text)
    owners = written.starts.searchsorted(chunks.starts, "right") - 1
    inner = (chunks.starts > written.starts[owners]) & (chunks.starts < written.ends[owners])
    if not (later := (inner & (owners >= 0))[1:].nonzero()[0] + 1).size:
        return None
    starts = np.sort(np.append(written.starts, chunks.starts[later]))  # of the words' pieces
    ends = np.sort(np.append(written.ends, chunks.ends[later - 1]))
    pieces = (text[a:b] or " " for a, b in zip(starts.tolist(), ends.tolist(), strict=True))
    facts = np.array(list(map(NO_VOCABULARY.facts_of, pieces)), np.uint32)
    row = TokenRow.of(
        facts, starts.searchsorted(np.append(written.starts, len(text))[written.bounds])
    )
    units = row.units()
    cuts, telling = np.ones(len(units.keys), np.bool_), np.zeros(len(units.keys), np.bool_)
    cuts[row.places] = np.isin(starts, written.starts)
    telling[row.places[1:]] = starts[1:] > ends[:-1]
    apart = np.full((KINDS, KINDS), CUT, np.uint8)
    arrays = learn_gaps(GoldGaps(units, cuts, telling), apart, _TEMPLATES)
    return None if (arrays["verdicts"] == CUT).all() else Part({}, arrays)
