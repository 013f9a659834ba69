"""What kind of character stands at a byte offset, and the short words that steer the tokenizer."""

import unicodedata
from html.entities import name2codepoint

import numpy as np

from phrasemine.runtime.kernels import GOLDEN, Array, helper, inlined, load_eight, mix, signed

# Kinds up to INVISIBLE continue a word; those up to DIGIT may start one.
LOWER, UPPER, DIGIT, COMBINING, INVISIBLE, UNSPACED, SIGN, AMPERSAND = range(8)
BLANK, NEWLINE, APOSTROPHE, HYPHEN, FULL_STOP, EXCLAMATION, OTHER, END = range(8, 16)

END_BYTE = 0xFF  # closes each field; valid UTF-8 never holds it
PADDING = 24  # bytes that a kernel may read past the last field

_TABLE_SIZE = 0x20000  # above it are only ideographs, tags and private use
UNSPACED_BLOCKS = (
    (0x0E00, 0x0F00),  # Thai, Lao
    (0x1000, 0x10A0),  # Myanmar
    (0x1780, 0x1800),  # Khmer
    (0x3005, 0x3100),  # kana
    (0x3400, 0xA000),  # ideographs
    (0xF900, 0xFB00),
    (0xFF66, 0xFFA0),  # half-width kana
)


def _kinds() -> Array:
    by_category = {"Lu": UPPER, "Lt": UPPER, "Cf": INVISIBLE, "Zs": BLANK, "Sc": SIGN}
    by_category |= dict.fromkeys(("Ll", "Lm", "Lo"), LOWER)
    by_category |= dict.fromkeys(("Nd", "Nl", "No"), DIGIT)
    by_category |= dict.fromkeys(("Mn", "Mc"), COMBINING)
    categories = map(unicodedata.category, map(chr, range(_TABLE_SIZE)))
    kinds = np.array([by_category.get(category, OTHER) for category in categories], np.uint8)
    for first, end in UNSPACED_BLOCKS:
        block = kinds[first:end]
        block[(block == LOWER) | (block == COMBINING)] = UNSPACED
    for kind, characters in (
        (BLANK, "\t\u200b"),
        (NEWLINE, "\n\r\v\f\u2028\u2029"),
        (APOSTROPHE, "'\u2019\u02bc\u00b4`"),
        (HYPHEN, "-\u2010\u2011\u2013"),
        (FULL_STOP, "."),
        (EXCLAMATION, "!?\u2026\u3002\uff01\uff1f\u0964\u061f"),
        (SIGN, "%"),
        (AMPERSAND, "&"),
    ):
        kinds[[ord(character) for character in characters]] = kind
    return kinds


KINDS = _kinds()

TITLE, SHORT_FORM, OPENER, CONTRACTS, ELIDES = (1 << bit for bit in range(5))
INLINE_TAG, BLOCK_TAG, OTHER_TAG = (1 << bit for bit in range(5, 8))
_ENTITY_SHIFT = 8
_ROLES = {
    # Their dot ends no sentence.
    TITLE: "mr mrs ms messrs dr prof st mt ft gen col capt lt sgt sen rep gov rev hon vs ph mme",
    # Their dot ends none before a small letter or a digit.
    SHORT_FORM: """etc inc ltd co corp jr sr bros dept vol fig pp approx jan feb aug sept oct nov
        dec""",
    # They start a sentence even after an initial.
    OPENER: """the this that these those there it its i we you he she they my our his her their an
        but and so if when what while then however in on at as for to with after also not no""",
    # Their 's is a verb, not a possessive.
    CONTRACTS: "it he she that there here what who where when how why let",
    ELIDES: "l d j m n s t c qu jusqu lorsqu puisqu quoiqu un dell nell all dall sull",
    INLINE_TAG: "a b i u s em strong span font small big sub sup code tt abbr cite mark img wbr",
    BLOCK_TAG: """br p div hr ul ol li dl dt dd table tbody thead tr td th h1 h2 h3 h4 h5 h6 pre
        blockquote center nav main aside caption form
        section article header footer html head body title figure""",
    # The rest of HTML, with some of SVG. Plain text has such words in brackets too: <address>.
    OTHER_TAG: """address area audio base button canvas col colgroup del details embed fieldset
        figcaption frame frameset iframe input ins kbd label legend link map marquee meta nobr
        noscript object option param picture q select source strike summary textarea tfoot time
        track video svg path g circle rect line polygon use""",
}
_SLOT_BITS = 11


def _name_table() -> Array:
    """A hash table from a name's first eight bytes to its roles and its entity's code point."""
    meanings = {name: code << _ENTITY_SHIFT for name, code in name2codepoint.items()}
    meanings["apos"] = ord("'") << _ENTITY_SHIFT
    for role, names in _ROLES.items():
        for name in names.split():
            meanings[name] = meanings.get(name, 0) | role
    table = np.zeros((1 << _SLOT_BITS, 2), np.int64)
    for name, meaning in meanings.items():
        key = int.from_bytes(name.encode()[:8], "little")
        slot = (key * GOLDEN >> 64 - _SLOT_BITS) % len(table)
        while table[slot, 0]:
            slot = (slot + 1) % len(table)
        table[slot] = key, meaning
    return table


_NAMES = _name_table()


@inlined
def first_bytes(eight: int, size: int) -> int:
    """Eight loaded bytes, with those past `size` cleared."""
    return eight if size >= 8 else eight & ((1 << 8 * max(size, 0)) - 1)


@inlined
def _meaning(key: int) -> int:
    slot = (mix(key, GOLDEN, 0) >> 64 - _SLOT_BITS) & (len(_NAMES) - 1)
    while _NAMES[slot, 0] != key and _NAMES[slot, 0] != 0:
        slot = (slot + 1) & (len(_NAMES) - 1)
    return _NAMES[slot, 1]


@inlined
def roles_of(text: Array, start: int, end: int) -> int:
    """The roles of a short ASCII word, in any case."""
    return _meaning(first_bytes(load_eight(text, start) | 0x2020202020202020, end - start))


@inlined
def skip_letters(text: Array, at: int) -> int:
    """Past the ASCII letters and digits at an offset."""
    while text[at] < 128 and KINDS[text[at]] <= DIGIT:
        at += 1
    return at


@helper
def _decode(text: Array, at: int) -> tuple[int, int]:
    """The code point and end of a character of several bytes, or of an HTML entity."""
    lead = signed(text[at])
    if lead >= 0xC0:
        end = at + 2 + (lead >= 0xE0) + (lead >= 0xF0)
        code = lead & (0x7F >> end - at)
        for following in range(at + 1, end):
            code = code << 6 | text[following] & 0x3F
        return code, end
    numeric = text[at + 1] == 35  # "#"
    end = skip_letters(text, at + 1 + numeric)
    code = 0
    if text[end] == 59 and end - at <= 9:  # ";"
        if numeric:
            base = 16 if text[at + 2] | 32 == 120 else 10
            for place in range(at + 2 + (base == 16), end):
                digit = (text[place] & 15) + 9 * (text[place] > 57)
                code = code * base + digit if digit < base else -0x110000
        else:
            code = _meaning(first_bytes(load_eight(text, at + 1), end - at - 1)) >> _ENTITY_SHIFT
    return (code, end + 1) if 0 < code < 0x110000 else (lead, at + 1)


@helper
def character_at(text: Array, at: int) -> tuple[int, int]:
    """The kind and end of the character at an offset. An entity counts as its character."""
    byte = text[at]
    if byte < 128 and byte != 38:
        return signed(KINDS[byte]), at + 1
    if byte == END_BYTE:
        return END, at
    code, end = _decode(text, at)
    if code < _TABLE_SIZE:
        return signed(KINDS[code]), end
    return (UNSPACED if code < 0x40000 else OTHER), end
