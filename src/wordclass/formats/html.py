"""Read as prose: what a browser would show. Written as one page, for reading."""

import codecs
import re
from collections.abc import Iterable, Iterator, Sequence
from html import unescape
from html.parser import HTMLParser
from itertools import chain

from wordclass.core.views import Sentence
from wordclass.display.pages import page
from wordclass.formats.items import Item, flattened
from wordclass.formats.notes import notes_of
from wordclass.formats.streams import LONGEST_MARKUP, Input
from wordclass.formats.writer import Writer, checked

_BLOCKS = frozenset(
    "address article aside blockquote body button caption center dd details dialog div dl dt "  # noqa: SIM905
    "fieldset figcaption figure footer form h1 h2 h3 h4 h5 h6 header hgroup hr html legend li main "
    "menu nav ol option p pre section summary table td textarea th tr ul".split()
)
_UNSEEN = frozenset(
    "script style template title noscript noframes iframe svg math datalist select rt rp".split()  # noqa: SIM905
)
_RUBY = ("rt", "rp")  # whose end tags may be left out
_BLANKS = re.compile(r"[ \t\n\r\f]+")
_COMMENT = re.compile(rb"<!--.*?-->", re.DOTALL)
_CHARSET = re.compile(
    rb"""<(?:meta\s[^<>]*?charset|\?xml\s[^<>]*?encoding)\s*=\s*["']?([\w.:-]+)""", re.IGNORECASE
)


def _declared_encoding(head: bytes) -> str | None:
    """As the HTML standard has it, Latin-1 means Windows-1252, and a declared UTF-16 is untrue."""
    if head.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        return "utf-16"
    if head.startswith(codecs.BOM_UTF8) or not (found := _CHARSET.search(_COMMENT.sub(b"", head))):
        return None
    try:
        name = codecs.lookup(found[1].decode()).name
    except LookupError:
        return None
    return "cp1252" if name in ("iso8859-1", "ascii") else None if "utf" in name else name


class _Prose(HTMLParser):
    """Gives the layout `text`: a blank line ends a paragraph."""

    def __init__(self, keeps_lines: bool) -> None:
        super().__init__()
        self._parts: list[str] = []
        self._unseen: list[str] = []  # the open element that hides its text, as often as it nests
        self._keeps_lines = int(keeps_lines)  # and two more for each open <pre>
        self._gap = ""  # what will stand before the next text
        self._has_text = False

    def handle_starttag(self, tag: str, attrs: object) -> None:
        if self._unseen and self._unseen[0] in _RUBY and (tag in _RUBY or tag in _BLOCKS):
            self._unseen.clear()
        if self._unseen:
            self._unseen += [tag] * (tag == self._unseen[0])
        elif tag in _UNSEEN:
            self._unseen.append(tag)
        elif tag == "br":
            self._gap = "\n\n" if "\n" in self._gap else "\n"
        elif tag in _BLOCKS:
            self._gap = "\n\n"
            self._keeps_lines += 2 * (tag == "pre")

    def handle_endtag(self, tag: str) -> None:
        if self._unseen and self._unseen[0] in _RUBY and (tag == "ruby" or tag in _BLOCKS):
            self._unseen.clear()
        if self._unseen:
            if tag == self._unseen[0]:
                self._unseen.pop()
        elif tag in _BLOCKS:
            self._gap = "\n\n"
            self._keeps_lines -= 2 * (tag == "pre" and self._keeps_lines > 1)

    def handle_data(self, data: str) -> None:
        if self._unseen:
            return
        text = data if self._keeps_lines else _BLANKS.sub(" ", data)
        ink = text.lstrip(" \t\n\r\f")
        self._widen(text[: len(text) - len(ink)])
        if kept := ink.rstrip(" \t\n\r\f"):
            self._parts += [self._gap * self._has_text, kept]
            self._gap, self._has_text = "", True
            self._widen(ink[len(kept) :])

    def _widen(self, blanks: str) -> None:
        if blanks:
            self._gap = "\n" * max(self._gap.count("\n"), min(2, blanks.count("\n"))) or " "

    def parse_marked_section(self, i: int, report: bool = True) -> int:
        """To browsers `<![if` opens a comment, where older Pythons raise an error."""
        return self.parse_bogus_comment(i)

    def taken(self) -> str:
        text, self._parts = "".join(self._parts), []
        return text

    def finish(self) -> str:
        """`close` can take quadratic time over a tag that never ends, which is text here."""
        if not self.rawdata.startswith("<!--"):
            self.handle_data(unescape(self.rawdata))
        return self.taken()


def prose(html: str) -> str:
    """The text of a record's field. Its own blank lines count, since many have no tags at all."""
    parser = _Prose(keeps_lines=not re.search(r"<(p|div|br|li)\b", html, re.IGNORECASE))
    parser.feed(html)
    return parser.finish()


def pieces(source: Input) -> Iterator[str]:
    parser, held, size = _Prose(keeps_lines=False), [], 0
    for piece in source.declared(_declared_encoding):
        held.append(piece)
        size += len(piece)
        if size >= len(parser.rawdata) // 2:  # it reads what is unfinished again at each call
            parser.feed("".join(held))
            held, size = [], 0
            if len(parser.rawdata) > LONGEST_MARKUP:
                problem = (
                    f"a tag, comment or script passes the limit of {LONGEST_MARKUP:,} characters"
                )
                raise source.error(parser.getpos()[0], f"{problem}. Is it never closed?")
            yield parser.taken()
    parser.feed("".join(held))
    yield parser.finish()


def _heading(sentence: Sentence) -> str | None:
    notes = notes_of(sentence)
    return notes.document or notes.origin


class HtmlWriter(Writer):
    def encoded(self, jobs: Iterable[Sequence[Item]], threads: int = 1) -> Iterator[bytes]:
        items = chain.from_iterable(jobs)
        tagset, columns = self.options.tagset, self.options.columns
        pieces = page(checked(flattened(items), tagset), tagset, _heading, columns)
        return (piece.encode(errors="replace") for piece in pieces)


writer = HtmlWriter
