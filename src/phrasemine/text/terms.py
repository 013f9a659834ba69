"""From a word as written to its term: one form for every case and encoding of it."""

import html
import re
import unicodedata

import polars as pl

from phrasemine.lang.folding import fold
from phrasemine.text.scan import split_words

_APOSTROPHES = re.compile("[\u2019\u02bc\u00b4`]")
_INVISIBLE = re.compile("[\u00ad\u200c-\u200f\u202a-\u202e\u2060-\u2069\ufe00-\ufe0f\ufeff]")
_ENTITY = re.compile(r"&#?\w+;")
_OPEN_INITIALS = re.compile(r"[^\W\d](\.[^\W\d])+")


def _unescaped(entity: re.Match[str]) -> str:
    """An address may hold any entity, but no word may hold a space."""
    character = html.unescape(entity[0])
    return entity[0] if character.isspace() else character


def tidy(spelling: str) -> str:
    """A word as a reader sees it: no entities or invisible characters, and one apostrophe."""
    if "&" in spelling:
        spelling = _ENTITY.sub(_unescaped, spelling)
    if spelling.isascii():
        return spelling.replace("`", "'")
    return unicodedata.normalize("NFC", _APOSTROPHES.sub("'", _INVISIBLE.sub("", spelling)))


def term_of(spelling: str) -> str:
    term = fold(tidy(spelling))
    return term + "." if "." in term and _OPEN_INITIALS.fullmatch(term) else term


def terms_of_text(text: str) -> list[str]:
    return [term_of(spelling) for spelling in split_words(text)[0]]


def terms_of(spellings: pl.Series) -> pl.DataFrame:
    """Each spelling's `term`, and how it is `shown` in small letters where that differs."""
    unusual = spellings.str.contains(r"[^a-zA-Z0-9']").arg_true()
    written = spellings.gather(unusual).to_list()
    terms = [term_of(spelling) for spelling in written]
    smalls = [tidy(spelling).lower() for spelling in written]
    shown = [None if small == term else small for small, term in zip(smalls, terms, strict=True)]
    nothing = pl.repeat(None, len(spellings), dtype=pl.String, eager=True)
    return pl.DataFrame(
        {
            "term": spellings.str.to_lowercase().scatter(
                unusual, pl.Series(terms, dtype=pl.String)
            ),
            "shown": nothing.scatter(unusual, pl.Series(shown, dtype=pl.String)),
        }
    )
