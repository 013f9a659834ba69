"""What stands between two words: a joiner, or the end of a run, sentence or paragraph."""

from phrasemine.kernels import Array, helper
from phrasemine.text import characters as c
from phrasemine.text import marks
from phrasemine.text.characters import character_at, roles_of, skip_letters
from phrasemine.text.words import is_possessive

_LESS, _GREATER, _SLASH, _EQUALS, _COLON, _DOT, _SPACE, _RETURN, _FEED = b"<>/=:. \r\n"


@helper
def _tag_at(text: Array, at: int) -> tuple[int, int]:
    """The end of the HTML tag at "<" (0 for none), and the line ends that it stands for."""
    name = at + 1 + (text[at + 1] == _SLASH)
    name_end = skip_letters(text, name)
    roles = roles_of(text, name, name_end)
    if not roles & (c.INLINE_TAG | c.BLOCK_TAG):
        return 0, 0
    end = name_end
    bare, has_attribute = True, False
    while text[end] != _GREATER:
        if text[end] == _LESS or text[end] == c.END_BYTE:
            return 0, 0
        bare &= text[end] == _SPACE or text[end] == _SLASH
        has_attribute |= text[end] == _EQUALS
        end += 1
    if not bare and not (has_attribute and text[name_end] <= _SPACE):  # as in "a <b and c> d"
        return 0, 0
    is_line_break = name_end == name + 2 and text[name] | 32 == 98
    return end + 1, 0 if roles & c.INLINE_TAG else 1 if is_line_break else 2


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
    """Where the next word starts, and its marks, after the word from `word` to `start`."""
    at = start
    flags = lines = signs = 0
    sign, sign_end = c.END, start
    spaced = ends_sentence = False
    while True:
        kind, after = character_at(text, at)
        if kind <= c.DIGIT or c.UNSPACED <= kind <= c.AMPERSAND or kind == c.END:
            break
        if kind == c.APOSTROPHE and at == start and is_possessive(text, after):
            break
        byte = text[at]
        tag_end, tag_lines = _tag_at(text, at) if byte == _LESS else (0, 0)
        if tag_end:
            after = tag_end
            lines += tag_lines
            spaced = True
        elif kind == c.NEWLINE:
            lines += not (byte == _RETURN and text[after] == _FEED)
            flags &= ~marks.QUOTED
            spaced = True
        elif kind == c.BLANK:
            spaced = True
        elif kind != c.INVISIBLE:
            if at == start:
                sign, sign_end = kind, after
            signs += 1
            ends_sentence |= kind in (c.FULL_STOP, c.EXCLAMATION)
            if byte == _COLON:
                flags |= marks.AFTER_COLON
            if byte == _GREATER and (lines > 0 or word == start):
                flags |= marks.QUOTED
        at = after

    gap = marks.SENTENCE if ends_sentence else marks.RUN
    if word == start or kind == c.END:
        gap = marks.FIELD
    elif lines > 1:
        gap = marks.PARAGRAPH
    elif signs == 0:
        gap = marks.SPACE if spaced else marks.ATTACHED
        if text[start - 1] == _DOT and not _dot_continues(text, word, start, at):
            gap = marks.SENTENCE
    elif signs == 1 and sign == c.HYPHEN:
        if not spaced or text[sign_end] in (_RETURN, _FEED):
            gap = marks.HYPHEN
    elif signs == 1 and sign == c.FULL_STOP:
        if _dot_continues(text, word, start, at):
            gap = marks.SHORT_FORM if spaced else marks.DOT
        elif not spaced and kind != c.UPPER:
            gap = marks.DOT
    elif signs == 1 and sign == c.APOSTROPHE:
        if spaced and text[start - 1] | 32 == 115:
            gap = marks.PLURAL_OWNER
    elif signs == 1 and not spaced and text[start] == _SLASH:
        gap = marks.SLASH
    return at, gap | flags | (marks.NEW_LINE if lines else 0)
