"""What is known from outside a page: how common a phrase is, and whether people search for it."""

import functools
from collections.abc import Callable, Mapping
from typing import Any, NamedTuple

import numpy as np
import polars as pl

from phrasemine.analyses.keywords.candidates import MOST_WORDS, stems_of_phrases
from phrasemine.analyses.keywords.words import Batch
from phrasemine.read.collection import whole_table
from phrasemine.read.field_types import typed
from phrasemine.read.files import READ_ERRORS, File, decoded, file_at
from phrasemine.read.plain_columns import as_text
from phrasemine.runtime import limits
from phrasemine.runtime.errors import PhrasemineError, about
from phrasemine.runtime.hashing import span_keys
from phrasemine.runtime.kernels import Array
from phrasemine.runtime.locations import is_path, location, name_of
from phrasemine.store.field_names import find_any
from phrasemine.store.snapshot import Snapshot
from phrasemine.text.terms import term_of
from phrasemine.text.token import spelling_of
from phrasemine.text.trie import NONE, phrases_of

_QUERIES_AT_ONCE = 50_000


class QueryLog(NamedTuple):
    """12 bytes for each query."""

    keys: Array  # ascending
    counts: Array

    def counts_of(self, keys: Array) -> Array:
        at = np.minimum(self.keys.searchsorted(keys), len(self.keys) - 1)
        return self.counts[at] * (self.keys[at] == keys)


def _lines(file: File) -> list[str]:
    try:
        return decoded(file.content(limits.FILE_BYTES)).splitlines()
    except READ_ERRORS as error:
        raise PhrasemineError(f"{file.name} cannot be read: {error}") from None


def _queries(source: Any) -> tuple[list[str], Any]:
    if isinstance(source, Mapping):
        return list(source), list(source.values())
    if is_path(source) and location(source).is_file():
        file = file_at(location(source))
        if file.kind in ("", "txt", "log"):
            source = _lines(file)
    if isinstance(source, list | tuple | set) and all(isinstance(one, str) for one in source):
        return list(source), 1
    table = whole_table(source)
    query, count = (
        find_any(names, table.columns) for names in (("query", "text"), ("count", "frequency"))
    )
    if query is None:
        raise PhrasemineError(
            f"A table of queries needs a column query. It has: {', '.join(table.columns)}."
        )
    counts = typed(table[count]) if count else pl.Series([1] * len(table))
    if not counts.dtype.is_numeric():
        raise PhrasemineError(f"The column {count} must have numbers.")
    return as_text(table[query]).fill_null("").to_list(), counts.fill_null(1)


def query_logs(source: Any, most: int | None) -> Callable[[str], QueryLog]:
    """For each language, since queries are matched by their stems."""
    with about(name_of(source)):
        return functools.cache(functools.partial(_query_log, *_queries(source), most))


def _query_log(queries: list[str], counts: Any, most: int | None, language: str) -> QueryLog:
    parts = (
        queries[at : at + _QUERIES_AT_ONCE] for at in range(0, len(queries) or 1, _QUERIES_AT_ONCE)
    )
    keys = np.concatenate([span_keys(*stems_of_phrases(part, language)) for part in parts])
    table = (
        pl.DataFrame({"key": keys})
        .with_columns(count=pl.Series(np.broadcast_to(counts, len(keys))))
        .filter(pl.col("key") != 0, pl.col("count") > 0)
    )
    table = table.group_by("key").sum().sort("count", "key", descending=True)[:most].sort("key")
    if table.is_empty():
        raise PhrasemineError("The query log has no queries.")
    return QueryLog(table["key"].to_numpy(), table["count"].to_numpy().astype(np.float32))


def shares_in(snapshot: Snapshot, batch: Batch, starts: Array, ends: Array) -> Array:
    """The share of an index's documents that hold each span; a guess below `min_docs`."""
    known = np.array(
        [next(iter(snapshot.vocabulary.ids(term_of(one))), -1) for one in batch.spellings]
    )
    offsets = starts[:, None] + np.arange(MOST_WORDS)
    rows = known[spelling_of(batch.tokens.take(offsets, mode="clip"))] * (offsets < ends[:, None])
    phrases = phrases_of(snapshot.trie, np.maximum(rows, 0).astype(np.int32))
    is_listed = (phrases != NONE) & (rows >= 0).all(axis=1)
    docs = np.full(len(starts), snapshot.min_docs / 2)
    docs[is_listed] = snapshot.trie.docs[phrases[is_listed]]
    return docs / (snapshot.n_docs + 1)


class ExternalData(NamedTuple):
    snapshot: Snapshot | None = None
    log: Callable[[str], QueryLog] | None = None
