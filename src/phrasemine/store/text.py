"""The original text, put together again from the stream's spellings and the stored gaps."""

import itertools
from collections.abc import Callable, Sequence
from operator import attrgetter
from typing import NamedTuple

import numpy as np
import polars as pl

from phrasemine.runtime.kernels import Array, inlined, kernel, signed, written
from phrasemine.store import shards as store
from phrasemine.store.field_names import unused
from phrasemine.store.fields import Field
from phrasemine.store.shards import Shards, field_of, place_at, position_of
from phrasemine.store.snapshot import Snapshot
from phrasemine.text.characters import END_BYTE
from phrasemine.text.token import has_plain_gap, spelling_of


class Text(NamedTuple):
    """One field of one document."""

    text: str
    first: int  # the position of its first word in the shard's stream
    spans: Array  # each word's start and end, in characters


@inlined
def _put(text: Array, size: int, byte: int) -> int:
    """Write a byte if there is room, and return 1 if it starts a character."""
    if size < len(text):
        text[size] = byte
    return signed(byte & 0xC0 != 0x80)


@kernel
def _restore(table: Array, field: int, text: Array, spans: Array) -> int:
    """Write a field's bytes and its words' spans. Return its size, which may exceed the room."""
    shard = store.shard_of_field(table, field, signed(0))
    field -= store.first_field(table, shard)
    tokens = store.tokens_of(table, shard)
    gaps = store.gaps_of(table, shard)
    spellings = store.spellings_of(table, shard)
    starts = store.spelling_starts_of(table, shard)
    first = store.field_starts_of(table, shard)[field]
    gap = store.gap_starts_of(table, shard)[field]
    size = characters = signed(0)
    for word in range(len(spans)):
        token = tokens[first + word]
        if has_plain_gap(token):
            characters += _put(text, size, signed(32))
            size += 1
        else:
            while gaps[gap] != END_BYTE:
                characters += _put(text, size, signed(gaps[gap]))
                size, gap = size + 1, gap + 1
            gap += 1
        spans[word, 0] = characters
        for at in range(starts[spelling_of(token)], starts[spelling_of(token) + 1]):
            characters += _put(text, size, signed(spellings[at]))
            size += 1
        spans[word, 1] = characters
    return size


def text_of(shards: Shards, field: int) -> Text:
    first, end = shards.field_spans[field].tolist()
    spans = np.empty((end - first + 1, 2), np.int64)  # the closing token carries the last gap
    table = shards.text_at(np.array([place_at(field, 0)]))
    text = written(lambda room: _restore(table, field, room, spans), 12 * len(spans))
    return Text(text, first, spans[:-1])


def passages(snapshot: Snapshot, starts: Array, ends: Array, words: int | None) -> pl.DataFrame:
    """A row for each span of places, with so many words on each side, or no sides for None.

    `start` and `end` cut `match` from the field's original text.
    """
    fields = field_of(starts)
    per_doc = len(snapshot.text_fields)
    offsets = np.empty((len(starts), 2), np.int64)
    parts = {"left": [], "match": [], "right": list[str]()}
    edges = np.flatnonzero(np.diff(fields, prepend=-1, append=-1)).tolist()
    positions = position_of(np.column_stack([starts, ends - 1]))
    for first, end in itertools.pairwise(edges):
        text, opening, spans = text_of(snapshot.shards, fields.item(first))
        own = positions[first:end] - opening
        offsets[first:end] = cuts = spans[own, [0, 1]]
        parts["match"] += [text[start:stop] for start, stop in cuts.tolist()]
        if words is not None:
            for (word, last), (start, stop) in zip(own.tolist(), cuts.tolist(), strict=True):
                parts["left"].append(
                    text[spans.item(word - words, 0) if word > words else 0 : start]
                )
                is_cut = last + words + 1 < len(spans)
                parts["right"].append(text[stop : spans.item(last + words, 1) if is_cut else None])
    table = {
        "id": snapshot.ids.gather(fields // per_doc),
        "field": pl.Series(snapshot.text_fields).gather(fields % per_doc),
    }
    texts = {
        name: pl.Series(parts[name], dtype=pl.String)
        for name in (["match"] if words is None else parts)
    }
    return pl.DataFrame({**table, "start": offsets[:, 0], "end": offsets[:, 1], **texts})


def texts_of(snapshot: Snapshot, name: str, docs: Array) -> pl.Series:
    """A text field of some documents."""
    fields = docs * len(snapshot.text_fields) + snapshot.text_fields.index(name)
    return pl.Series(name, [text_of(snapshot.shards, n).text for n in fields.tolist()], pl.String)


def stored_documents(
    snapshot: Snapshot, docs: Array, column_of: Callable[[Field], pl.Series] = attrgetter("column")
) -> pl.DataFrame:
    ids, *fields = (column_of(field).gather(docs) for field in snapshot.fields.values())
    texts = (texts_of(snapshot, name, docs) for name in snapshot.text_fields)
    return pl.DataFrame([ids, *texts, *fields])


def with_fields(
    snapshot: Snapshot, table: pl.DataFrame, docs: Array, names: Sequence[str]
) -> pl.DataFrame:
    """A table with a row for each of some documents, and the named fields after its ids."""
    stored = [name for name in dict.fromkeys(map(snapshot.field_name, names)) if name != "id"]
    for name in reversed(stored):
        field = snapshot.fields.get(name)
        column = field.column.gather(docs) if field else texts_of(snapshot, name, docs)
        table = table.clone().insert_column(1, column.alias(unused(name, table.columns)))
    return table
