"""Which documents `remove` is asked for. Whatever could be a slip is refused."""

import polars as pl

from phrasemine.indexing.identity import whole_ids
from phrasemine.query.masks import is_by_position
from phrasemine.query.slices import kept, slice_of
from phrasemine.runtime.errors import PhrasemineError
from phrasemine.runtime.kernels import Array
from phrasemine.runtime.types import Query
from phrasemine.store.snapshot import Snapshot


def _refusal(reason: str) -> PhrasemineError:
    return PhrasemineError(f"Nothing was removed. {reason}")


def _named_by(snapshot: Snapshot, text: str) -> pl.Series:
    """The id itself, or the ids of the paragraphs of the document that has it."""
    return snapshot.ids.filter((snapshot.ids == text) | (whole_ids(snapshot) == text))


def _as_meant(snapshot: Snapshot, query: str) -> Query:
    """A query that is also a document's id means that document, unless it matches others too."""
    text = query.strip()
    is_whole = snapshot.manifest["settings"]["split"] and text not in snapshot.ids
    by_id = f"parent:{text}" if is_whole else f"id:{text}"
    advice = f"Write {by_id} for the document, or put it in double quotes for the word."
    named = _named_by(snapshot, text).to_list()
    if not named:
        if text.isdecimal() and whole_ids(snapshot).str.contains("^[0-9]+$").any():
            raise _refusal(f"No document has the id {text!r}. {advice}")
        return query
    try:
        matching = snapshot.ids.filter(slice_of(snapshot, query).mask)
    except PhrasemineError:  # it is an id and no query
        return named
    if not matching.is_in(named).all():
        raise _refusal(f"{text!r} is an id, and a word of other documents. {advice}")
    return named


def to_remove(snapshot: Snapshot, query: Query | int, opened: Snapshot) -> Array:
    """A mask of documents. `opened` is the state that the user has seen."""
    if isinstance(query, int):
        query = _named_by(snapshot, str(query)).to_list() or [query]
    query = _as_meant(snapshot, query) if isinstance(query, str) else kept(query)
    if not isinstance(query, str | pl.Expr) and is_by_position(snapshot, query):
        raise _refusal("A mask may be in another order than the index. Pass the documents' ids.")
    found = slice_of(snapshot, query, exact=True)
    opened.check_unchanged(snapshot.ids.filter(found.mask), snapshot)
    if found.may_be_slip:
        raise _refusal("Write AND, OR and NOT in capitals, or in quotes as words.")
    if found.unmatched and found.mask.any():
        raise _refusal(" ".join(found.unmatched))
    if found.noted().mask.all():
        raise PhrasemineError(
            "That would remove every document. Delete the index's folder instead."
        )
    return found.mask
