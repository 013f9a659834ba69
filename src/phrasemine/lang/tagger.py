"""The word classes of English text: a table of words, and rules for the rest."""

import functools
import re
from compression import zstd
from pathlib import Path

TABLE = Path(__file__).parents[1] / "shipped" / "word_classes.txt.zst"
UNKNOWN = "-"
_ENDING = re.compile("(ly|ed|ing|ize|ise|al|ic|ive|ous|ful|less|able|ish|s)$")


@functools.cache
def listed_tags() -> dict[str, str]:
    """Each word's Penn tag. The words are in small letters, but for adjectives such as British."""
    entries = zstd.decompress(TABLE.read_bytes()).decode().split()
    return dict(zip(entries[::2], entries[1::2], strict=True))


def tag_of(term: str) -> str:
    """Its Penn tag; for a word that is not listed, its ending, as in "-ly", or UNKNOWN."""
    if tag := listed_tags().get(term):
        return tag
    ending = _ENDING.search(term[-4:])
    return f"-{ending[0]}" if ending else UNKNOWN


@functools.cache
def proper_adjectives() -> frozenset[str]:
    """Those that are written with a capital, such as british."""
    listed = (word.lower() for word in listed_tags() if word < "a")
    # The table has these as nouns.
    return frozenset([*listed, "american", "english", "german", "indian", "russian"])
