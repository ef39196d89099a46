"""The Penn Treebank's bracket trees. Only the leaves are read."""

import re
from collections.abc import Iterator

from wordclass.formats.corpora import Corpus, Parsed, collected
from wordclass.formats.options import Reading
from wordclass.formats.streams import LONGEST_LINE, LONGEST_SENTENCE, Input, excerpt

DEEPEST_TREE = 10_000
BRACKETS = {"-LRB-": "(", "-RRB-": ")", "-LSB-": "[", "-RSB-": "]", "-LCB-": "{", "-RCB-": "}"}

_PARTS = re.compile(r"[()]|[^() \t]+")
_BETWEEN_TREES = re.compile(r"#|;|%|\*x\*|<.*>$")  # comments and markup
_ESCAPES = BRACKETS | {"\\/": "/", "\\*": "*"}
_ESCAPE = re.compile("|".join(map(re.escape, _ESCAPES)))


def _starts_data(line: str) -> bool:
    return line.lstrip().startswith("(") or bool(_BETWEEN_TREES.match(line.strip()))


def read(source: Input, options: Reading) -> Iterator[Corpus]:
    return collected(source, _parsed(source, options))


def _parsed(source: Input, options: Reading) -> Iterator[Parsed]:
    words: list[str] = []
    tags: list[str] = []
    inside: list[str] = []  # what has come since the last bracket
    depth = first = size = 0
    opened = False  # whether that bracket opened
    for number, line in source.below_title(source.lines(), _starts_data):
        line = line.strip()
        if not depth and _BETWEEN_TREES.match(line):
            continue
        for match in _PARTS.finditer(line):
            part = match[0]
            size += len(part)
            if part == "(":
                if len(inside) > 1:
                    raise source.error(number, _bare(inside[1]))
                first = first if depth else number
                depth, inside, opened = depth + 1, [], True
                if depth > DEEPEST_TREE:
                    problem = f"the tree is nested past the limit of {DEEPEST_TREE:,} levels"
                    raise source.error(first, f"{problem}. Is a closing bracket missing?")
            elif part != ")":
                if not opened:
                    raise source.error(number, _bare(part))
                inside.append(part)
            elif not depth:
                raise source.error(number, "a ')' closes no tree. Delete it, or write it as -RRB-")
            else:
                if len(inside) == 1 and inside[0] not in ("ROOT", "TOP"):
                    raise source.error(number, _bare(inside[0]))
                if len(inside) > 1 and inside[0] != "-NONE-":
                    tags.append(inside[0])
                    words.append(
                        _ESCAPE.sub(lambda found: _ESCAPES[found[0]], " ".join(inside[1:]))
                    )
                depth, inside, opened = depth - 1, [], False
                if not depth:
                    if words:
                        yield Parsed(words, {"tag": tags}, line=first)
                    words, tags, size = [], [], 0
            if size > LONGEST_LINE or len(words) + len(inside) > LONGEST_SENTENCE + 2:
                raise source.too_long(first)
    if depth:
        raise source.error(first, f"the tree that starts here lacks {depth} ')'. Close it")


def _bare(word: str) -> str:
    return (
        f"{excerpt(word)} is not in a leaf of the form (TAG word). "
        "Mend the brackets, or name the file's real format with --from"
    )
