"""A source, opened: its pieces, and what its columns mean, as judged on the first of them."""

import dataclasses
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import chain
from typing import Any

from phrasemine.errors import PhrasemineError, unknown
from phrasemine.field_names import find, named
from phrasemine.read import columns
from phrasemine.read.documents import Layout
from phrasemine.read.field_types import plain_columns, stack
from phrasemine.read.pieces import Piece, held
from phrasemine.read.sources import pieces_of

_SAMPLE_BYTES = 1 << 20


@dataclass(frozen=True)
class Collection:
    pieces: Iterator[Piece]
    layout: Layout


def open_collection(
    source: Any, piece_bytes: int, text: Sequence[str], id_field: str | None, split: str | None
) -> Collection:
    if split not in (None, "paragraph"):
        raise unknown("way to split", str(split), ["paragraph"])
    pieces = pieces_of(source, piece_bytes)
    first, size = [], 0
    for piece in pieces:
        first.append(dataclasses.replace(piece, load=held(piece.load())))
        if (size := size + piece.size) >= _SAMPLE_BYTES:
            break
    sample = stack([plain_columns(piece.load()) for piece in first])
    if sample.is_empty():
        raise PhrasemineError("The source holds no documents.")
    names = sample.columns
    ids = named(id_field, names) if id_field else find("id", names)
    mined = list(dict.fromkeys(named(name, names) for name in text))
    if ids in mined or "id" in mined:
        raise PhrasemineError("The field of ids cannot also be mined as text.")
    mined = mined or columns.choose_text(sample, ids, headings=not split)
    return Collection(chain(first, pieces), Layout(mined, ids, split))
