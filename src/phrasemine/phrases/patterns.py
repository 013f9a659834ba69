"""Patterns of word classes, such as `ADJ NOUN`."""

import re
from collections.abc import Callable

import numpy as np
import polars as pl

from phrasemine.errors import PhrasemineError
from phrasemine.kernels import Array
from phrasemine.phrases.sides import Sides
from phrasemine.text.lexicon import CLASSES

_NOUN_PHRASE = "(ADJ|NOUN|NUM)* (NOUN ADP DET? (ADJ|NOUN)*)? NOUN"  # after Justeson and Katz 1995
_NAMED = dict.fromkeys(("np", "noun phrase", "noun phrases", "nouns"), _NOUN_PHRASE)
_LETTERS = {name: chr(ord("a") + number) for number, name in enumerate(CLASSES)}
_MATCHES = _LETTERS | {"NOUN": f"[{_LETTERS['NOUN']}{_LETTERS['PROPN']}]", "ANY": "."}


def _class_matcher(pattern: str, classes: Array) -> Callable[[Array], Array]:
    """Tells which rows of terms fit a pattern."""
    written = _NAMED.get(re.sub("[-_]", " ", pattern.strip().lower()), pattern)
    parts = re.findall(r"\w+|\S", written.upper())
    try:
        expression = "".join(part if part in "()|*+?" else _MATCHES[part] for part in parts)
        pl.Series([""]).str.contains(expression)
    except KeyError, pl.exceptions.PolarsError:
        raise PhrasemineError(
            f"{pattern!r} is not a pattern. Write names, np for noun phrases, or word classes such "
            "as "
            f"'ADJ+ NOUN' with ( | ) * + ?. The classes: {', '.join(CLASSES[1:])}, ANY."
        ) from None

    def matches(rows: Array) -> Array:
        letters = np.where(rows != 0, classes[rows] + ord("a"), 0).astype(np.uint8)
        words = pl.Series(letters.view(f"S{rows.shape[1]}").reshape(-1).tolist(), dtype=pl.Binary)
        return words.cast(pl.String).str.contains(f"^(?:{expression})$").to_numpy()  # linear time

    return matches


def matcher_of(pattern: str, sides: Sides, *, names: bool) -> Callable[[Array], Array]:
    snapshot = sides.snapshot
    if names:
        from phrasemine.names.listing import name_matcher

        holders = sides.inside.counts(by_uses=False, with_copies=True)
        return name_matcher(snapshot, sides.contrast.inside.docs, holders)
    snapshot.needs_english("--pattern")
    return _class_matcher(pattern, snapshot.vocabulary.classes)
