"""A file's tags, texts and references, each as it stood, once expat has found them well formed.

Expat hands its default handler whatever has no other, unchanged. So a list's `append` collects the
whole file at the speed of C. Nothing but the file is ever opened: expat does no input of its own.
"""

from __future__ import annotations

import codecs
import re
import warnings
from collections.abc import Iterator
from html.entities import html5
from typing import Any
from xml.parsers import expat

from wordclass.errors import InputError
from wordclass.formats.charsets import as_browsers_take
from wordclass.formats.streams import LONGEST_MARKUP, Input, excerpt

MOST_NESTED_ENTITIES = 1000  # those that refer to others: older expats recurse until they crash
LONGEST_ENTITY = 1_000_000  # characters
MOST_GROWTH = 10  # of a file by its entities, past the first LONGEST_ENTITY characters

_DECLARATION = r"""(<\?xml\s[^>]*?\sencoding\s*=\s*["'])([\w.:-]+)"""
_REFERS = re.compile(r"&(?!#)|&#(0*38|x0*26);")
_BETWEEN_TEXTS = re.compile(r"\0(?<![>;\[]\0)(?![<&\]])")  # expat cuts a text at each line
_MENDS = {
    "undefined entity": "Declare it, or write the character itself",
    "not well-formed (invalid token)": "In text, write & as &amp; and < as &lt;",
    "mismatched tag": "Close each element inside the one that it opened in",
    "junk after document element": "A file has one root element",
    "no element found": "Is the file empty, or cut short?",
}


def _declared_encoding(head: bytes) -> str | None:
    """As appendix F of the XML specification has it."""
    if head.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        return "utf-16"
    found = re.match(_DECLARATION.encode(), head)
    name = found[2].decode() if found else ""
    if not name or name.upper().startswith(("UTF-8", "UTF-16")):  # or it would not match
        return None
    usual = as_browsers_take(name)
    return name if usual in (None, "cp1252") else usual  # Latin-1 has bytes that Windows lacks


def _parser() -> Any:
    parser = expat.ParserCreate("UTF-8")
    if hasattr(parser, "SetReparseDeferralEnabled"):  # `Lexer.blocks` does its own waiting
        parser.SetReparseDeferralEnabled(False)
    return parser


class Lexer:
    def __init__(self, source: Input) -> None:
        self.source = source
        self.prolog = ""  # all that stands before the root, once `blocks` has given a block
        self.shortened = 0  # characters that it lost, as it came to declare UTF-8
        self._line = 1  # where the latest block starts
        self._block: list[str] = []
        self._read = self._grown = self._nested = 0
        self._parser = _parser()
        self._parser.DefaultHandler = self._in_prolog
        self._before_root: list[str] = []
        self._expander: Any = None
        self._expansions: dict[str, list[str]] = {}

    def error(self, token: int, problem: str) -> InputError:
        """About the latest block's token with this number."""
        return self.source.error(self._line + "".join(self._block[:token]).count("\n"), problem)

    def _in_prolog(self, token: str) -> None:
        if token[0] == "<" and token[1] not in "!?":
            self.prolog = re.sub(
                f"^{_DECLARATION}",
                lambda found: found[0] if found[2].upper() == "UTF-8" else f"{found[1]}UTF-8",
                "".join(self._before_root),
            )
            self.shortened = sum(map(len, self._before_root)) - len(self.prolog)
            self._line += self.prolog.count("\n")
            self._block.append(token)
            self._parser.DefaultHandler = self._block.append
            return
        self._before_root.append(token)
        self._nested += token[0] in "\"'" and bool(_REFERS.search(token))
        if self._nested > MOST_NESTED_ENTITIES or self._parser.CurrentByteIndex > LONGEST_MARKUP:
            raise self.source.error(
                self._parser.CurrentLineNumber,
                f"the DOCTYPE passes the limit of {LONGEST_MARKUP:,} bytes, or of "
                f"{MOST_NESTED_ENTITIES:,} entities that refer to others. Shorten it",
            )

    def _parse(self, text: str, final: bool) -> None:
        try:
            self._parser.Parse(text.encode(errors="surrogatepass"), final)
        except expat.ExpatError as error:
            cause = expat.ErrorString(error.code)
            mend = _MENDS.get(cause, "Mend it")
            problem = f"the XML is malformed at column {error.offset + 1}: {cause}. {mend}"
            if "amplification" in cause:
                problem = "its entities expand to far more than the file holds. Write them out"
            raise self.source.error(error.lineno, problem) from None

    def blocks(self) -> Iterator[list[str]]:
        """The tokens from the root on. A block lasts until the next is asked for."""
        held: list[str] = []
        size = stalled = 0  # characters that are held, and that expat has in an unfinished token
        for piece in self.source.declared(_declared_encoding, keep_ends=True):
            held.append(piece)
            size, self._read = size + len(piece), self._read + len(piece)
            if size < stalled // 2:  # expat reads an unfinished token again at each call
                continue
            before = len(self._before_root)
            self._parse("".join(held), False)
            stalled = 0 if self._block or len(self._before_root) > before else stalled + size
            held, size = [], 0
            if stalled > LONGEST_MARKUP:
                raise self.source.error(
                    self._parser.CurrentLineNumber,
                    f"a tag or a comment passes the limit of {LONGEST_MARKUP:,} characters. "
                    "Is it never closed?",
                )
            if self._block:
                self._block[:] = _BETWEEN_TEXTS.sub("", "\0".join(self._block)).split("\0")
                yield self._block
                self._line = self._parser.CurrentLineNumber
                self._block.clear()
        self._parse("".join(held), True)
        yield self._block

    def expansion(self, reference: str, token: int) -> list[str]:
        """The tokens of a declared entity, which may hold references to ones that are not."""
        if (tokens := self._expansions.get(reference)) is None:
            tokens = self._expansions[reference] = self._expanded(reference, token)
        self._grown += sum(map(len, tokens))
        if self._grown > LONGEST_ENTITY + MOST_GROWTH * self._read:
            problem = f"the entities expand to over {MOST_GROWTH} times the size of the file"
            raise self.error(token, f"{problem}. Write them out")
        return tokens

    def _expanded(self, reference: str, token: int) -> list[str]:
        tokens: list[str] = []
        size = 0

        def keep(own: str) -> None:
            nonlocal size
            tokens.append(own)
            if (size := size + len(own)) > LONGEST_ENTITY:
                problem = f"passes the limit of {LONGEST_ENTITY:,} characters"
                raise self.error(token, f"the entity {excerpt(reference)} {problem}. Write it out")

        if not self._expander:
            self._expander = _parser()
            self._expander.Parse(f"{self.prolog}<root>".encode())
        self._expander.DefaultHandlerExpand = keep
        try:
            self._expander.Parse(reference.encode())
        except expat.ExpatError as error:
            problem = f"cannot be expanded: {expat.ErrorString(error.code)}. Mend its declaration"
            raise self.error(token, f"the entity {excerpt(reference)} {problem}") from None
        if tokens == [reference] and reference[1:] not in html5:
            problem = f"the entity {excerpt(reference)} is in another file, so its text is not read"
            warnings.warn(f"{self.source.name}: {problem}", stacklevel=2)
        return tokens
