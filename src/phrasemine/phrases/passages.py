"""A phrase's uses as they are written, with the words around them."""

import functools
import html
import re

import numpy as np
import polars as pl

from phrasemine.kernels import Array
from phrasemine.query.places import Spans, docs_of, only, originals
from phrasemine.store.shards import POSITION
from phrasemine.store.snapshot import Snapshot
from phrasemine.store.text import text_of
from phrasemine.text.characters import TAG_NAMES

_EXAMPLE_WORDS = 10
_TAG = re.compile(
    r"<(script|style)\b[^<]*</\1>|<!--[^<]*?-->|</?[a-z][\w:]*\s[^<>=]*=[^<>]*>"
    rf"|</[\w:]+>|<(?:{'|'.join(TAG_NAMES)}|o:p)[ /]*>",
    re.IGNORECASE,
)
_SCHEMA = {"id": pl.String, "field": pl.String, "start": pl.Int64, "end": pl.Int64}
_SCHEMA |= dict.fromkeys(("left", "match", "right"), pl.String)


def first_uses(snapshot: Snapshot, spans: Spans, docs: Array, count: int) -> Spans:
    """Uses to cite, one from each of the lowest ranked of some documents; originals if any are."""
    spans = only(spans, np.isin(docs_of(snapshot.shards, spans.starts), docs, kind="table"))
    is_original = np.isin(spans.starts, originals(snapshot.shards, spans.starts, 1))
    spans = only(spans, is_original) if is_original.any() else spans
    ranks = snapshot.ranks[docs_of(snapshot.shards, spans.starts)]
    return only(spans, np.unique(ranks, return_index=True)[1][:count])


def quoted(snapshot: Snapshot, uses: list[Spans]) -> dict[str, pl.Series]:
    """The columns `example` and `example_id`, for one use of each row."""
    spans = Spans(*np.array(uses, np.int64).reshape(-1, 2).T)
    found = passages(snapshot, spans, _EXAMPLE_WORDS)
    examples = [readable(text) for text in found["left"] + found["match"] + found["right"]]
    return {"example": pl.Series(examples, dtype=pl.String), "example_id": found["id"]}


def readable(text: str) -> str:
    """A passage on one line, without the tags and entities that the tokenizer passed over."""
    return " ".join(html.unescape(_TAG.sub(" ", text)).split())


def passages(snapshot: Snapshot, spans: Spans, words: int) -> pl.DataFrame:
    """A row for each span. `start` and `end` cut `match` from the field's original text."""
    docs: Array = docs_of(snapshot.shards, spans.starts)
    restore = functools.lru_cache(1)(functools.partial(text_of, snapshot.shards))
    rows = []
    ids = snapshot.ids.gather(docs)
    for doc_id, place, after in zip(ids, spans.starts.tolist(), spans.ends.tolist(), strict=True):
        text, first, offsets = restore(place >> 32)
        word, end_word = (place & POSITION) - first, (after & POSITION) - first
        start, end = offsets.item(word, 0), offsets.item(end_word - 1, 1)
        left = offsets.item(word - words, 0) if word > words else 0
        right = offsets.item(end_word + words - 1, 1) if end_word + words < len(offsets) else None
        name = snapshot.text_fields[(place >> 32) % len(snapshot.text_fields)]
        rows.append((doc_id, name, start, end, text[left:start], text[start:end], text[end:right]))
    return pl.DataFrame(rows, _SCHEMA, orient="row")
