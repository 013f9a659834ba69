"""Where a word ends: the rules for apostrophes, numbers, initials and addresses."""

from phrasemine.runtime.kernels import Array, helper, inlined, load_eight
from phrasemine.text import characters as c
from phrasemine.text.characters import character_at, roles_of, skip_letters

_DOT, _COMMA, _COLON, _HYPHEN, _UNDERSCORE, _PLUS, _HASH, _AT, _SPACE = b".,:-_+#@ "
_SCHEME_END = int.from_bytes(b"://", "little")
_WWW = int.from_bytes(b"www.", "little")
_VOWELS = sum(1 << (letter & 31) for letter in b"aehiouy")


@inlined
def _is_digit(byte: int) -> bool:
    return 48 <= byte <= 57


@helper
def is_possessive(text: Array, at: int) -> bool:
    """Whether a lone s follows the apostrophe that ends at this offset."""
    return text[at] | 32 == 115 and character_at(text, at + 1)[0] > c.COMBINING


@inlined
def _opens_with_vowel(text: Array, at: int) -> bool:
    """A vowel or h, or an accented letter: what follows an elided article."""
    if text[at] == 0xC3 or text[at] == 0xC5:
        return True
    return 97 <= text[at] | 32 <= 122 and _VOWELS >> (text[at] & 31) & 1 == 1


@helper
def _url_end(text: Array, at: int) -> int:
    """The end of a web address, less the punctuation of the sentence around it."""
    end = at
    while True:
        byte = text[at]
        kind, following = character_at(text, at)
        if byte in (34, 60, 62) or kind in (c.BLANK, c.NEWLINE, c.END):
            return end
        if byte >= 128 and kind > c.COMBINING:
            return end
        at = following
        if kind <= c.COMBINING or byte == 47:
            end = at


@helper
def _host_end(text: Array, at: int) -> int:
    """The end of a dotted host name, or 0."""
    dotted = False
    end = skip_letters(text, at)
    while end > at and (text[end] == _DOT or text[end] == _HYPHEN):
        following = skip_letters(text, end + 1)
        if following == end + 1:
            break
        dotted |= text[end] == _DOT
        end = following
    return end if dotted else 0


@helper
def _initials_end(text: Array, at: int) -> int:
    """From the dot after a single letter, the end of initials such as U.S.A., or 0."""
    end = at
    while text[end] == _DOT and character_at(text, end + 1)[0] <= c.UPPER:
        following = character_at(text, end + 1)[1]
        if character_at(text, following)[0] <= c.COMBINING:
            break
        end = following
    return 0 if end == at else end + (text[end] == _DOT)


@helper
def word_end(text: Array, start: int, at: int) -> tuple[int, bool]:
    """The end of the word at `start`, known to reach `at`, and whether it is a mail address."""
    while True:
        kind, after = character_at(text, at)
        if kind <= c.INVISIBLE:
            at = after
            continue
        if kind == c.END:
            return at, False
        byte = text[at]
        following = character_at(text, after)[0]
        if kind == c.APOSTROPHE:
            roles = roles_of(text, start, at)
            if roles & c.ELIDES:
                # A small "l'" before a space or the end is how a phrase list writes it.
                spaced = text[after] == _SPACE and _opens_with_vowel(text, after + 1)
                if _opens_with_vowel(text, after) or (
                    text[start] >= 97 and at - start <= 2 and (spaced or following == c.END)
                ):
                    return after, False
            joins = following <= c.UPPER and (
                roles & c.CONTRACTS != 0 or not is_possessive(text, after)
            )
        elif kind == c.AMPERSAND:
            joins = following <= c.UPPER
        elif byte == _UNDERSCORE:
            joins = following <= c.DIGIT
        elif byte in (_DOT, _COMMA, _COLON) and _is_digit(text[at - 1]):
            joins = following == c.DIGIT
        else:
            joins = False
        if joins:
            at = after
            continue
        if load_eight(text, at) & 0xFFFFFF == _SCHEME_END:
            return _url_end(text, at), False
        if byte == _DOT and following <= c.DIGIT:
            if load_eight(text, start) & 0xFFFFFFFF | 0x202020 == _WWW:
                return _url_end(text, at), False
            first, second = character_at(text, start)
            if first <= c.UPPER and second == at:
                return max(at, _initials_end(text, at)), False
        if byte == _AT and _host_end(text, after):
            return _host_end(text, after), True
        if byte == _PLUS and text[after] == _PLUS and not _is_digit(text[at - 1]):
            return after + 1, False
        if byte == _HASH and at == start + 1 and following > c.DIGIT:
            return after, False
        return at, False
