"""Limits on input, far above real use. Past them, input is refused before it can do harm."""

DOCUMENT_BYTES = 128_000_000  # of one document, line or row
FILE_BYTES = 1_000_000_000  # of a PDF, docx or xlsx file, which is read whole
PAGE_BYTES = 50_000_000  # of HTML
PAGE_NESTING = 10_000  # open elements; the time to parse grows with their square
MODEL_BYTES = 8_000_000_000  # unpacked
WORD_BYTES = 1_000_000
KEYWORD_CHARACTERS = 2_000_000  # of one document whose keywords are wanted
SEGMENT_WORDS = 2_000_000  # of one document to segment
NESTING = 100
FIELDS = 2_000

_EXPANSION = 200
_ANY_ARCHIVE_BYTES = 256_000_000


def unpacked_bytes(packed: int) -> int:
    """The most that a compressed file of some size may hold."""
    return max(_EXPANSION * packed, _ANY_ARCHIVE_BYTES)
