"""Text and Markdown files, one document each."""

from collections.abc import Iterator
from functools import partial
from pathlib import Path

import polars as pl

from phrasemine.errors import PhrasemineError
from phrasemine.read import compression
from phrasemine.read.pieces import Piece
from phrasemine.read.tables import table_of


def read_text(path: Path) -> str:
    import chardet

    try:
        with path.open("rb") as file, compression.unpacked(path, file) as stream:
            content = stream.read()
        if not content:
            return ""
        found = chardet.detect(content, max_bytes=len(content), prefer_superset=True)
        return content.decode(found["encoding"] or "utf-8")
    except (UnicodeError, *compression.ERRORS) as error:
        raise PhrasemineError(f"{path} cannot be read as text: {error}") from None


def _load(paths: list[Path]) -> pl.DataFrame:
    return table_of({"id": path.as_posix(), "text": read_text(path)} for path in paths)


def plain_pieces(paths: list[Path], piece_bytes: int) -> Iterator[Piece]:
    first = size = 0
    for end, path in enumerate(paths, 1):
        size += path.stat().st_size
        if size >= piece_bytes or end == len(paths):
            yield Piece(partial(_load, paths[first:end]), size, str(paths[first]), end / len(paths))
            first, size = end, 0
