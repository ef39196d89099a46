"""Which column or field holds what: by its name, by the user's choice, or by its place."""

import re
from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import lru_cache
from itertools import pairwise

from wordclass.core.bio import OUTSIDE, column_for, parsed, respelt
from wordclass.core.columns import ALL_COLUMNS, COLUMNS, SPAN_COLUMNS
from wordclass.core.tagsets import DERIVED, UPOS
from wordclass.formats.known_tags import KNOWN_TAGS, are_known, are_universal
from wordclass.formats.notes import OURS
from wordclass.formats.options import Reading
from wordclass.formats.table import TAG_ROLES

# The names that headers give each role, best first, without case, spaces or punctuation.
_NAMES = {
    "word": ("word", "token", "form", "wordform", "words", "tokens"),
    "tag": ("pos", "postag", "postags", "partofspeech", "tag", "tags"),
    "upos": ("upos", "upostag"),
    "xpos": ("xpos", "xpostag", "penn"),
    "feats": ("feats",),
    "lemma": ("lemma", "lemmas"),
    "lempos": ("lempos",),  # Sketch Engine's, as in "run-v"
    "chunk": ("chunk", "chunktag", "chunktags", "chunklabels", "chunks"),
    "entity": (
        "entity",
        "ner",
        "nertag",
        "nertags",
        "entitylabels",
        "entities",
        "ne",
        "iob",
        "bio",
    ),
    "sentence": ("sentenceid", "sentid", "sentenceno", "sentencenumber", "sentence", "sent"),
    "document": ("documentid", "docid", "document", "doc"),
}
# A record's own, the narrower first. A user's or a product's id is shared by many.
_IDS = (
    *("id", "document_id", "doc_id", "record_id", "text_id", "comment_id", "review_id"),
    *("message_id", "tweet_id", "post_id", "article_id", "uuid"),
)
_FEATURE = re.compile(r"\b(Number|Case|Gender|Person|Tense|VerbForm|PronType|Degree|Polarity)=")
_LEMPOS = re.compile(r"(?<=.)-[a-z]$")
_MOST_GUESSED_COLUMNS = 20
_OUR_CONFIDENCE = re.compile(r"0\.\d{1,4}|1|1\.0")

Roles = dict[str, int]  # each role's column, from 0


def _plain(name: str) -> str:
    return re.sub(r"[\W_]+", "", name).casefold() or name.strip()


def find(name: str, header: list[str]) -> int | None:
    """The column with this name, or else with one that differs only in case or punctuation."""
    if name in header:
        return header.index(name)
    return next((i for i, cell in enumerate(header) if _plain(cell) == _plain(name)), None)


@lru_cache(maxsize=16)
def places_of_ids(names: tuple[str, ...]) -> list[int]:
    """The fields that may name a record, best first."""
    places = (find(name, list(names)) for name in _IDS)
    return [place for place in places if place is not None]


def chosen_columns(options: Reading) -> dict[str, int | str]:
    chosen = {"word": options.word_column, "tag": options.tag_column}
    return {role: column for role, column in chosen.items() if column is not None}


def _numbered(options: Reading) -> Roles:
    return {role: at - 1 for role, at in chosen_columns(options).items() if isinstance(at, int)}


def unnamed_roles(width: int, options: Reading) -> Roles:
    """The roles with no header: a word and then its tag, unless others are chosen."""
    roles = _numbered(options)
    roles.setdefault("word", int(roles.get("tag") == 0))
    return {"tag": 1} | roles if width > 1 and roles["word"] == 0 else roles


def _lemma_column(words: list[str], columns: dict[int, list[str]], tag: int | None) -> int | None:
    """The one whose cells start as their words do. Where tags are expected, it must be plainer."""
    changed = {}
    for place, cells in columns.items():
        letters, share, least = (2, 2, 2) if place == tag else (1, 3, 0)
        pairs = [(w.lower(), c) for w, c in zip(words, cells, strict=True) if w[:1].isalpha()]
        alike = sum(
            word[:letters] == cell[:letters].lower()
            and cell not in KNOWN_TAGS
            and (not cell.isupper() or word == cell.lower())
            for word, cell in pairs
        )
        if alike > max(least, len(pairs) / share):
            changed[place] = any(word != cell.lower() for word, cell in pairs)
    # A column of the words in lower case may stand beside the lemmas.
    return max(changed, key=changed.__getitem__, default=None)


def without_pos(lempos: str) -> str:
    return _LEMPOS.sub("", lempos)


def _are_lempos(cells: list[str]) -> bool:
    lettered = [cell for cell in cells if cell[:1].isalpha()]
    return 10 * sum(bool(_LEMPOS.search(cell)) for cell in lettered) > 8 * len(lettered)


def _may_be_tags(cells: list[str]) -> bool:
    """Whether they are not plainly numbers, spans or dependency relations."""
    others = sum(bool(cell.isdigit() or parsed(cell)) for cell in cells)
    return 2 * others <= len(cells) and not {"root", "ROOT"} & set(cells)


def are_spans(cells: Sequence[object]) -> bool:
    """Whether they are labels such as B-PER and O, but for a slip or two."""
    given = [str(cell) for cell in cells if cell not in (None, "", "_", "-")]
    labels = list(filter(parsed, given))
    if 2 * labels.count(OUTSIDE) > len(given) > 2:  # no tag set has so many of one tag
        labels = list(filter(respelt, given))
    is_telling = OUTSIDE in labels or any(own[0] in "BIbi" and own[1:2] == "-" for own in labels)
    return is_telling and len(given) - len(labels) <= len(given) // 20


def span_roles(columns: dict[int, Sequence[object]]) -> Roles:
    """Each one's first column. One that has only O so far is whichever is not taken."""
    found = {at: [str(cell) for cell in own] for at, own in columns.items() if are_spans(own)}
    roles: Roles = {}
    for at in sorted(found, key=lambda at: not any(len(cell) > 1 for cell in found[at])):
        roles.setdefault(column_for(found[at]), at)
    return roles


def with_spans_found(
    roles: Roles, width: int, options: Reading, sample: Callable[[int], Sequence[object]]
) -> Roles:
    """Under a header. Whatever their name, such labels are spans; and only such labels are."""
    spans = {
        role: at
        for role, at in roles.items()
        if role in SPAN_COLUMNS
        and (are_spans(sample(at)) or not {*map(str, sample(at))} - {"", "_", "None"})
    }
    kept = {role: at for role, at in roles.items() if role not in SPAN_COLUMNS}
    doubtful = () if options.tag_column and options.input_tags else ("tag", "xpos")
    kept = {r: at for r, at in kept.items() if r not in doubtful or not are_spans(sample(at))}
    free = set(range(min(width, _MOST_GUESSED_COLUMNS))) - {*kept.values(), *spans.values()}
    found = span_roles({at: sample(at) for at in sorted(free)})
    if options.tag_column and "tag" in roles.keys() - kept:
        spans |= span_roles({roles["tag"]: sample(roles["tag"])})
    return kept | found | spans


def _are_numbers(cells: list[str]) -> bool:
    """Whether they count each sentence's words."""
    if not all(cell.isdecimal() and len(cell) < 9 for cell in cells):
        return False
    return all(int(after) in (0, 1, int(before) + 1) for before, after in pairwise(cells))


def _refines(cells: list[str], upos: list[str]) -> bool:
    """Whether they may be XPOS of any tag set: few, unlike words, and each of about one UPOS."""
    kinds, pairs = set(cells), set(zip(cells, upos, strict=True))
    wordy = sum(cell.isalpha() and cell.islower() for cell in cells)
    are_tags = len(kinds) <= max(20, len(cells) / 2) and 2 * wordy < len(cells)
    return kinds == {"_"} or (are_tags and len(pairs) <= 1.5 * len(kinds))


def _stand_first(lemmas: list[str], words: list[str]) -> bool:
    """Whether the `lemmas` are indeed that, being shorter and having fewer capitals."""
    capitals = [sum(cell[:1].isupper() for cell in cells) for cells in (lemmas, words)]
    return capitals[0] < capitals[1] and len("".join(lemmas)) < len("".join(words))


def guessed_roles(rows: list[list[str]], width: int, options: Reading) -> Roles:
    """`unnamed_roles`, and what the cells of the first rows show to be elsewhere."""
    places = range(min(max(map(len, rows)), _MOST_GUESSED_COLUMNS))
    columns = {at: [row[at] if row[at:] else "" for row in rows] for at in places}
    chosen = _numbered(options)
    if not options.input_tags and are_spans(cells := columns.get(chosen.get("tag", -1), [])):
        words = replace(options, tag_column=None, word_column=unnamed_roles(1, options)["word"] + 1)
        return guessed_roles(rows, width, words) | span_roles({chosen["tag"]: cells})
    if not chosen and len(columns) == 2 and are_spans(columns[0]) and not are_spans(columns[1]):
        return {"word": 1} | span_roles({0: columns[0]})
    free = {
        at: own
        for at, own in columns.items()
        if at not in (chosen.get("word", 0), chosen.get("tag"))
    }
    if not (spans := span_roles({**free})):
        return _roles_of_tags(rows, width, options)
    aside = [at for at, own in free.items() if are_spans(own)]
    if not chosen and 1 in columns.keys() - aside and _are_numbers(columns[0]):
        # Universal NER and GermEval number the words, and have notes after the labels.
        tags = [at for at in columns if at > 1 and at not in aside and are_known(columns[at])]
        return {"word": 1} | ({"tag": tags[0]} if tags else {}) | spans
    rest = [["_" if at in aside else cell for at, cell in enumerate(row)] for row in rows]
    roles = _roles_of_tags(rest, width, options)
    return {role: at for role, at in roles.items() if at not in aside} | spans


def _roles_of_tags(rows: list[list[str]], width: int, options: Reading) -> Roles:
    roles, is_free = unnamed_roles(width, options), not chosen_columns(options)
    places = range(min(max(map(len, rows)), _MOST_GUESSED_COLUMNS))
    rest = {at: [row[at] if row[at:] else "" for row in rows] for at in places}
    known = [at for at, cells in rest.items() if are_known(cells)]
    if is_free and known[:1] == [0] and 1 not in known and any(map(str.islower, rest.get(1, ()))):
        roles, is_free = {"word": 1, "tag": 0}, False
    words = rest.pop(roles["word"], [""] * len(rows))
    if not is_free:
        rest.pop(roles.get("tag", -1), None)
    if feats := [at for at, cells in rest.items() if any(map(_FEATURE.search, cells))]:
        roles["feats"] = feats[0]
        del rest[feats[0]]
    if lempos := [at for at, cells in rest.items() if _are_lempos(cells) and (at > 1 or known)]:
        roles["lempos"] = lempos[0]
        del rest[lempos[0]]
    if (lemma := _lemma_column(words, rest, None if set(known) - {0} else 1)) is not None:
        roles["lemma"] = lemma
        may_swap = lemma == roles["word"] + 1 and not chosen_columns(options)
        if _stand_first(words, rest.pop(lemma)) and may_swap:
            roles |= {"lemma": roles["word"], "word": lemma}
    if not is_free or "tag" not in roles:
        return roles
    third = rest.get(2, [])
    are_codes = "".join(third).isupper() and len(set(third)) > 4 and _may_be_tags(third)
    if set(rest.get(1, ())) <= {"", "_"} and (2 in known or are_codes):
        rest.pop(1, None)  # lemmas that nobody has filled in
    known = [at for at in known if at in rest]
    possible = [at for at in rest if at == 1 or _may_be_tags(rest[at])]
    tags = known * (1 not in rest) or possible
    del roles["tag"]
    if not tags:
        return roles
    universal = [at for at, cells in rest.items() if are_universal(cells)]
    if universal and universal[0] != tags[0]:
        return roles | {"xpos": tags[0], "upos": universal[0]}
    after = [at for at in possible if at - 1 == tags[0] and _refines(rest[at], rest[tags[0]])]
    if universal and (xpos := [at for at in known + after if at not in universal]):
        if set(rest.get(xpos[0] + 1, ())) == {"_"} and lemma == xpos[0] + 2:
            roles.setdefault("feats", xpos[0] + 1)  # in our own order, though none has come yet
        return roles | {"upos": universal[0], "xpos": xpos[0]}
    return roles | {"tag": tags[0]}


def named_roles(header: list[str], options: Reading) -> Roles | None:
    """The roles of the columns under `header`, or None if it is not a header."""
    plain = list(map(_plain, header))
    roles = {
        role: plain.index(name)
        for role, names in _NAMES.items()
        for name in reversed(names)
        if name in plain
    }
    if "word" not in roles and "text" in plain and roles.keys() & {*TAG_ROLES, *SPAN_COLUMNS}:
        roles["word"] = plain.index("text")
    recognised = "word" in roles
    chosen = _numbered(options)
    for role, name in chosen_columns(options).items():
        if isinstance(name, str):
            if (place := find(name, header)) is None:
                return None
            chosen[role], recognised = place, True
    roles = {role: at for role, at in roles.items() if at != chosen.get("word")} | chosen
    if options.tag_column is not None:
        roles.pop(options.input_tags or "xpos", None)
    elif options.input_tags in roles or roles.keys() >= {"upos", "xpos"}:
        roles.pop("tag", None)
    if "word" not in roles and recognised and roles.get("tag") != 0:
        roles["word"] = 0
    return roles if recognised and "word" in roles else None


def confidence_name(names: list[str], cells: Sequence[object]) -> str:
    """Where ours goes, given some `cells` of any column "confidence". A user's own is spared."""
    if "confidence" not in names:
        return "confidence"
    before, spelt = ["", *names][names.index("confidence")], list(map(str, cells))
    is_ours = before in (*ALL_COLUMNS, *(COLUMNS | SPAN_COLUMNS).values(), *DERIVED) and (
        all(map(_OUR_CONFIDENCE.fullmatch, spelt)) and any(len(own) > 4 for own in spelt)
    )
    return "confidence" if is_ours and OURS + "confidence" not in names else OURS + "confidence"


def may_be_texts(roles: Roles, header: list[str], options: Reading) -> bool:
    """Whether only the name "text" says where the words are."""
    return options.word_column is None and find("text", header) == roles["word"]


def with_tags_told_apart(
    roles: Roles, header: list[str], options: Reading, sample: Callable[[int], Sequence[object]]
) -> Roles:
    """spaCy's `pos` is UPOS and its `tag` XPOS, but elsewhere `tag` marks entities. Cells tell."""
    roles = with_spans_found(roles, len(header), options, sample)
    pos, tag = roles.get("tag"), find("tag", header)
    tag = find("tags", header) if tag is None else tag
    if pos is not None and "xpos" in roles and not (options.input_tags or options.tag_column):
        others = {role: at for role, at in roles.items() if role != "tag"}
        return others | {"upos": pos} if are_universal(sample(pos)) else others
    named = options.tag_column is not None or roles.keys() & {"upos", "xpos"}
    if pos is None or tag is None or tag in roles.values() or named:
        return roles

    def mostly(place: int, fits: Callable[[str], object]) -> bool:
        cells = [str(cell) for cell in sample(place) if cell not in (None, "", "_")]
        return 2 * sum(bool(fits(cell)) for cell in cells) > len(cells)

    if mostly(tag, parsed) or mostly(tag, str.isdigit):
        return roles
    if mostly(pos, str.isdigit):  # short for "position"
        return roles | {"tag": tag}
    if not mostly(pos, lambda cell: cell.upper() in UPOS):
        return roles
    return {role: at for role, at in roles.items() if role != "tag"} | {"upos": pos, "xpos": tag}
