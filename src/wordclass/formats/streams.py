"""Text from files and bytes to them, compressed or not, with errors that name the place."""

from __future__ import annotations

import io
import re
import select
import sys
import time
import warnings
from collections.abc import Callable, Iterable, Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from itertools import chain, dropwhile, pairwise, tee
from pathlib import Path
from typing import IO, TypeVar

from wordclass.core.threads import batches
from wordclass.errors import Error, InputError
from wordclass.files import access
from wordclass.files.access import COMPRESSIONS as COMPRESSIONS
from wordclass.files.access import STANDARD as STANDARD
from wordclass.files.access import PathLike
from wordclass.formats.charsets import decoded
from wordclass.formats.partitions import Partition

T = TypeVar("T")
Line = tuple[int, str]  # its number, and its text without the line end

LONGEST_LINE = 10_000_000  # characters, of a line or a record that must be held whole
LONGEST_SENTENCE = 100_000  # words or lines, in a corpus that is already split
LONGEST_MARKUP = 50_000_000  # characters of XML or HTML that must be held whole
LONGEST_TITLE = 20  # lines above the data

_PIECE_BYTES = 1 << 16
_HEAD_BYTES = 4096
_PAUSE_SECONDS = 0.02
_TRICKLE_SECONDS = 0.1  # shorter waits that add up to this count as a pause


def excerpt(text: str) -> str:
    return repr(text if len(text) <= 40 else text[:37] + "...")


def ended(line: str) -> str:
    return line if line.endswith(("\n", "\r")) else line + "\n"


def _with_ends(text: str) -> list[str]:
    return io.StringIO(text, newline="").readlines()


def _unmarked(lines: str) -> str:
    """Without the byte order marks that are left by joining files."""
    return re.sub("(?<![^\n\r])\ufeff", "", lines) if "\ufeff" in lines else lines


@dataclass
class Margins:
    """What a file has above and below its data. Written in the same format, it keeps them."""

    format: str = ""
    title: str = ""
    postscript: str = ""  # known only once the file has been read


class Input:
    """One file, or standard input, to be read once. Every kind of line end becomes "\\n"."""

    def __init__(
        self, path: PathLike, encoding: str | None = None, below: Path | None = None
    ) -> None:
        self.path = path
        self.below = below or Path(Path(path).name)  # its path from the inputs' common folder
        self.partitions: list[Partition] = []  # the columns that its folders' names hold
        self.name = "standard input" if str(path) == STANDARD else str(path)
        self.encoding = encoding
        self._pipe: IO[bytes] | None = None
        self._holds_lines = False
        self._waited, self._has_paused = 0.0, False
        self._line = 1  # that the next piece starts in
        self.margins = Margins()
        self.passed_over: set[int] = set()  # the lines of its title and header

    @property
    def document(self) -> str | None:
        """The name of the document that the file is, with the same slashes on any system."""
        name = self.below.as_posix()
        return None if str(self.path) == STANDARD else name.encode(errors="replace").decode()

    def error(self, line: int, problem: str) -> InputError:
        return InputError(f"{self.name}, line {line}: {problem}")

    def too_long(self, line: int) -> InputError:
        return self.error(
            line,
            f"the sentence that starts here passes the limit of {LONGEST_SENTENCE:,} words or "
            f"{LONGEST_LINE:,} characters. Mark where its sentences end",
        )

    def skip(self, line: int, text: str, why: str) -> None:
        """Passes over a line, but never silently."""
        warnings.warn(f"{self.name}, line {line}: skipped {excerpt(text)} {why}", stacklevel=2)

    def skip_title(self, lines: list[Line]) -> None:
        """Passes over all but the last of them, where the data starts."""
        for (number, line), (below, _) in pairwise(lines):
            self.skip(number, line, "as a title above the data")
            self.passed_over.add(number)
            self.margins.title += line.rstrip("\r\n") + "\n" * min(below - number, 2)

    def is_idle(self) -> bool:
        """Whether all that has come is handed on, and more would have to be waited for."""
        if not self._pipe or self._holds_lines:
            return False
        if sys.platform == "win32":  # where select() takes only sockets
            return self._pipe.isatty()
        if not self._has_paused and not select.select([self._pipe], [], [], 0)[0]:
            start = time.monotonic()
            is_silent = not select.select([self._pipe], [], [], _PAUSE_SECONDS)[0]
            self._waited += time.monotonic() - start
            self._has_paused = is_silent or self._waited > _TRICKLE_SECONDS
        return self._has_paused

    def pause(self) -> list[None]:
        """What a stream of work has where this input is idle."""
        return [None] * self.is_idle()

    def blocks(self) -> Iterator[bytes]:
        """The bytes, decompressed. The last block is empty."""
        with access.reading(self.path) as path, ExitStack() as stack:
            standard = str(self.path) == STANDARD
            raw = sys.stdin.buffer if standard else stack.enter_context(path.open("rb"))
            self._pipe = raw if raw.isatty() or not raw.seekable() else None
            try:
                stream = access.decompressed(raw)
                while block := stream.read1(_PIECE_BYTES):
                    if self._has_paused:
                        self._waited, self._has_paused = 0.0, False
                    yield block
            except Exception as error:  # each decompressor has errors of its own
                if isinstance(error, Error) or (isinstance(error, OSError) and error.errno):
                    raise
                raise InputError(
                    f"{self.name}: the compressed data is damaged or cut short ({error})"
                ) from None
        self._pipe = None
        yield b""

    def pieces(self, keep_ends: bool = False) -> Iterator[str]:
        """The text, as it comes, in pieces of bounded size."""
        return self._decoded(self.blocks(), self.encoding, keep_ends)

    def _decoded(
        self, blocks: Iterable[bytes], encoding: str | None, keep_ends: bool
    ) -> Iterator[str]:
        def error_at(lines: int, problem: str) -> InputError:
            return self.error(self._line + lines, problem)

        self._line = 1
        for piece in decoded(blocks, encoding, error_at, keep_ends):
            yield piece
            self._line += piece.count("\n")

    def declared(
        self, encoding_in: Callable[[bytes], str | None], keep_ends: bool
    ) -> Iterator[str]:
        """`pieces`, for a format whose first bytes name its encoding."""
        blocks, head = self.blocks(), b""
        while len(head) < _HEAD_BYTES and (block := next(blocks)):
            head += block
        encoding = self.encoding or encoding_in(head[:_HEAD_BYTES])
        try:
            "".encode(encoding if encoding and not self.encoding else "utf-8")
        except (LookupError, ValueError):
            problem = f"it declares the unknown encoding {encoding!r}"
            raise self.error(1, f"{problem}. Name another with --encoding") from None
        yield from self._decoded(chain([head], blocks, [b""]), encoding, keep_ends)

    def _passages(self, keep_ends: bool = False) -> Iterator[str]:
        """Whole lines, many at a time."""
        unfinished: list[str] = []
        length, ends = 0, "\n\r" if keep_ends else "\n"
        for piece in self.pieces(keep_ends):
            first = min((at for at in map(piece.find, ends) if at >= 0), default=len(piece))
            if (length := length + first) > LONGEST_LINE:
                raise self.error(
                    self._line,
                    f"the line passes the limit of {LONGEST_LINE:,} characters. "
                    "If this is raw prose, read it with --from text",
                )
            if last := max(map(piece.rfind, ends)) + 1:
                yield _unmarked("".join([*unfinished, piece[:last]]))
                unfinished, length = [], len(piece) - last
            unfinished.append(piece[last:])
        if length:
            yield _unmarked("".join(unfinished)) + "\n" * (not keep_ends)

    def _lines(self, passages: Iterable[str], keep_ends: bool = False) -> Iterator[Line]:
        number = 1
        for passage in passages:
            *lines, last = _with_ends(passage) or [""] if keep_ends else passage[:-1].split("\n")
            self._holds_lines = True
            yield from enumerate(lines, number)
            self._holds_lines = False
            number += len(lines) + 1
            yield number - 1, last

    def lines(self, keep_ends: bool = False) -> Iterator[Line]:
        return self._lines(self._passages(keep_ends), keep_ends)

    def twice(self, size: int) -> tuple[Iterator[Line], Iterator[list[bytes]]]:
        """Its lines, to tell the layout by and then drop; and all of them again as UTF-8, about
        `size` characters at a time, with the lines that were passed over left blank."""
        top, passages = tee(self._passages())
        return self._lines(top), self._chunks(passages, size)

    def _chunks(self, passages: Iterator[str], size: int) -> Iterator[list[bytes]]:
        self._holds_lines, first = False, 1
        for burst in self.bursts(passages):
            for some in batches(burst, size):
                if first <= max(self.passed_over, default=0):
                    lines = enumerate("".join(some).split("\n")[:-1], first)
                    some = [
                        line * (number not in self.passed_over) + "\n" for number, line in lines
                    ]
                    first += len(some)
                yield [own.encode(errors="surrogatepass") for own in some]

    def below_title(
        self, lines: Iterator[Line], is_data: Callable[[str], object]
    ) -> Iterator[Line]:
        """The lines from the first that is data. If none near the top is, nothing is skipped."""
        titles: list[Line] = []
        for number, line in lines:
            if line.strip() and is_data(line):
                self.skip_title([*titles, (number, line)])
                return chain([(number, line)], lines)
            if line.strip():
                titles.append((number, line))
            if len(titles) > LONGEST_TITLE:
                break
        return chain(titles, lines)

    def bursts(self, items: Iterator[T]) -> Iterator[Iterator[T]]:
        """What is read from this input, in runs that end where a slow pipe pauses."""

        def burst(first: T) -> Iterator[T]:
            for item in chain([first], items):
                yield item
                if self.is_idle():
                    return

        return map(burst, items)


def previewed(
    lines: Iterator[Line], count: int, until: Callable[[str], object] | None = None
) -> tuple[list[Line], Iterator[Line]]:
    """Up to `count` lines from the first that is not blank, to tell the layout by; and all."""
    lines = dropwhile(lambda line: not line[1].strip(), lines)
    sample, size = [], 0
    for line in lines:
        sample.append(line)
        size += len(line[1])
        if len(sample) == count or size > _PIECE_BYTES or (until and until(line[1])):
            break
    return sample, chain(sample, lines)


def read_pieces(path: PathLike, encoding: str | None = None) -> Iterator[str]:
    """A file's text, in pieces of bounded size."""
    return Input(path, encoding).pieces()


@contextmanager
def writing(path: PathLike) -> Iterator[IO[bytes]]:
    """A stream to standard output, or to a file that appears only once it is whole."""
    if str(path) == STANDARD:
        sys.stdout.flush()
        yield sys.stdout.buffer
        sys.stdout.buffer.flush()
        return
    with access.replacing(path) as draft, draft.open("wb") as raw:
        suffix = draft.suffix.lower()
        if suffix in COMPRESSIONS:
            from xopen import xopen

            with xopen(raw, "wb", threads=0, format=suffix[1:]) as stream:
                yield stream
        else:
            yield raw
