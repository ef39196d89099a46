"""The native readers: a corpus reads the same in chunks of any size, and can be written again.

The input's first two bytes choose the format and the size, and the rest is the file.
"""

from pathlib import Path
from unittest.mock import patch

import readers

import wordclass
from wordclass.formats import streams

TOKENS = readers.TOKENS
_FORMATS = ("conllu", "vertical", "cwb")


def seeds() -> list[bytes]:
    samples = ((at, own) for at, name in enumerate(_FORMATS) for own in readers.SAMPLES[name])
    return [bytes([at, 40]) + (3 * own).encode() for at, own in samples]


def _written(folder: Path, format: str) -> bytes:
    wordclass.write(wordclass.read(folder / "given", format), folder / "written", format)
    return (folder / "written").read_bytes()


def check(data: bytes, folder: Path) -> None:
    first, size = data.ljust(2)[:2]
    format, chunks = _FORMATS[first % 3], streams.Input._chunks
    (folder / "given").write_bytes(data[2:])
    (folder / "written").unlink(missing_ok=True)
    whole = _written(folder, format)

    def in_lines(source: streams.Input, passages: list[str], _: int) -> object:
        lines = (line + "\n" for own in passages for line in own.split("\n")[:-1])
        return chunks(source, lines, 1 + size)

    (folder / "written").unlink()
    with patch.object(streams.Input, "_chunks", in_lines):
        assert _written(folder, format) == whole
