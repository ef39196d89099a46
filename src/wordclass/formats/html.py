"""Read as prose: what a browser would show. Written as one page, for reading."""

import codecs
import re
from collections.abc import Iterable, Iterator, Sequence
from html import unescape
from itertools import chain

from wordclass.core.views import Sentence
from wordclass.display.pages import page
from wordclass.formats.charsets import as_browsers_take
from wordclass.formats.drawing import Prose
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
    "script style template title noscript noembed noframes iframe "  # noqa: SIM905
    "svg math datalist select rt rp".split()
)
_RUBY = ("rt", "rp")  # whose end tags may be left out
# These hold only text, whatever it looks like.
_RAW_TEXT = ("script", "style", "title", "textarea", "iframe", "noembed", "noframes", "noscript")
# As the HTML standard's tokenizer has them. Python's own parser differs from release to release.
_OPENING = re.compile(r"<(?:[a-zA-Z/!?]|\Z)")
_MARKUP = re.compile(
    r"""<(/?)([a-zA-Z][^\s/>]*+)(?>(?:[^>=]++|=\s*+(?:"[^"]*+"|'[^']*+'|(?!["'])[^\s>]*+))*)>"""
    r"|<!--(?:-?>|.*?--!?>)|<(?:!(?!--)|\?|/(?![a-zA-Z]))[^>]*+>",
    re.DOTALL | re.ASCII,
)
_REFERENCE = re.compile(r"(&#[0-9]{1,30};?|&#[xX][0-9a-fA-F]{1,30};?|&[a-zA-Z0-9]{1,32};?)")
_LONGEST_REFERENCE = 40
_COMMENT = re.compile(rb"<!--.*?-->", re.DOTALL)
_CHARSET = re.compile(
    rb"""<(?:meta\s[^<>]*?charset|\?xml\s[^<>]*?encoding)\s*=\s*["']?([\w.:-]+)""", re.IGNORECASE
)


def _declared_encoding(head: bytes) -> str | None:
    """As the HTML standard has it, a declared UTF-16 is untrue."""
    if head.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        return "utf-16"
    if head.startswith(codecs.BOM_UTF8) or not (found := _CHARSET.search(_COMMENT.sub(b"", head))):
        return None
    name = as_browsers_take(found[1].decode())
    return None if not name or "utf" in name else name


class Page:
    """Draws the prose out of a page that comes in parts."""

    def __init__(self, prose: Prose, keeps_lines: bool = False) -> None:
        self._prose = prose
        self.rest = ""  # what cannot be told yet
        self.at, self.line = 0, 1  # where that starts
        self._unseen: list[str] = []  # the open element that hides its text, as often as it nests
        self._keeps_lines = int(keeps_lines)  # and two more for each open <pre>
        self._raw_end: re.Pattern[str] | None = None

    def feed(self, more: str, is_last: bool = False, ends_line: bool = False) -> None:
        """Text that `ends_line` holds no half of a reference, so none is held back."""
        source, done = self.rest + more, 0
        while found := (self._raw_end or _OPENING).search(source, done):
            self._text(source[done : found.start()])
            done, self._raw_end = found.start(), None
            if not (markup := _MARKUP.match(source, done)):
                break
            if markup[2]:
                self._tag(markup[2].lower(), bool(markup[1]), markup[0].endswith("/>"))
            self._pass(markup[0])
            done = markup.end()
        self.rest = source[done:]
        if is_last:  # a tag that never ends is text, as in "if a <b and"
            (self._pass if self.rest.startswith("<!--") else self._text)(self.rest)
            self.rest = ""
        elif not found and ends_line:
            self._text(self.rest)
            self.rest = ""
        elif not found and len(self.rest) > _LONGEST_REFERENCE:
            # The last characters may be the start of a reference, or of a script's end tag.
            cut = len(self.rest) - _LONGEST_REFERENCE
            cut = (
                at
                if (at := self.rest.rfind("&", max(cut - _LONGEST_REFERENCE, 0), cut)) >= 0
                else cut
            )
            self._text(self.rest[:cut])
            self.rest = self.rest[cut:]

    def _pass(self, source: str) -> None:
        self.at, self.line = self.at + len(source), self.line + source.count("\n")

    def _text(self, source: str) -> None:
        if self._unseen:
            self._pass(source)
            return
        for number, part in enumerate(_REFERENCE.split(source)):
            if number % 2 and (text := unescape(part)) != part:
                self._prose.character(text, self.at, self.at + len(part), self.line)
            elif part:
                self._prose.text(part, self.at, self.line, self._keeps_lines > 0)
            self._pass(part)

    def _tag(self, name: str, is_end: bool, is_empty: bool) -> None:
        if not is_end:
            self._open(name)
        if is_end or is_empty:
            self._close(name)
        elif name in _RAW_TEXT:
            self._raw_end = re.compile(rf"</{name}[\s/>]", re.IGNORECASE)

    def _open(self, tag: str) -> None:
        if self._unseen and self._unseen[0] in _RUBY and (tag in _RUBY or tag in _BLOCKS):
            self._unseen.clear()
        if self._unseen:
            self._unseen += [tag] * (tag == self._unseen[0])
        elif tag in _UNSEEN:
            self._unseen.append(tag)
        elif tag == "br":
            self._prose.end_line()
        elif tag in _BLOCKS:
            self._prose.end_paragraph()
            self._keeps_lines += 2 * (tag == "pre")

    def _close(self, tag: str) -> None:
        if self._unseen and self._unseen[0] in _RUBY and (tag == "ruby" or tag in _BLOCKS):
            self._unseen.clear()
        if self._unseen:
            if tag == self._unseen[0]:
                self._unseen.pop()
        elif tag in _BLOCKS:
            self._prose.end_paragraph()
            self._keeps_lines -= 2 * (tag == "pre" and self._keeps_lines > 1)


def draw(html: str, prose: Prose) -> None:
    """A record's field. Its own blank lines count, since many have no tags at all."""
    keeps_lines = not re.search(r"<(p|div|br|li)\b", html, re.IGNORECASE)
    Page(prose, keeps_lines).feed(html, is_last=True)


def pieces(source: Input, prose: Prose) -> Iterator[str]:
    page, held, size = Page(prose), [], 0
    for piece in source.declared(_declared_encoding, keep_ends=False):
        held.append(piece)
        size += len(piece)
        if size >= len(page.rest) // 2:  # it reads what is unfinished again at each call
            page.feed("".join(held))
            held, size = [], 0
            if len(page.rest) > LONGEST_MARKUP:
                problem = f"a tag or a comment passes the limit of {LONGEST_MARKUP:,} characters"
                raise source.error(page.line, f"{problem}. Is it never closed?")
            yield prose.taken()
    page.feed("".join(held), is_last=True)
    yield prose.taken()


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
