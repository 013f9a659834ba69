"""JSON Lines, and JSON with an array of objects."""

import contextlib
import json
import re
import tempfile
from collections import Counter, defaultdict
from collections.abc import Iterator
from functools import partial
from typing import IO, Any

import numpy as np
import polars as pl

from phrasemine.read.files import NOT_TEXT, File
from phrasemine.read.pieces import BROKEN, Piece
from phrasemine.read.plain_columns import plain_columns, would_round
from phrasemine.read.tables import record_pieces, table_of
from phrasemine.runtime import limits, notes
from phrasemine.runtime.errors import PhrasemineError
from phrasemine.runtime.kernels import Array, true_places

_JSON_AS_TEXT = r'^(\[(["\d{\[\]-]|null|true|false).*\]|\[\]|\{".*\}|\{\})$'


def _records(lines: bytes, name: str, first_line: int) -> Iterator[dict[str, Any]]:
    for number, line in enumerate(lines.splitlines(), first_line):
        if not line.strip():
            continue
        try:
            record = json.loads(line.decode(), strict=False)
            problem = None if isinstance(record, dict) else "is not a JSON object"
        except UnicodeDecodeError:
            problem = NOT_TEXT
        except RecursionError:
            problem = f"nests deeper than {limits.NESTING} levels"
        except ValueError as error:
            problem = f"is not valid JSON ({getattr(error, 'msg', error)})"
        yield {BROKEN: f"{name}, line {number}, {problem}."} if problem else record


def _may_nest_deeply(text: Array) -> bool:
    """Whether some line has more opening brackets than the limit."""
    opening = true_places(text | 0x20 == ord("{"))  # "[" differs only in this bit
    sure_starts = np.flatnonzero(text[opening - 1] == ord("\n"))  # most lines open with one
    if np.diff(sure_starts, prepend=0, append=len(opening)).max() <= limits.NESTING:
        return False
    line = true_places(text == ord("\n")).searchsorted(opening)
    return bool((line[limits.NESTING :] == line[: -limits.NESTING]).any())


def _is_regular(column: pl.Series) -> bool:
    """Polars fills in a list's objects, gives a field of mixed shapes as JSON text, and rounds
    whole numbers that are very large or stand among fractions."""
    if isinstance(column.dtype, pl.Struct):
        return all(map(_is_regular, column.struct.unnest()))
    if isinstance(column.dtype, pl.List):
        inner = column.dtype.inner
        return _is_regular(column.explode()) if inner.is_float() else not inner.is_nested()
    if column.dtype.is_float():
        return not would_round(column)
    if column.dtype != pl.String:
        return True
    bracketed = column.filter(column.str.ends_with("]") | column.str.ends_with("}"))
    return bracketed.is_empty() or not bracketed.str.contains(_JSON_AS_TEXT).any()


def _load(lines: bytes, name: str, first_line: int) -> pl.DataFrame:
    """Polars is several times quicker, so it reads the lines that it reads as Python would."""
    if not _may_nest_deeply(np.frombuffer(lines, np.uint8)):
        with contextlib.suppress(pl.exceptions.PolarsError):
            table = pl.read_ndjson(lines, infer_schema_length=None)
            if all(map(_is_regular, table)):
                return plain_columns(table)
    return table_of(_records(lines, name, first_line))


def jsonl_pieces(file: File, piece_bytes: int) -> Iterator[Piece]:
    line = 1
    for block in file.lines(file.utf8_blocks()):
        start = 0
        while start < len(block):
            end = block.find(b"\n", start + piece_bytes) + 1 or len(block)
            lines, start = block[start:end], end
            yield Piece(partial(_load, lines, file.name, line), len(lines), file.name)
            line += int(np.count_nonzero(np.frombuffer(lines, np.uint8) == ord("\n")))


def _check_nesting(text: IO[bytes], name: str) -> None:
    """ijson names each level by its whole path, which takes quadratic memory."""
    import ijson

    depth, steps = 0, {"start_map": 1, "start_array": 1, "end_map": -1, "end_array": -1}
    with contextlib.suppress(ijson.JSONError):  # the next pass says where
        for event, _ in ijson.basic_parse(text, multiple_values=True):
            if (depth := depth + steps.get(event, 0)) > limits.NESTING:
                raise PhrasemineError(f"{name} nests deeper than {limits.NESTING} levels.")


def _paths_to_records(text: IO[bytes], name: str) -> list[str]:
    """ijson's names for the items of the array with the most text, and of arrays like it."""
    import ijson

    sizes: Counter[str] = Counter()
    keys: defaultdict[str, set[str]] = defaultdict(set)
    for path, event, value in ijson.parse(text, multiple_values=True):
        if (path, event) in (("", "start_array"), ("text", "string")):
            return [""] if path else ["item"]
        if array := re.match(r".*?\.item(?=\.|$)", path):
            sizes[array[0]] += len(value) if event == "string" else 0
            keys[array[0]] |= {value} if (path, event) == (array[0], "map_key") else set()
    main = max((path for path in sizes if keys[path]), key=sizes.__getitem__, default="")
    alike = [path for path in sizes if 2 * len(keys[path] & keys[main]) > len(keys[main])]
    if main and (others := [path[:-5] for path in sizes if keys[path] and path not in alike]):
        notes.warn(f"{name}: read {main[:-5]}, and left out {', '.join(others[:20])}.")
    return alike or [""]


def _items(file: File) -> Iterator[dict[str, Any]]:
    import ijson

    def rewound() -> IO[bytes]:
        text.seek(0)
        return text

    number = 0
    with tempfile.TemporaryFile() as text:
        text.writelines(file.utf8_blocks(strict=True))
        _check_nesting(rewound(), file.name)
        try:
            paths = _paths_to_records(rewound(), file.name)
            for path in paths:
                part = {"part": path[:-5]} if len(paths) > 1 else {}
                for item in ijson.items(rewound(), path, multiple_values=True):
                    number += 1
                    record = {"text": item} if isinstance(item, str) else item
                    broken = {BROKEN: f"{file.name}, item {number}, is not a JSON object."}
                    yield part | record if isinstance(record, dict) else broken
        except ijson.JSONError as error:
            cause = str(error).partition("\n")[0]
            raise PhrasemineError(
                f"{file.name} is not valid JSON after item {number}: {cause}"
            ) from None


def json_pieces(file: File, piece_bytes: int) -> Iterator[Piece]:
    first, _, rest = next(file.utf8_blocks(), b"").lstrip().partition(b"\n")
    is_lines = first.startswith(b"{") and first.rstrip().endswith(b"}") and rest.strip()
    return (
        jsonl_pieces(file, piece_bytes)
        if is_lines
        else record_pieces(_items(file), piece_bytes, file.name)
    )
