"""Whatever a user passes as a source, to pieces."""

import contextlib
import dataclasses
import os
from collections.abc import Callable, Iterable, Iterator, Mapping
from itertools import chain
from typing import Any

import polars as pl

from phrasemine.read import tables
from phrasemine.read.files import READ_ERRORS, File, ReadOptions
from phrasemine.read.finding import files_of
from phrasemine.read.formats.csv import csv_pieces
from phrasemine.read.formats.documents import READERS, read_documents
from phrasemine.read.formats.json import json_pieces, jsonl_pieces
from phrasemine.read.formats.parquet import parquet_pieces
from phrasemine.read.formats.xlsx import xlsx_pieces
from phrasemine.read.pieces import BROKEN, ORIGIN, ROW, Piece
from phrasemine.runtime import notes
from phrasemine.runtime.errors import PhrasemineError, about, unknown
from phrasemine.runtime.locations import is_path

_TABLE_READERS: dict[str, Callable[[File, int], Iterator[Piece]]] = {
    "csv": csv_pieces,
    "tsv": csv_pieces,
    "xlsx": xlsx_pieces,
    "json": json_pieces,
    "jsonl": jsonl_pieces,
    "ndjson": jsonl_pieces,
    "parquet": parquet_pieces,
}
KINDS = (*_TABLE_READERS, *READERS)


def _listed(names: list[str], reason: str) -> None:
    if names:
        shown = ", ".join(names[:30]) + ", ..." * (len(names) > 30)
        notes.warn(f"Left out {notes.plural(len(names), 'file')} {reason}: {shown}")


def readable_files(
    sources: Iterable[Any], reading: ReadOptions, stack: contextlib.ExitStack
) -> list[File]:
    if reading.kind not in (None, *KINDS):
        raise unknown("kind of file", str(reading.kind), KINDS)
    files: dict[str, File] = {}
    for source in sources:
        if not is_path(source):
            raise PhrasemineError(f"A list of paths cannot also hold a {type(source).__name__}.")
        try:
            found = files_of(source, stack)
        except READ_ERRORS as error:
            raise PhrasemineError(f"{source} cannot be read: {error}") from None
        for file in found:
            file.reading = dataclasses.replace(reading, kind=reading.kind or file.reading.kind)
            files.setdefault(os.path.abspath(file.name), file)
    readable = [file for file in files.values() if file.kind in KINDS]
    others = [file.name for file in files.values() if file.kind not in KINDS]
    if not readable:
        raise PhrasemineError(
            f"{others[0] if len(others) == 1 else 'The source'} is not of a kind that can be read: "
            f"{', '.join(KINDS)}. If it is one under another name, say which with `read_as=`."
        )
    _listed(others, "of other kinds")
    return readable


def file_pieces(
    files: list[File], piece_bytes: int, depth: int, *, use_processes: bool
) -> Iterator[Piece]:
    """The tables' rows, then the document files. `depth` is that of the source's folders."""
    total = sum(file.size for file in files) or 1
    before = 0

    def shared(file: File) -> dict[str, Any]:
        if depth == 0:
            return {}
        return {"folder": list(file.folders) if depth > 1 else "".join(file.folders)}

    def origin(file: File, name: str) -> dict[str, Any]:
        """The name of a mail goes on from that of its mailbox."""
        return {ORIGIN: file.origin + name.removeprefix(file.name)} if file.origin else {}

    def records(documents: list[File]) -> Iterator[dict[str, Any]]:
        empty = []
        for file, name, record in read_documents(documents, use_processes=use_processes):
            if isinstance(record, str):
                yield {BROKEN: f"{name} cannot be read: {record.removesuffix('.')}."}
            elif record["text"].strip() or "sender" in record:
                yield {"id": name, **record, **shared(file), **origin(file, name), ROW: 0}
            else:
                empty.append(name)
        _listed(empty, "with no text")

    for file in (file for file in files if file.kind in _TABLE_READERS):
        try:
            with about(file.name):
                # A file with no rows gives a piece too, so that a message can name it.
                nothing = Piece(pl.DataFrame, 0, file.name)
                for piece in chain(_TABLE_READERS[file.kind](file, piece_bytes), [nothing]):
                    done = (before + file.done) / total
                    fields = shared(file) | origin(file, file.name)
                    yield dataclasses.replace(piece, shared=fields, done=done)
            before += file.size
        except (pl.exceptions.PolarsError, *READ_ERRORS) as error:
            raise PhrasemineError(f"{file.name} cannot be read: {error}") from None
    documents = [file for file in files if file.kind in READERS]
    for piece in tables.record_pieces(records(documents), piece_bytes, "the document files"):
        done = before + sum(file.done for file in documents)
        yield dataclasses.replace(piece, are_files=True, done=done / total)


def pieces_of(source: Any, piece_bytes: int, reading: ReadOptions) -> Iterator[Piece]:
    if (pieces := tables.pieces_in_memory(source, piece_bytes)) is not None:
        yield from pieces
        return
    if is_path(source):
        source = [source]
    if isinstance(source, Mapping | bytes) or not isinstance(source, Iterable):
        raise PhrasemineError(
            f"A {type(source).__name__} is not a source. Pass a path, a table or a list of dicts."
        )
    items = iter(source)
    for first in items:
        if is_path(first):
            with contextlib.ExitStack() as stack:
                files = readable_files(chain([first], items), reading, stack)
                depth = max(len(file.folders) for file in files)
                yield from file_pieces(files, piece_bytes, depth, use_processes=True)
        elif tables.pieces_in_memory(first, piece_bytes) is not None:
            for item in chain([first], items):
                yield from pieces_of(item, piece_bytes, reading)
        else:
            yield from tables.record_pieces(chain([first], items), piece_bytes, "the records")
