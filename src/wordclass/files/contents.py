"""What a file holds, by its look: enough to tell an earlier output from something precious."""

import re
from collections import deque
from itertools import islice
from pathlib import Path

from wordclass.files.access import decompressed

MODEL, CHECKPOINT, VECTORS, PLOT = "a model", "a checkpoint", "word vectors", "a plot"
CORPUS, TREEBANK, RESULTS, REPORT = "a corpus", "a treebank", "search results", "a report"
TEXT, TABLE, MARKUP = "a text", "a table", "a page or an XML file"
DICTIONARY, BINARY, SCRAP = "a compiled dictionary", "data of another kind", "a few words"

_SAMPLE_BYTES = 1 << 14
_LONGEST_LINE = 1 << 26  # bytes; a record's tags follow its text
# The first that is found settles it.
_SIGNS = (
    (MODEL, r'(?s)\A.{4}\0{4}\{.*"__metadata__": ?\{"wordclass"'),
    (CHECKPOINT, r'(?s)\A.{4}\0{4}\{.*"__metadata__": ?\{"wordclass-checkpoint"'),
    (DICTIONARY, r'(?s)\A.{4}\0{4}\{.*"__metadata__": ?\{"wordclass-dictionary"'),
    (PLOT, r"(?s)\A(\x89PNG|%PDF|<\?xml[^>]*>\s*<!DOCTYPE svg).*Matplotlib v"),
    (CORPUS, r"(?s)\APAR1.*(_tagged|\x18\x08sentence.{,40}\x18\x04word)"),
    (BINARY, r"(?s)\A(\x89PNG|%PDF|PAR1\x15|.{4}\0{4}\{)"),
    (REPORT, r"""\A<!doctype html>\s(.*\s){4}<meta http-equiv=.*'none'; style-src 'unsafe-i"""),
    (CORPUS, r"\A<\?xml.*\s<TEI .*\s<teiHeader><fileDesc><titleStmt><title/></titleStmt>"),
    (VECTORS, r"\A\d+ \d+\r?\n(\S+( -?\d[\d.e+-]*)+ ?\r?\n|\Z)"),
    (RESULTS, r'\A(file.document.sentence.left.|\{"file": .*, "match": )'),
    (RESULTS, r'\A.*([,\t]count.per_million.documents|, "per_million": )'),
    (RESULTS, r'\A.*(count.reference_count.|count.frequency.log_dice|, "log_likelihood": )'),
    (TREEBANK, r"(?m)^\d+\t([^\t\n]*\t){5}\d+\t[^\t\n]*\t[^\t\n]*\t[^\t\n]*$"),
    (CORPUS, r"(?m)^\d+\t([^\t\n]*\t){5}_\t[^\t\n]*\t[^\t\n]*\t[^\t\n]*$|^# global\.columns ="),
    (CORPUS, r'\A(\{.*"words": \[|(document[,\t])?sentence[,\t]word\b)'),
)
_TOKEN_LINE = re.compile(r"(?!\d+\t\d)[^\t]{1,100}\t(?!\d)\S+(\t\S{,200})*\s*")
_CONCORDANCE_LINE = re.compile(r"(-|.{,255}?[\w)\]]) {2}.{4,}( {2}\S| {8})")
_NO_TOKEN = re.compile(r"\s*(<[^<>]*>|# .*|-DOCSTART-.*)?\s*")


def _sample(path: Path) -> str:
    """Its first lines, a character a byte. PDF and Parquet describe themselves at their ends."""
    with path.open("rb") as raw:
        stream = decompressed(raw)
        head: bytes = stream.read(_SAMPLE_BYTES)
        if head.startswith((b"PAR1", b"%PDF")):
            head += b"".join(deque(iter(lambda: stream.read(1 << 20), b""), 2))
        elif b"\0" not in head:
            head += stream.readline(_LONGEST_LINE)
    return head.removeprefix(b"\xef\xbb\xbf").decode("latin-1")


def _has_results(sample: str) -> bool:
    """Whether records have both a field NAME and a field NAME_tagged."""
    for found in islice(re.finditer(r'_tagged"?[:,;|\t\r\n]', sample), 100):
        name = re.split(r'[\s",;|]', sample[max(found.start() - 40, 0) : found.start()])[-1]
        if re.search(rf'(?i)(?<![a-z]){re.escape(name)} ?"? ?[:,;|\t]', sample):
            return True
    return False


def _mostly(pattern: re.Pattern[str], parts: list[str], whole: bool = True) -> bool:
    matches = map(pattern.fullmatch if whole else pattern.match, parts)
    return 2 * sum(map(bool, matches)) > len(parts)


def contents_of(path: Path, separator: str | None = None) -> str | None:
    """One of the kinds above, or None for a blank file. `separator` may join words and tags."""
    try:
        sample = _sample(path)
    except Exception:  # each decompressor has errors of its own
        return BINARY
    if not sample.strip():
        return None
    for kind, sign in _SIGNS:
        if re.search(sign, sample):
            return kind
    if _has_results(sample):
        return CORPUS
    text = sample[: 2 * _SAMPLE_BYTES].encode("latin-1").decode(errors="replace")
    if "\0" in text and "\ufffd" in text[:-1]:
        return BINARY
    lines = [line for line in text.split("\n") if not _NO_TOKEN.fullmatch(line)]
    if _mostly(_TOKEN_LINE, lines):
        return CORPUS
    if _mostly(_CONCORDANCE_LINE, lines, whole=False):
        return RESULTS
    signs = re.escape(f"/_|{separator or ''}")
    tagged = re.compile(rf"(?!\w+://)\S{{1,100}}[{signs}][^\s/>]{{1,40}}")
    if _mostly(tagged, text.replace("\\ ", "").split()):
        return CORPUS
    if re.match(r"\s*<[?!a-zA-Z]", text):
        return MARKUP
    if re.match(r"\s*[{\[]|[^\n.]*[,;\t]\S", text):
        return TABLE
    return SCRAP if re.fullmatch(r"[\w -]{,20}\s*", text, re.ASCII) else TEXT
