"""How chunks open and close, and where that ends a sentence for a model that has learnt no ends."""

# Running text with no end in sight is cut, so that a sentence fits in memory.
MOST_CHUNKS = 1000
MOST_CHARACTERS = 100_000


class Opening:
    LOWER = 0
    CAPITAL = 1
    STARTER = 2  # a word that has a capital only where a sentence starts, such as "The"
    DIGIT = 3
    ITEM = 4  # "2.", "b)" or a ruled line
    ADDRESS = 5  # a URL or an e-mail address
    SYMBOL = 6
    TRAILER = 7  # belongs to what came before: a comma, a closing bracket, an emoticon, "[1]"


class Closing:
    NONE = 0
    STOP = 1  # or a question mark, or an exclamation mark
    GUARDED_STOP = 2  # one that lower case overrules, as it does in: "Why?" she asked
    PAUSE = 3  # an ellipsis, an emoticon, a ruled line, an address, "[1]", "etc."
    ABBREVIATION = 4
    LABEL = 5  # an abbreviation if a number follows, and otherwise a word: "No."
    ITEM = 6  # "2."
    TITLE = 7  # an abbreviation that a name or a number must follow


_CAPITALS = [Opening.CAPITAL, Opening.STARTER]
_FRESH = [*_CAPITALS, Opening.DIGIT, Opening.ITEM, Opening.ADDRESS, Opening.SYMBOL]
ENDS_BEFORE = {
    Closing.STOP: [*_FRESH, Opening.LOWER],
    Closing.GUARDED_STOP: _FRESH,
    Closing.PAUSE: [*_CAPITALS, Opening.ITEM, Opening.ADDRESS],
    Closing.ABBREVIATION: [Opening.STARTER],
    Closing.LABEL: _CAPITALS,
    Closing.ITEM: _CAPITALS,
}
