"""Which words a model file may spell out. Of the others it keeps only hashes."""

import re

LEAST_USES = 5
_ADDRESS = re.compile(r"\w@\w|@\w\w|://|www\.|\d\W{0,2}\d\W{0,2}\d", re.IGNORECASE)


def is_public(word: str, uses: float = LEAST_USES) -> bool:
    """Not if it is rare, nor if it looks like an address, a user's name or a long number."""
    return uses >= LEAST_USES and not _ADDRESS.search(word)
