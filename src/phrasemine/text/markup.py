"""Text as a reader should see it, without the HTML that the tokenizer passes over."""

import html
import re

from phrasemine.text.characters import TAG_NAMES

_BREAK = re.compile(r"</?(br|p|div|li|h\d)\b", re.IGNORECASE)
_TAG = re.compile(
    r"<(script|style)\b[^<]*</\1>|<!--[^<]*?-->|</?[a-z][\w:]*\s[^<>=]*=[^<>]*>"
    rf"|</[\w:]+>|<(?:{'|'.join(TAG_NAMES)}|o:p)[ /]*>",
    re.IGNORECASE,
)


def without_markup(text: str) -> str:
    """With its line breaks, and without the tags and entities that the tokenizer passed over."""
    return html.unescape(_TAG.sub(lambda tag: "\n" if _BREAK.match(tag[0]) else " ", text))


def readable(text: str) -> str:
    """A passage on one line."""
    return " ".join(without_markup(text).split())
