"""Takes a splitter out of a model file, in which nothing is trusted."""

from __future__ import annotations

from wordclass.models.parts import Part, damaged


def require(holds: object, name: str) -> None:
    if not holds:
        raise damaged(f"its splitter's {name} cannot be used")


def words_in(part: Part, name: str) -> dict[str, list[str]]:
    """A table of the words that each string stands for."""
    table = part.description.get(name)
    require(isinstance(table, dict) and "" not in table, name)
    for words in part.description[name].values():
        require(isinstance(words, list) and all(w and isinstance(w, str) for w in words), name)
    return dict(part.description[name])


def section(part: Part, name: str) -> Part | None:
    """The part that `nested` put inside this one."""
    if (description := part.description.get(name)) is None:
        return None
    require(isinstance(description, dict), name)
    own = ((key.partition("."), array) for key, array in part.arrays.items())
    return Part(description, {rest: array for (first, _, rest), array in own if first == name})


def nested(part: Part, **sections: Part | None) -> Part:
    description, arrays = dict(part.description), dict(part.arrays)
    for name, own in sections.items():
        if own:
            description[name] = own.description
            arrays |= {f"{name}.{key}": array for key, array in own.arrays.items()}
    return Part(description, arrays)
