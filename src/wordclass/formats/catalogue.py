"""The formats' names, and the files that hold them."""

import re
import sys
from contextlib import suppress
from importlib import import_module
from typing import Any

from wordclass.errors import Error, InputError
from wordclass.files import access
from wordclass.files.access import PathLike
from wordclass.formats.streams import COMPRESSIONS, STANDARD, Input

RAW = ("text", "paragraphs", "lines")
MARKUP = ("xml", "html", "markdown")  # prose too, once it is drawn out
TAGGED = ("conllu", "vertical", "cwb", "slash", "penn", "jsonl", "csv", "parquet")
RECORDS = ("jsonl", "csv", "parquet")
READABLE = (*RAW, "words", *TAGGED, *MARKUP)
WRITABLE = tuple(name for name in READABLE if name not in ("penn", "markdown"))
# A folder's files in these formats often only describe or repeat its others.
SIDE_FILES = ("xml", "html", "cwb", "parquet")

_EXTENSIONS = {
    ".conllu": "conllu",
    ".conllup": "conllu",
    ".cupt": "conllu",
    ".mrg": "penn",
    ".ptb": "penn",
    ".pos": "slash",
    ".tsv": "vertical",
    **dict.fromkeys((".iob2", ".iob", ".bio"), "vertical"),
    ".jsonl": "jsonl",
    ".ndjson": "jsonl",
    ".csv": "csv",
    ".html": "html",
    ".htm": "html",
    ".xhtml": "html",
    ".xml": "xml",
    **dict.fromkeys((".tei", ".nxml", ".dbk"), "xml"),
    ".vert": "cwb",
    ".vrt": "cwb",
    ".parquet": "parquet",
}
MARKDOWN = (".md", ".markdown")  # as an output's extension, they name no format
# These name no one format, but surely not prose.
_NOT_PROSE = (".conll", ".conllx", ".json")
NOT_TEXT = (
    *(".xlsx", ".xlsm", ".xls", ".ods", ".docx", ".odt", ".rtf", ".pdf", ".epub", ".pptx"),
    *(".zip", ".tar", ".tgz", ".7z", ".rar", ".lz4"),
    *(".feather", ".arrow", ".avro", ".orc", ".sqlite", ".pkl", ".pickle", ".npz", ".spacy"),
)
# An output with one of these would be taken for something that we write only if asked, or never.
_PROMISING = (*_NOT_PROSE, ".yaml", ".yml", ".toml", ".doc", ".db", ".tab")
_CWB = re.compile(r"\s*(?>(<.*\n\s*)*?<(text|doc)\b.*\n\s*)(<.*\n\s*)*?<s[\s>]")
_XML_DECLARATION = re.compile(rb"(\xef\xbb\xbf|\xff\xfe|\xfe\xff)?<\?xml\s")
_ENDS_IN_A_SPAN = re.compile(r"(\S+[ \t]+){1,5}([Oo]|[BIESLUbieslu]-\w\S*)\s*$")
_ONLY_VERTICAL = re.compile(r"(?m)^(# [^\t\n]*$|[^<\t\n]*&(?!#?\w*(;|\Z)))")  # a comment, a bare &


def module_of(format: str) -> Any:
    """A format's module, with its `writer`. A corpus's has `read`; prose is left to `jobs`."""
    return import_module(f"wordclass.formats.{'prose' if format in RAW else format}")


def extension_of(path: PathLike) -> str:
    """In lower case, under any compression suffix."""
    suffixes = ["", "", *access.as_path(path).suffixes]
    return suffixes[-2 if suffixes[-1].lower() in COMPRESSIONS else -1].lower()


def format_of(path: PathLike) -> str | None:
    """The format that a file's extension names, under any compression suffix."""
    return _EXTENSIONS.get(extension_of(path))


def _head_of(path: PathLike) -> bytes:
    """Its first bytes, if looking at them takes none away."""
    with suppress(Error, OSError):  # which reading it will report
        if str(path) == STANDARD:
            peek = getattr(sys.stdin.buffer, "peek", None)
            return peek() if peek and not sys.stdin.isatty() else b""
        if access.as_path(path).is_file():
            return next(Input(path).blocks())
    return b""


def format_in(path: PathLike) -> str | None:
    """`format_of` a file to read. A .vrt may be plain vertical text, which has no escapes."""
    if (extension := extension_of(path)) in MARKDOWN:
        return "markdown"
    if extension not in (".vrt", ".conll"):
        named = format_of(path)
        is_xml = not named and _XML_DECLARATION.match(_head_of(path)[:40].replace(b"\0", b""))
        return "xml" if is_xml else named
    head = _head_of(path).decode("utf-8-sig", "replace")
    if extension == ".conll":  # which is a dependency treebank as often
        lines = [own for own in head.splitlines() if own.strip() and not own.startswith("#")]
        labelled = sum(bool(_ENDS_IN_A_SPAN.match(own)) for own in lines)
        return "vertical" if 2 * labelled > len(lines) else None
    return "cwb" if _CWB.match(head) and not _ONLY_VERTICAL.search(head) else "vertical"


def extension_for(format: str) -> str:
    return next((extension for extension, own in _EXTENSIONS.items() if own == format), ".txt")


def _among(names: tuple[str, ...], format: str, job: str) -> str:
    if not isinstance(format, str) or format.lower() not in names:
        raise InputError(f"{format!r} is not a format that can be {job}. Use: {', '.join(names)}")
    return format.lower()


def is_tsv(path: PathLike) -> bool:
    return extension_of(path) == ".tsv"


def _check_is_text(path: PathLike, mend: str) -> None:
    if (extension := extension_of(path)) in NOT_TEXT:
        raise InputError(f"{path}: a {extension} file is not plain text. {mend}")


def input_format(path: PathLike, format: str | None, *, assume_text: bool = False) -> str:
    _check_is_text(path, "Unpack it, or save it as CSV or text")
    format = format or format_in(path)
    if format is None and assume_text and extension_of(path) not in _NOT_PROSE:
        return "text"
    if format is None:
        raise InputError(
            f"{'standard input' if str(path) == STANDARD else path}: no extension names its "
            f"format. Give --from (format= in Python), one of: {', '.join(READABLE)}"
        )
    return _among(READABLE, format, f"read from {path}")


def output_format(path: PathLike, format: str | None) -> str:
    _check_is_text(path, "Write .csv for a spreadsheet, .html to read, or .gz to compress")
    format = format or format_of(path)
    if format is None:
        raise InputError(
            f"{path}: no extension names its format. Give format=, one of: {', '.join(WRITABLE)}"
        )
    return _among(WRITABLE, format, f"written to {path}")


def check_unpromised(path: PathLike, format: str, inputs: list[PathLike]) -> None:
    """Refuses a `format` that nobody asked for, under an extension that promises another."""
    extension = extension_of(path)
    if extension not in _PROMISING or (extension == ".conll" and format in ("conllu", "vertical")):
        return
    if format == "slash" or {*map(extension_of, inputs)} != {extension}:
        raise InputError(
            f"{path}: wordclass writes no format by the extension {extension}. Use another, such "
            f"as .jsonl or .conllu, or give --to, one of: {', '.join(WRITABLE)}"
        )
