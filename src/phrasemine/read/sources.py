"""Whatever a user passes as a source, to pieces."""

import dataclasses
import glob
import os
from collections.abc import Callable, Iterable, Iterator, Mapping
from itertools import chain
from pathlib import Path
from typing import Any

import polars as pl

from phrasemine import notes
from phrasemine.errors import PhrasemineError
from phrasemine.read import compression, tables
from phrasemine.read.field_types import plain_columns, stack
from phrasemine.read.jsonl import jsonl_pieces
from phrasemine.read.pieces import Piece
from phrasemine.read.plain import plain_pieces

_TABLE_READERS: dict[str, Callable[[Path, int], Iterator[Piece]]] = {
    ".jsonl": jsonl_pieces,
    ".ndjson": jsonl_pieces,
    ".parquet": tables.parquet_pieces,
}
_DOCUMENT_SUFFIXES = (".txt", ".text", ".md")


def _is_readable(path: Path) -> bool:
    suffix = compression.format_suffix(path)
    return suffix in _TABLE_READERS or suffix in _DOCUMENT_SUFFIXES


def _files_under(folder: Path) -> Iterator[Path]:
    """All but hidden files and other indexes."""
    paths = sorted(folder.iterdir())
    if not any(path.suffix == ".pack" or path.name == "phrasemine.lock" for path in paths):
        for path in paths:
            if not path.name.startswith("."):
                yield from _files_under(path) if path.is_dir() else [path]


def _files_of(source: str | os.PathLike[str]) -> list[Path]:
    name = os.path.expanduser(source)
    known = ", ".join([*_TABLE_READERS, *_DOCUMENT_SUFFIXES])
    if os.path.isfile(name):
        if not _is_readable(Path(name)):
            raise PhrasemineError(f"{name} is not of a kind that can be read: {known}.")
        return [Path(name)]
    matches = [name] if os.path.isdir(name) else sorted(glob.glob(name, recursive=True))
    if not matches:
        hint = " Bare strings go in as texts=[...]." if " " in name and "/" not in name else ""
        raise PhrasemineError(f"There is no file or folder {name[:200]!r}.{hint}")
    found = [_files_under(path) if path.is_dir() else [path] for path in map(Path, matches)]
    files = list(dict.fromkeys(chain.from_iterable(found)))
    others = [str(path) for path in files if not _is_readable(path)]
    if len(others) == len(files):
        raise PhrasemineError(f"{name} holds no file of a kind that can be read: {known}.")
    if others:
        names = ", ".join(others[:10]) + (", ..." if len(others) > 10 else "")
        notes.warn(f"Left out {notes.plural(len(others), 'file')} of other kinds: {names}")
    return [path for path in files if _is_readable(path)]


def _file_pieces(sources: Iterable[Any], piece_bytes: int) -> Iterator[Piece]:
    files = list(dict.fromkeys(chain.from_iterable(map(_files_of, sources))))
    documents = [path for path in files if compression.format_suffix(path) in _DOCUMENT_SUFFIXES]
    parts = [
        ([path], reader(path, piece_bytes))
        for path in files
        if (reader := _TABLE_READERS.get(compression.format_suffix(path)))
    ]
    parts += [(documents, plain_pieces(documents, piece_bytes))] if documents else []
    total, before = sum(path.stat().st_size for path in files) or 1, 0
    for paths, pieces in parts:
        size = sum(path.stat().st_size for path in paths)
        try:
            for piece in pieces:
                yield dataclasses.replace(piece, done=(before + (piece.done or 0) * size) / total)
        except (pl.exceptions.PolarsError, *compression.ERRORS) as error:
            raise PhrasemineError(f"{paths[0]} cannot be read: {error}") from None
        before += size


def _as_table(source: Any) -> pl.DataFrame | None:
    if isinstance(source, pl.LazyFrame):
        return source.collect()
    if isinstance(source, pl.DataFrame):
        return source
    if type(source).__module__.partition(".")[0] == "pandas" and hasattr(source, "columns"):
        return tables.from_pandas(source)
    if hasattr(source, "__arrow_c_stream__") and hasattr(source, "schema"):
        return pl.DataFrame(source)
    return None


def whole_table(source: Any) -> pl.DataFrame:
    return stack([plain_columns(piece.load()) for piece in pieces_of(source, 1 << 23)])


def pieces_of(source: Any, piece_bytes: int) -> Iterator[Piece]:
    if isinstance(source, str | os.PathLike):
        source = [source]
    if (table := _as_table(source)) is not None:
        yield from tables.table_pieces(table, piece_bytes, "the table")
        return
    if isinstance(source, Mapping | bytes) or not isinstance(source, Iterable):
        raise PhrasemineError(
            f"A {type(source).__name__} is not a source. Pass a path, a table or a list of dicts."
        )
    items = iter(source)
    for first in items:
        if isinstance(first, str | os.PathLike):
            yield from _file_pieces(chain([first], items), piece_bytes)
        elif _as_table(first) is not None:
            for item in chain([first], items):
                yield from pieces_of(item, piece_bytes)
        else:
            yield from tables.record_pieces(chain([first], items), piece_bytes)
