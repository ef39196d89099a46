"""Cuts a stream of text into pieces that split alone as they would in the whole."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterable, Iterator
from typing import TYPE_CHECKING, NamedTuple

from wordclass.core.batch import Batch
from wordclass.core.columns import Coded
from wordclass.errors import InputError
from wordclass.splitting.chunks import LINE_BREAKS, LONGEST_JOINER, NOT_INK
from wordclass.splitting.sentences import MOST_CHARACTERS
from wordclass.splitting.tokenizer import Tokenizer

if TYPE_CHECKING:
    from wordclass.splitting.splitter import Edges

PIECE_CHARACTERS = 160_000  # more only cost memory
_FOR_THREADS = 3  # times as many, since they wait for the GIL some dozens of times in each piece
# What a stream must hold whole, in characters.
LONGEST_WORD = 10_000_000
LONGEST_LINE = 1_000_000  # in the layout "lines", where it is one sentence


class Piece(NamedTuple):
    text: str
    layout: str = "text"
    start: int = 0  # where `text` starts in the stream
    resumes: bool = False  # whether words came before it; it then starts with the gap after them
    batch: Batch | None = None  # where it had to be split, to find an end
    line: int = 1  # that `text` starts in


def cut(
    tokenizer: Callable[[], Tokenizer], parts: Iterable[str | None], layout: str, threads: int = 1
) -> Iterator[Piece | None]:
    """A part that is None is a pause: what is surely finished is given, and then None.

    A piece ends at a break that ends any sentence, so that a worker can split it. Only a
    paragraph that outgrows a piece is split here.
    """
    up_to_break = re.compile(r"(?s).*\n[ \t\r]*+\n" if layout == "text" else r"(?s).*\n")
    held: list[str] = []
    least = PIECE_CHARACTERS * (_FOR_THREADS if threads > 1 else 1)
    read, size, wanted, resumes = 0, 0, PIECE_CHARACTERS, False
    line = 1  # that the stream has reached
    for part in _slices(parts):
        if part is not None:
            held.append(part)
            read, size, line = read + len(part), size + len(part), line + part.count("\n")
            if size < wanted:
                continue
        rest = "".join(held)
        piece = Piece(rest, layout, read - size, resumes, line=line - rest.count("\n"))
        found = up_to_break.match(rest) if size <= LONGEST_LINE else None
        if found and (ink := len(found[0].rstrip(NOT_INK))):
            yield piece._replace(text=found[0])
            rest, resumes = rest[ink:], True
        elif part is not None or size > LONGEST_LINE:
            settled, rest = _settled(tokenizer(), piece)
            if settled:
                yield piece._replace(batch=settled)
                resumes = True
        # Waiting for twice as much keeps the time linear while a sentence keeps growing.
        held, size = [rest], len(rest)
        wanted = max(least, size + min(size, LONGEST_WORD // 4))
        if part is None:
            yield None
    rest = "".join(held)
    piece = Piece(rest, layout, read - size, resumes, line=line - rest.count("\n"))
    if piece.text.strip(NOT_INK):
        yield piece._replace(batch=_split(tokenizer(), piece)[0]) if size > LONGEST_LINE else piece


def _slices(parts: Iterable[str | None]) -> Iterator[str | None]:
    step = PIECE_CHARACTERS // 4
    for part in parts:
        if part is None:
            yield None
        else:
            yield from (part[at : at + step] for at in range(0, len(part), step))


def _split(tokenizer: Tokenizer, piece: Piece) -> tuple[Batch, Edges]:
    batch, chunks = tokenizer.split_with_chunks(piece.text, piece.layout, piece.resumes)
    spans = batch.spans
    assert spans
    if piece.layout == "lines":
        starts, ends = spans.starts[spans.bounds[:-1]], spans.ends[spans.bounds[1:] - 1]
        for start in starts[ends - starts > LONGEST_LINE]:
            raise _long_line(spans.text[start:])
    for start in chunks[0][chunks[1] - chunks[0] > LONGEST_WORD]:
        raise InputError(
            f"the word that starts {spans.text[start : start + 30]!r} has more than "
            f"{LONGEST_WORD:,} characters. Remove it, or put spaces in it"
        )
    return batch, chunks


def _settled(tokenizer: Tokenizer, piece: Piece) -> tuple[Batch | None, str]:
    """The sentences that no later text can change, and the text after them."""
    batch, (starts, ends) = _split(tokenizer, piece)
    spans = batch.spans
    assert spans
    gap = piece.text[spans.ends[-1] :] if len(spans.ends) else piece.text
    if len(gap) > MOST_CHARACTERS:  # which ends any sentence but a line
        breaks = re.sub(f"[^{LINE_BREAKS}]+", " ", gap)[:8]  # enough to hold two, if there are
        if not len(spans.ends):
            return None, breaks
        if piece.layout != "lines" or breaks != " ":
            return batch, breaks
        if len(gap) > LONGEST_LINE:
            raise _long_line(piece.text[spans.starts[spans.bounds[-2]] :])
    # A sentence is settled once the chunks that its end depends on are surely whole.
    whole = ends.searchsorted(len(piece.text) - tokenizer.longest_kept - 2 * LONGEST_JOINER)
    out_of_sight = whole and starts.searchsorted(starts[whole - 1] - MOST_CHARACTERS)
    sure = max(whole + 1 - tokenizer.lookahead, out_of_sight)
    count = sure and int(spans.starts[spans.bounds[1:-1]].searchsorted(ends[sure - 1]))
    if not count:
        return None, piece.text
    words = spans.bounds[count]
    settled = Coded(batch.words.table, batch.words.numbers[:words])
    part = spans.part(0, count, 0, spans.starts[words])
    return Batch.of_text(settled, part), piece.text[spans.ends[words - 1] :]


def _long_line(line: str) -> InputError:
    return InputError(
        f"the line that starts {line[:30]!r} has more than {LONGEST_LINE:,} characters, too many "
        "for one sentence. Read it as 'text' or 'paragraphs', which find the sentences"
    )
