"""Sources that workers read for themselves, so that no text passes through the client."""

import contextlib
import dataclasses
import functools
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path
from typing import Any

from phrasemine.indexing.tasks import Tasks
from phrasemine.read.collection import Collection
from phrasemine.read.files import File, ReadOptions
from phrasemine.read.formats.documents import READERS
from phrasemine.read.pieces import Piece
from phrasemine.read.sources import file_pieces, pieces_of, readable_files
from phrasemine.runtime.locations import is_path
from phrasemine.store.pack import table_bytes, write_pack

type Opener = Callable[[Iterable[Piece]], Collection]


def _batches(files: list[File], most_bytes: int) -> Iterator[list[File]]:
    """In the order in which one machine would read them."""
    batch, size = [], 0
    for file in sorted(files, key=lambda file: file.kind in READERS):
        batch.append(file)
        if (size := size + file.size) >= most_bytes:
            yield batch
            batch, size = [], 0
    if batch:
        yield batch


def _stage(
    scratch: Callable[[str], Path], piece_bytes: int, depth: int, batch: int, files: list[File]
) -> list[Piece]:
    staged = []
    for number, piece in enumerate(file_pieces(files, piece_bytes, depth, use_processes=False)):
        pack = write_pack(scratch(f"rows-{batch}-{number}"), {"rows": table_bytes(piece.load())})
        load = functools.partial(pack.table, "rows")
        staged.append(dataclasses.replace(piece, load=load, done=None, is_staged=True))
    return staged


def _opened(opener: Opener, pieces: list[Piece]) -> Collection:
    collection = opener(pieces)
    return Collection(list(collection.pieces), collection.schema)


def collection_of(
    source: Any, opener: Opener, reading: ReadOptions, tasks: Tasks, scratch: Callable[[str], Path]
) -> Collection:
    """Tables in memory and standard input are on the client, and go from there."""
    paths = source if isinstance(source, list | tuple) else [source]
    size = tasks.budget.shard_bytes()
    if not (tasks.are_remote and paths and all(is_path(path) and path != "-" for path in paths)):
        return opener(pieces_of(source, size, reading))
    files = readable_files(paths, reading, contextlib.ExitStack())
    stage = functools.partial(_stage, scratch, size, max(len(file.folders) for file in files))
    batches = list(_batches(files, size))
    staged = tasks.each("Opening files", stage, range(len(batches)), batches)
    return tasks.start(_opened, opener, [piece for part in staged for piece in part]).result()
