"""Splits in forms that are easy to read and compare."""

from itertools import pairwise

from wordclass.splitting import Tokenizer, chunks
from wordclass.splitting.pieces import cut

ENGLISH, GENERIC = Tokenizer("english"), Tokenizer("generic")


def shown(text, tokenizer=ENGLISH, layout="text"):
    """Spaces part tokens, "+" the parts of a multiword token, and " | " sentences."""
    spans = tokenizer.split(text, layout)
    return " | ".join(
        "".join(
            ("+" if joined else " ") + word
            for joined, word in zip(spans.continues_word[a:b], spans.words(a, b), strict=True)
        )[1:]
        for a, b in pairwise(spans.bounds)
    )


def streamed(tokenizer, parts, layout="text"):
    for piece in filter(None, cut(lambda: tokenizer, parts, layout)):
        yield piece.spans or tokenizer.split(piece.text, layout, piece.resumes)


def sentences(spans):
    """All that is known of each sentence, free of where its batch starts."""
    excerpts = map(spans.excerpt, range(len(spans.bounds) - 1))
    return [
        (e.text, *(a.tolist() for a in (e.starts, e.ends, e.continues_word, e.opens_paragraph)))
        for e in excerpts
    ]


def check_offsets(text, spans):
    """The tokens are in order, hold no space at an edge, and leave out nothing visible."""
    assert spans.text == text
    assert (spans.starts < spans.ends).all()
    assert spans.bounds[0] == 0
    assert spans.bounds[-1] == len(spans.starts)
    assert all(a < b for a, b in pairwise(spans.bounds))
    assert not spans.continues_word[spans.bounds[:-1]].any()
    assert all(word and word == word.strip() for word in spans.words(0, len(spans.starts)))
    ranges = dict.fromkeys(zip(spans.starts.tolist(), spans.ends.tolist(), strict=True))
    assert len(spans.starts) - len(ranges) <= len(spans.respelt_words)  # they share their token's
    for (_, end), (start, _) in pairwise([(0, 0), *ranges, (len(text), None)]):
        assert end <= start
        assert all(c.isspace() or c in chunks.NOT_INK for c in set(text[end:start]))
