"""A token of the term stream: 32 bits that hold a spelling and what stood before it.

Only this module knows where those bits are. Its functions take a token or an array of them.

bits 28-31  the gap: what separates the word from the one before
bits 24-27  flags
bits  0-23  the spelling, in the shard's own ids; 0 closes a field
"""

from typing import Any

from phrasemine.runtime.kernels import formula

# Gaps ascend in strength, so `gap >= GAP_RUN` asks whether a word starts a run.
GAP_SPACE = 0
GAP_SHORT_FORM = 1  # Mr. Smith
GAP_PLURAL_OWNER = 2  # kids' toys
GAP_ATTACHED = 3  # Nokia's, $20
GAP_HYPHEN = 4
GAP_DOT = 5  # example.org
GAP_SLASH = 6
GAP_RUN = 7
GAP_SENTENCE = 8
GAP_PARAGRAPH = 9
GAP_FIELD = 10
# How each gap inside a run is written.
JOINERS = (" ", ". ", "' ", "", "-", ".", "/")

MOST_SPELLINGS = (1 << 24) - 1
PLAIN_TOKEN = 1 << 24  # its gap is exactly one space, so it is not stored
_NEW_LINE = 1 << 25
_QUOTED = 1 << 26
_AFTER_COLON = 1 << 27
_GAP_SHIFT = 28


@formula
def token_of(gap: int, new_line: bool, quoted: bool, after_colon: bool) -> int:
    """One that has no spelling yet."""
    return gap << _GAP_SHIFT | new_line * _NEW_LINE | quoted * _QUOTED | after_colon * _AFTER_COLON


@formula
def with_spelling(token: Any, spelling: int) -> Any:
    return token ^ token & MOST_SPELLINGS | spelling


@formula
def spelling_of(token: Any) -> Any:
    return token & MOST_SPELLINGS


@formula
def gap_of(token: Any) -> Any:
    return token >> _GAP_SHIFT


@formula
def has_plain_gap(token: Any) -> Any:
    return token & PLAIN_TOKEN != 0


@formula
def starts_line(token: Any) -> Any:
    return token & _NEW_LINE != 0


@formula
def starts_quotation(token: Any) -> Any:
    """Whether the word opens a line that starts with ">"."""
    return token & _QUOTED != 0


@formula
def follows_colon(token: Any) -> Any:
    return token & _AFTER_COLON != 0
