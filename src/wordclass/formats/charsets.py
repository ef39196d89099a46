"""Bytes as text, in the encoding that was named. What plainly is not that is refused."""

import codecs
import io
import re
from collections.abc import Callable, Iterable, Iterator

from wordclass.errors import InputError

_FLAG = "--encoding (encoding= in Python)"
_MARKS = {  # UTF-32's starts as UTF-16's does, so it comes first
    codecs.BOM_UTF8: "utf-8",
    codecs.BOM_UTF32_LE: "utf-32",
    codecs.BOM_UTF32_BE: "utf-32",
    codecs.BOM_UTF16_LE: "utf-16",
    codecs.BOM_UTF16_BE: "utf-16",
}
_SIGNATURES = {b"{\\rtf1": "RTF", b"%PDF-1.": "PDF", b"PK\3\4": "a workbook, document or archive"}
_BETWEEN_NULS = re.compile("\0[^\0]\0")


def as_browsers_take(label: str) -> str | None:
    """The codec for a declared encoding: "Shift_JIS" is Windows's, which has more characters."""
    from webencodings import lookup

    if not (known := lookup(label)) or known.name == "replacement":
        return None
    # The Encoding Standard decodes GBK as GB18030, and HTML takes the last for Windows-1252.
    own = {"gbk": "gb18030", "x-user-defined": "cp1252"}
    return own.get(known.name) or str(known.codec_info.name)


def _false_start(block: bytes, encoding: str) -> str | None:
    """What the first bytes show to be wrong, and the mend."""
    for signature, kind in _SIGNATURES.items():
        if block.startswith(signature):
            return f"this is {kind}, not plain text. Save it as text or CSV"
    mark = next(filter(block.startswith, _MARKS), b"")
    if mark.decode(encoding, "replace").strip("\ufeff"):
        return (
            f"the file starts with the byte order mark of {_MARKS[mark].upper()}, so it is not "
            f"{encoding} text. Give {_MARKS[mark]} to {_FLAG}, and read other files apart"
        )
    return None


def _undecodable(encoding: str, error: UnicodeError) -> str:
    name = codecs.lookup(encoding).name
    if "BOM" in str(error):
        return f"{encoding} needs a byte order mark. Give {name}-le or {name}-be to {_FLAG}"
    others = " or ".join([other for other in ("utf-8", "cp1252", "utf-16") if other != name][:2])
    return (
        f"the bytes are not {encoding} text. Name the file's encoding with {_FLAG}, such as "
        f"{others}. If the input mixes encodings, save it all in one"
    )


def _is_spaced_by_nuls(text: str) -> bool:
    """A stray NUL is let through. In UTF-16 of any script, each space has one."""
    return "\0" in text and bool(
        _BETWEEN_NULS.search(text) and 2 * text.count("\0") > text.count(" ") + text.count("\n")
    )


def decoded(
    blocks: Iterable[bytes],
    encoding: str | None,
    error_at: Callable[[int, str], InputError],
    keep_ends: bool,
) -> Iterator[str]:
    """The last of the `blocks` is empty. Line ends become "\\n", or are at least never cut.

    `error_at` gets the number of line ends since the last piece.
    """
    encoding = encoding or "UTF-8"
    try:
        "".encode(encoding)  # also refuses codecs that are not for text
    except (LookupError, TypeError, ValueError):
        raise InputError(f"no encoding {encoding!r}. Try utf-8, utf-16 or cp1252") from None
    decoder = io.IncrementalNewlineDecoder(codecs.getincrementaldecoder(encoding)(), not keep_ends)
    started = False
    for block in blocks:
        try:
            if not started and (problem := _false_start(block, encoding)):
                raise error_at(0, problem)
            piece = decoder.decode(block, final=not block)
        except UnicodeError as error:
            is_placed = isinstance(error, UnicodeDecodeError)
            line = error.object.count(b"\n", 0, error.start) if is_placed else 0  # type: ignore[attr-defined]
            raise error_at(line, _undecodable(encoding, error)) from None
        if _is_spaced_by_nuls(piece):
            raise error_at(
                piece.count("\n", 0, piece.index("\0")),
                "NUL characters stand between the letters, as in UTF-16 without a byte order "
                f"mark. If it is text, give utf-16-le or utf-16-be to {_FLAG}",
            )
        if piece:
            yield piece if started else piece.removeprefix("\ufeff")
            started = True
