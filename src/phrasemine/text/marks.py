"""A token of the term stream: 32 bits that hold a spelling and what stood before it.

bits 28-31  the gap: what separates the word from the one before
bits 24-27  flags
bits  0-23  the spelling, in the shard's own ids; 0 closes a field
"""

SPELLING = (1 << 24) - 1

PLAIN = 1 << 24  # the gap is exactly one space, so it is not stored
NEW_LINE = 1 << 25
QUOTED = 1 << 26  # the word opens a line that starts with ">"
AFTER_COLON = 1 << 27

# Gaps ascend in strength, so `token >= RUN` asks whether a token starts a run.
GAP_SHIFT = 28
SPACE = 0 << GAP_SHIFT
SHORT_FORM = 1 << GAP_SHIFT  # Mr. Smith
PLURAL_OWNER = 2 << GAP_SHIFT  # kids' toys
ATTACHED = 3 << GAP_SHIFT  # Nokia's, $20
HYPHEN = 4 << GAP_SHIFT
DOT = 5 << GAP_SHIFT  # example.org
SLASH = 6 << GAP_SHIFT
RUN = 7 << GAP_SHIFT
SENTENCE = 8 << GAP_SHIFT
PARAGRAPH = 9 << GAP_SHIFT
FIELD = 10 << GAP_SHIFT

# The same kinds where a gap is kept by itself, as `token >> GAP_SHIFT`.
GAP_ATTACHED, GAP_HYPHEN, GAP_DOT, GAP_SLASH, GAP_RUN, GAP_SENTENCE = (
    gap >> GAP_SHIFT for gap in (ATTACHED, HYPHEN, DOT, SLASH, RUN, SENTENCE)
)

# How each gap inside a run is written.
JOINERS = (" ", ". ", "' ", "", "-", ".", "/")
