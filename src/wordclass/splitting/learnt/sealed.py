"""A table that can be read only with its keys, so that a model gives away no rare word."""

from __future__ import annotations

from hashlib import shake_128

from wordclass.models.parts import damaged

_NAME = 8  # bytes of a token's hash that name its entry. The later ones mask its words


def _hash(token: str, size: int) -> bytes:
    return shake_128(token.encode("utf-8", "surrogatepass")).digest(size)


def _masked(token: str, content: bytes) -> bytes:
    mask = _hash(token, _NAME + len(content))[_NAME:]
    return bytes(one ^ other for one, other in zip(content, mask, strict=True))


def name_of(token: str) -> str:
    return _hash(token, _NAME).hex()


def sealed(table: dict[str, list[str]]) -> dict[str, list[str]]:
    """In order of name, as that of the tokens would hint at them."""
    entries = {
        name_of(token): [_masked(token, "\t".join(words).encode("utf-8", "surrogatepass")).hex()]
        if words
        else []
        for token, words in table.items()
    }
    return dict(sorted(entries.items()))


def unsealed(token: str, entry: list[str]) -> list[str]:
    try:
        words = _masked(token, bytes.fromhex("".join(entry))).decode("utf-8", "surrogatepass")
    except ValueError:
        raise damaged("its splitter's table cannot be used") from None
    return list(filter(None, words.split("\t")))
