"""Parquet."""

import tempfile
from collections.abc import Iterator
from pathlib import Path

import polars as pl

from phrasemine.read.files import File
from phrasemine.read.pieces import Piece
from phrasemine.read.tables import table_pieces

_BATCH_ROWS = 20_000


def parquet_pieces(file: File, piece_bytes: int) -> Iterator[Piece]:
    with tempfile.TemporaryDirectory() as folder:
        path = file.path
        if path is None or path.suffix.lower() != ".parquet":  # Polars has to seek in it
            with (path := Path(folder, "copy")).open("wb") as copy:
                copy.writelines(file.blocks())
        rows = pl.scan_parquet(path, glob=False)
        n_rows = rows.select(pl.len()).collect().item()
        done = 0
        for batch in rows.collect_batches(chunk_size=_BATCH_ROWS, lazy=True):
            done += len(batch)
            file.done = file.size * done // max(n_rows, 1)
            yield from table_pieces(batch, piece_bytes, file.name)
