"""What stands between two words: a joiner, or the end of a run, sentence or paragraph."""

from phrasemine.runtime.kernels import Array, helper, load_eight, signed
from phrasemine.text import characters as c
from phrasemine.text.characters import character_at, roles_of, skip_letters
from phrasemine.text.token import (
    GAP_ATTACHED,
    GAP_DOT,
    GAP_FIELD,
    GAP_HYPHEN,
    GAP_PARAGRAPH,
    GAP_PLURAL_OWNER,
    GAP_RUN,
    GAP_SENTENCE,
    GAP_SHORT_FORM,
    GAP_SLASH,
    GAP_SPACE,
    token_of,
)
from phrasemine.text.words import is_possessive

_LESS, _GREATER, _SLASH, _EQUALS, _COLON, _DOT, _SPACE, _RETURN, _FEED = b"<>/=:. \r\n"
_BANG, _ESCAPE, _BRACKET, _QUOTE, _APOSTROPHE = b"!\x1b[\"'"
_COMMENT, _COMMENT_END, _SCRIPT, _STYLE, _CODE_END = (
    int.from_bytes(mark, "little") for mark in (b"<!--", b"-->", b"<script", b"<style", b"</s")
)


@helper
def _end_of(text: Array, at: int, closer: int, opener: int, size: int) -> int:
    """Past the ">" after the next `closer`, or 0 if the field ends or `opener` comes first."""
    while text[at] != c.END_BYTE:
        small = load_eight(text, at) | 0x2020202020202020
        if c.first_bytes(small, size) == opener:
            return 0
        if c.first_bytes(small, 3) == closer:
            while text[at] != _GREATER and text[at] != c.END_BYTE:
                at += 1
            return (at + 1) * (text[at] == _GREATER)
        at += 1
    return 0


@helper
def tag_at(text: Array, at: int) -> tuple[int, int]:
    """The end of the HTML at "<" (0 for none), and the line ends that it stands for.

    A name that HTML lacks makes a tag only with a slash and no attribute. So <grin> is text, and
    so is <user id=5 status=failed>.
    """
    small = load_eight(text, at) | 0x2020202020202020
    if c.first_bytes(small, 4) == _COMMENT:
        return _end_of(text, at + 4, _COMMENT_END, _COMMENT, signed(4)), 0
    if c.first_bytes(small, 7) == _SCRIPT or c.first_bytes(small, 6) == _STYLE:
        return _end_of(text, at + 6, _CODE_END, c.first_bytes(small, 6), signed(6)), 2
    is_closing = text[at + 1] == _SLASH
    name = at + 1 + (is_closing or text[at + 1] == _BANG)
    name_end = skip_letters(text, name)
    roles = roles_of(text, name, name_end)
    if text[name_end] == _COLON:  # as in Word's <o:p>
        roles = c.INLINE_TAG if name_end == name + 1 else c.OTHER_TAG
        name_end = skip_letters(text, name_end + 1)
    if name_end == name or text[name] <= 57:
        return 0, 0
    end = name_end
    bare = True
    has_attribute = has_quoted_value = False
    while text[end] != _GREATER:
        if text[end] == _LESS or text[end] == c.END_BYTE:
            return 0, 0
        bare &= text[end] == _SPACE or text[end] == _SLASH
        has_attribute |= text[end] == _EQUALS
        has_quoted_value |= text[end] == _EQUALS and text[end + 1] in (_QUOTE, _APOSTROPHE)
        end += 1
    is_usual = roles & (c.INLINE_TAG | c.BLOCK_TAG) != 0
    if text[at + 1] == _BANG:
        is_tag = text[name_end] <= _SPACE
    elif bare:
        is_tag = is_usual or is_closing or text[end - 1] == _SLASH
    else:  # unlike "a <b and c> d"
        is_known = has_attribute if is_usual else has_quoted_value and roles & c.OTHER_TAG != 0
        is_tag = is_known and text[name_end] <= _SPACE
    if not is_tag:
        return 0, 0
    is_line_break = name_end == name + 2 and text[name] | 32 == 98
    return end + 1, 0 if not roles & c.BLOCK_TAG else 1 if is_line_break else 2


@helper
def _dot_continues(text: Array, word: int, dot: int, following: int) -> bool:
    """Whether a dot between two words marks a short form, not the end of a sentence."""
    roles = roles_of(text, word, dot)
    next_kind = character_at(text, following)[0]
    if roles & c.TITLE:
        return True
    if roles & c.SHORT_FORM:
        return next_kind != c.UPPER
    first, second = character_at(text, word)
    is_initial = first <= c.UPPER and second == dot and text[word] | 32 != 105  # not "I"
    next_end = skip_letters(text, following)
    opens = roles_of(text, following, next_end) & c.OPENER != 0 and text[next_end] != _DOT
    if text[dot] != _DOT:  # the dot is part of initials, as in "U.S."
        return not (opens and next_kind == c.UPPER)
    return is_initial and not opens


@helper
def read_gap(text: Array, word: int, start: int) -> tuple[int, int]:
    """The next word's start, and its token but for the spelling. The last word ends at `start`."""
    at = start
    lines = signs = 0
    is_quoted = has_colon = False
    sign, sign_end = c.END, start
    spaced = ends_sentence = False
    while True:
        kind, after = character_at(text, at)
        if kind <= c.DIGIT or c.UNSPACED <= kind <= c.AMPERSAND or kind == c.END:
            break
        if kind == c.APOSTROPHE and at == start and is_possessive(text, after):
            break
        byte = text[at]
        tag_end, tag_lines = tag_at(text, at) if byte == _LESS else (0, 0)
        if byte == _ESCAPE and text[after] == _BRACKET:  # a terminal's colour code
            tag_end = after + 1
            while 48 <= text[tag_end] <= 59:
                tag_end += 1
            tag_end = (tag_end + 1) * (text[tag_end] == 109)
        if tag_end:
            after = tag_end
            lines += tag_lines
            spaced = True
        elif kind == c.NEWLINE:
            lines += not (byte == _RETURN and text[after] == _FEED)
            is_quoted = False
            spaced = True
        elif kind == c.BLANK:
            spaced = True
        elif kind != c.INVISIBLE:
            if at == start:
                sign, sign_end = kind, after
            signs += 1
            ends_sentence |= kind in (c.FULL_STOP, c.EXCLAMATION)
            if byte == _COLON:
                has_colon = True
            if byte == _GREATER and (lines > 0 or word == start):
                is_quoted = True
        at = after

    gap = GAP_SENTENCE if ends_sentence else GAP_RUN
    if word == start or kind == c.END:
        gap = GAP_FIELD
    elif lines > 1:
        gap = GAP_PARAGRAPH
    elif signs == 0:
        gap = GAP_SPACE if spaced else GAP_ATTACHED
        if text[start - 1] == _DOT and not _dot_continues(text, word, start, at):
            gap = GAP_SENTENCE
    elif signs == 1 and sign == c.HYPHEN:
        if not spaced or text[sign_end] in (_RETURN, _FEED):
            gap = GAP_HYPHEN
    elif signs == 1 and sign == c.FULL_STOP:
        if _dot_continues(text, word, start, at):
            gap = GAP_SHORT_FORM if spaced else GAP_DOT
        elif not spaced and kind != c.UPPER:
            gap = GAP_DOT
    elif signs == 1 and sign == c.APOSTROPHE:
        if spaced and text[start - 1] | 32 == 115:
            gap = GAP_PLURAL_OWNER
    elif signs == 1 and not spaced and text[start] == _SLASH:
        gap = GAP_SLASH
    return at, token_of(gap, lines > 0, is_quoted, has_colon)
