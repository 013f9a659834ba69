"""JSON Lines."""

import codecs
import json
from collections.abc import Iterator
from functools import partial
from pathlib import Path

import numpy as np
import polars as pl

from phrasemine.errors import PhrasemineError
from phrasemine.read.compression import unpacked
from phrasemine.read.pieces import Piece
from phrasemine.read.tables import table_of


def _records(lines: bytes, path: Path, first_line: int) -> Iterator[dict[str, object]]:
    for number, line in enumerate(lines.splitlines(), first_line):
        if not line.strip():
            continue
        try:
            record = json.loads(line.decode(), strict=False)
        except (ValueError, RecursionError) as error:
            problem = "UTF-8" if isinstance(error, UnicodeError) else "valid JSON"
            raise PhrasemineError(f"{path}, line {number}, is not {problem}: {error}") from None
        if not isinstance(record, dict):
            raise PhrasemineError(f"{path}, line {number}, is not a JSON object.")
        yield record


def _load(lines: bytes, path: Path, first_line: int) -> pl.DataFrame:
    try:
        return pl.read_ndjson(lines, infer_schema_length=None)
    except pl.exceptions.PolarsError:
        # Polars names no line, and refuses NaN and some mixed columns that are sound JSON Lines.
        return table_of(_records(lines, path, first_line))


def jsonl_pieces(path: Path, piece_bytes: int) -> Iterator[Piece]:
    line, size = 1, path.stat().st_size
    with path.open("rb") as file, unpacked(path, file) as stream:
        while lines := stream.read(piece_bytes) + stream.readline():
            lines = lines.removeprefix(codecs.BOM_UTF8)
            load = partial(_load, lines, path, line)
            yield Piece(load, len(lines), str(path), file.tell() / size if size else None)
            line += int(np.count_nonzero(np.frombuffer(lines, np.uint8) == ord("\n")))
