"""One document, cut into stretches by what is marked in them."""

import itertools
import json
from typing import Any

import numpy as np
import polars as pl

from phrasemine.api import options
from phrasemine.api.command import local_command
from phrasemine.api.index import Index
from phrasemine.api.keywords import keywords
from phrasemine.api.options import Option
from phrasemine.query.places import Spans, docs_of, only
from phrasemine.query.slices import literal_spans
from phrasemine.runtime import notes
from phrasemine.runtime.checks import listed
from phrasemine.runtime.types import Names
from phrasemine.store.text import passages
from phrasemine.text.markup import without_markup

KINDS = ("phrase", "keyword", "name")
_MOST_CHARACTERS = 300_000


def _stretches(text: str, marked: dict[str, list[tuple[int, int]]]) -> list[dict[str, Any]]:
    bits = np.zeros(len(text), np.int8)
    for bit, kind in enumerate(KINDS):
        for start, end in marked[kind]:
            bits[start:end] |= 1 << bit
    edges = np.flatnonzero(np.diff(bits, prepend=-1, append=-1)).tolist()
    return [
        {
            "start": start,
            "text": without_markup(text[start:end]),
            "marks": [kind for bit, kind in enumerate(KINDS) if bits[start] >> bit & 1],
        }
        for start, end in itertools.pairwise(edges)
    ]


@local_command(id=options.DOCUMENT_ID, phrase=Option("a phrase to mark", "PHRASE", repeats=True))
def document(index: Index, id: str | int, *, phrase: Names = None) -> dict[str, Any]:
    """Give a document's fields, and its text with phrases, keywords and names marked."""
    snapshot = index._snapshot
    # JavaScript would round a large whole number, and JSON has no infinity.
    stored = index.export([id]).cast({pl.Int64: pl.String})
    row = json.loads(stored.write_json())[0]
    texts = {name: row.pop(name) for name in snapshot.text_fields}
    if any(len(text) > _MOST_CHARACTERS for text in texts.values()):
        notes.inform(f"The first {_MOST_CHARACTERS:,} characters are shown. Export gives all.")
    texts = {name: text[:_MOST_CHARACTERS] for name, text in texts.items()}
    best = keywords(texts="\n\n".join(["", *texts.values()]), language=snapshot.language, k=8)[
        "phrase"
    ].to_list()
    doc = snapshot.ids.index_of(str(id))

    def uses(phrases: Any) -> Any:
        for spans in (literal_spans(snapshot, one) for one in phrases):
            own: Spans = only(spans, docs_of(snapshot.shards, spans.starts) == doc)
            yield from passages(snapshot, *own, None).select("field", "start", "end").rows()

    with notes.withheld():
        names = index.names([id], spans=True).select("field", "start", "end").rows()
    found = {"phrase": list(uses(listed(phrase))), "keyword": list(uses(best)), "name": names}
    parts = {
        name: _stretches(
            text,
            {
                kind: [(start, end) for field, start, end in spans if field == name]
                for kind, spans in found.items()
            },
        )
        for name, text in texts.items()
    }
    return {"fields": row, "keywords": best, "text": parts}
