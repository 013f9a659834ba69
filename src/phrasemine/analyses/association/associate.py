"""`associate`: how often an item has a quality near it, after Turney (2001)."""

import functools
import math
from collections.abc import Sequence

import polars as pl

from phrasemine.counts.spans import around
from phrasemine.counts.streams import is_affirmed
from phrasemine.query import places
from phrasemine.query.places import Spans, distinct_docs, docs_of, only
from phrasemine.query.slices import mask_within, phrase_spans
from phrasemine.runtime import notes
from phrasemine.runtime.errors import PhrasemineError
from phrasemine.runtime.kernels import Array
from phrasemine.runtime.types import Query
from phrasemine.store.snapshot import Snapshot

MOST_PAIRS = 10_000
TOO_FEW = "not enough evidence"
_SCHEMA = {"item": pl.String, "quality": pl.String, "score": pl.Float64, "pmi": pl.Float64}
_SCHEMA |= {"hits": pl.Int64, "item_docs": pl.Int64, "evidence": pl.String}


def _affirmed(snapshot: Snapshot, phrase: str, mask: Array) -> Spans:
    spans = phrase_spans(snapshot, phrase)
    spans = only(spans, mask[docs_of(snapshot.shards, spans.starts)])
    return only(spans, is_affirmed(snapshot, spans))


def associate(
    snapshot: Snapshot,
    items: Sequence[str],
    qualities: Sequence[str],
    within: Query | None,
    near: int,
    least: int,
) -> pl.DataFrame:
    items, qualities = list(dict.fromkeys(items)), list(dict.fromkeys(qualities))
    if not 0 < len(items) * len(qualities) <= MOST_PAIRS or near > 100_000:
        raise PhrasemineError(
            f"Give 1 to {MOST_PAIRS:,} pairs of item and quality, up to 100,000 words apart."
        )
    mask = mask_within(snapshot, within)
    uses = {phrase: _affirmed(snapshot, phrase, mask) for phrase in {*items, *qualities}}

    def documents(spans: Spans) -> int:
        return len(distinct_docs(snapshot.shards, spans.starts))

    @functools.cache
    def room(item: str) -> int:
        """The words near an item's uses, less its own."""
        wide, own = (around(snapshot.shards, uses[item], words) for words in (near, 0))
        return max(1, int((wide.ends - wide.starts).sum() - (own.ends - own.starts).sum()))

    total = int(snapshot.shards.doc_words[mask].sum())
    rows = list[tuple[object, ...]]()
    for quality in qualities:
        for item in items:
            hits = documents(places.near(snapshot.shards, uses[item], uses[quality], near))
            held = documents(uses[item])
            if hits < least:
                rows.append((item, quality, None, None, hits, held, TOO_FEW))
                continue
            met = len(places.near(snapshot.shards, uses[quality], uses[item], near).starts)
            pmi = math.log2(met / room(item) * total / len(uses[quality].starts))
            rows.append((item, quality, hits / held, pmi, hits, held, "enough"))
    table = pl.DataFrame(rows, _SCHEMA, orient="row")
    if table["score"].null_count() == len(table):
        notes.warn(
            f"No pair has {notes.plural(least, 'hit')}. Try prefixes, or 'clean OR spotless'."
        )
    place = pl.col("quality").cast(pl.Enum(qualities))
    return table.sort(place, -pl.col("score"), nulls_last=True, maintain_order=True)
