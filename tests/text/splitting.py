"""Splits in forms that are easy to read and compare."""

from itertools import pairwise

from wordclass.splitting import Tokenizer, chunks
from wordclass.splitting.pieces import cut

ENGLISH, GENERIC = Tokenizer("english"), Tokenizer("generic")


def shown(text, tokenizer=ENGLISH, layout="text"):
    """Spaces part tokens, "+" the parts of a multiword token, and " | " sentences."""
    batch = tokenizer.split(text, layout)
    continues = batch.spans.continues_word
    return " | ".join(
        "".join(
            ("+" if joined else " ") + word
            for joined, word in zip(continues[a:b], batch.words_of(at), strict=True)
        )[1:]
        for at, (a, b) in enumerate(pairwise(batch.bounds))
    )


def streamed(tokenizer, parts, layout="text"):
    for piece in filter(None, cut(lambda: tokenizer, parts, layout)):
        yield piece.batch or tokenizer.split(piece.text, layout, piece.resumes)


def sentences(batch):
    """All that is known of each sentence, free of where its batch starts."""
    excerpts = map(batch.spans.excerpt, range(len(batch.bounds) - 1))
    return [
        (e.text, *(a.tolist() for a in (e.starts, e.ends, e.continues_word, e.opens_paragraph)))
        for e in excerpts
    ]


def check_offsets(text, batch):
    """The tokens are in order, hold no space at an edge, and leave out nothing visible."""
    spans = batch.spans
    assert spans.text == text
    assert (spans.starts < spans.ends).all()
    assert spans.bounds[0] == 0
    assert spans.bounds[-1] == len(spans.starts)
    assert all(a < b for a, b in pairwise(spans.bounds))
    assert not spans.continues_word[spans.bounds[:-1]].any()
    assert all(word and word == word.strip() for word in batch.words.values())
    ranges = dict.fromkeys(zip(spans.starts.tolist(), spans.ends.tolist(), strict=True))
    respelt = 0 if spans.respelt is None else spans.respelt.sum()
    assert len(spans.starts) - len(ranges) <= respelt  # they share their token's
    for (_, end), (start, _) in pairwise([(0, 0), *ranges, (len(text), None)]):
        assert end <= start
        assert all(c.isspace() or c in chunks.NOT_INK for c in set(text[end:start]))
