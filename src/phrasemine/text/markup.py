"""Text as a reader should see it, without the HTML that the tokenizer passes over."""

import html

from phrasemine.runtime.kernels import Array, kernel
from phrasemine.text.gaps import tag_at
from phrasemine.text.scan import pad

_LESS, _SPACE, _FEED = b"< \n"


@kernel
def _drop_tags(text: Array, size: int) -> int:
    """Put a space or a line feed for each tag, in place, and return the new size."""
    kept = at = 0
    while at < size:
        end, lines = tag_at(text, at) if text[at] == _LESS else (0, 0)
        text[kept] = text[at] if not end else _FEED if lines else _SPACE
        kept += 1
        at = end if end else at + 1
    return kept


def without_markup(text: str) -> str:
    """With its line breaks, and without the tags and entities that the tokenizer passed over."""
    if "<" in text:
        encoded = text.encode(errors="replace")
        buffer = pad([encoded], [len(encoded)])
        text = str(buffer[: _drop_tags(buffer, len(encoded))].data, "utf-8")
    return html.unescape(text)


def readable(text: str) -> str:
    """A passage on one line."""
    return " ".join(without_markup(text).split())
