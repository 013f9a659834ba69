"""CSV and TSV, with any of the usual separators."""

import csv
import io
import re
from collections import Counter
from collections.abc import Iterable, Iterator
from itertools import chain, islice
from typing import Any

import polars as pl

from phrasemine.read.files import NOT_TEXT, File
from phrasemine.read.formats.grid import SAMPLE_ROWS, ends_in_totals, header_of
from phrasemine.read.pieces import BROKEN, Piece, held
from phrasemine.runtime import limits
from phrasemine.runtime.errors import PhrasemineError
from phrasemine.store.spreadsheets import unguarded

_SEPARATORS = ",;\t|"
_NO_SEPARATOR = "\x1f"
_SAMPLE_LINES = 3000
_FENCE = re.compile(r"\s*+(?:`{3,}+|~{3,}+) ?\w*+\s*")
_STRAY = re.compile("[\udc80-\udcff]")

# A row's first line, and its cells or what is wrong with it.
type Row = tuple[int, list[str] | str]


def _rows(lines: Iterable[str], first_line: int, **dialect: Any) -> Iterator[Row]:
    reader = csv.reader(lines, strict=True, skipinitialspace=True, **dialect)
    while True:
        line = first_line + reader.line_num
        try:
            yield line, next(reader)
        except StopIteration:
            return
        except csv.Error as error:
            last = first_line + reader.line_num - 1
            taken = f", which takes in all up to line {last}" * (last > line)
            yield line, f"has a quotation mark out of place ({error}){taken}"


def _without_fences(rows: Iterator[Row]) -> Iterator[Row]:
    """A fence counts as an empty row, so that `header=` counts the rows that the user sees."""
    for line, row in rows:
        is_fence = isinstance(row, list) and len(row) == 1 and _FENCE.fullmatch(row[0])
        yield line, [] if is_fence else row


def _fit(sample: list[str], dialect: dict[str, Any]) -> float:
    """The share of rows that have one same number of cells, if that is two or more."""
    rows = [row for _, row in islice(_rows(sample, 0, **dialect), SAMPLE_ROWS) if row]
    widths = [len(row) if isinstance(row, list) else 0 for row in rows]
    counts = Counter(width for width in widths if width > 1)
    width = max(counts, key=lambda one: (counts[one], one), default=0)
    titles = widths.index(width) if width else 0
    if not width or (titles and widths.count(width) < 2):
        return 0
    return counts[width] / (len(widths) - titles / 2) + min(width, 20) / 1000


def _dialect(sample: list[str], separators: str) -> dict[str, Any]:
    """Tab-separated files often take a quotation mark as plain text."""
    dialects: list[dict[str, Any]] = [{"delimiter": separator} for separator in separators]
    if "\t" in separators:  # the first of equals wins
        has_quoted_cell = any(re.search(r'(^|\t)"', line) for line in sample)
        dialects.insert(
            len(dialects) * has_quoted_cell, {"delimiter": "\t", "quoting": csv.QUOTE_NONE}
        )
    best = max(dialects, key=lambda dialect: _fit(sample, dialect))
    first = next((line for line in sample if line.strip()), "")
    if (
        best["delimiter"] == ","
        and "," not in first
        and not any(re.search(r",\S", s) for s in sample)
    ):
        return {"delimiter": _NO_SEPARATOR}  # they are the commas of prose
    is_clear = _fit(sample, best) >= (0.5 if best["delimiter"] in first.replace(", ", "") else 0.8)
    return best if is_clear or len(separators) == 1 else {"delimiter": _NO_SEPARATOR}


def _lines(file: File, strays: list[bytes]) -> Iterator[str]:
    """A byte that is not UTF-8 becomes a surrogate, and is added to `strays`."""
    for block in file.lines(file.utf8_blocks()):
        try:
            block.decode()
        except UnicodeDecodeError as error:
            strays.append(block[error.start : error.end])
        yield from io.TextIOWrapper(io.BytesIO(block), "utf-8", "surrogateescape", newline="")


def _piece(
    file: File, rows: list[list[str]], names: list[str], broken: list[str], size: int
) -> Piece:
    columns = zip(names, zip(*rows, strict=False), strict=False)
    table = pl.DataFrame([unguarded(pl.Series(name, cells, pl.String)) for name, cells in columns])
    if broken:
        table = pl.concat([table, pl.DataFrame({BROKEN: broken})], how="diagonal")
    return Piece(held(table), size, file.name, blank="NA")  # as R writes a missing text


def csv_pieces(file: File, piece_bytes: int) -> Iterator[Piece]:
    csv.field_size_limit(max(csv.field_size_limit(), limits.DOCUMENT_BYTES))
    strays: list[bytes] = []
    lines = _lines(file, strays)
    sample = list(islice(lines, _SAMPLE_LINES))
    declared = re.fullmatch(r'"?sep=(.)"?[,;\t]*\s*', sample[0], re.IGNORECASE) if sample else None
    sample = sample[bool(declared) :]
    # A table that was copied from a chat or a README comes between Markdown's fences.
    is_fenced = _FENCE.fullmatch(next(filter(str.strip, sample), ""))
    unfenced = [line for line in sample if not (is_fenced and _FENCE.fullmatch(line))]
    dialect = _dialect(unfenced, declared[1] if declared else _SEPARATORS)
    rows = _rows(chain(sample, lines), 1 + bool(declared), **dialect)
    rows = _without_fences(rows) if is_fenced else rows
    first = list(islice(rows, SAMPLE_ROWS))
    if not any(isinstance(row, list) and any(map(str.strip, row)) for _, row in first):
        first.insert(0, (0, ["text"]))
    start, names = header_of(
        [row if isinstance(row, list) else [] for _, row in first], file.name, file.reading.header
    )
    if _STRAY.search("".join(names)):
        raise PhrasemineError(
            f"The header of {file.name}, in line {first[start - 1][0]}, {NOT_TEXT}."
        )
    names = unguarded(pl.Series(names)).to_list()
    # Titles may be padded less than the data, and the header may end in empty cells.
    needed = max(at for at, name in enumerate(["", *names]) if name != f"column_{at}")
    batch: list[list[str]] = []
    broken: list[str] = []
    size = 0
    for line, row in chain(first[start:], rows):
        if isinstance(row, list) and not any(map(str.strip, row)):
            continue
        # A piece waits for the next row, so that the file's last row is still here at the end.
        if size >= piece_bytes or len(broken) >= SAMPLE_ROWS:
            yield _piece(file, batch, names, broken, size)
            batch, broken, size = [], [], 0
        if isinstance(row, str):
            broken.append(f"{file.name}, line {line}, {row}.")
        elif strays and _STRAY.search("".join(row)):
            broken.append(f"{file.name}, line {line}, {NOT_TEXT}.")
        elif len(row) < needed or any(map(str.strip, row[len(names) :])):
            cells = f"has {len(row)} cells where the header has {len(names)}"
            broken.append(f"{file.name}, line {line}, {cells}.")
        else:
            batch.append(row + [""] * (len(names) - len(row)))
            size += sum(map(len, row))
    if ends_in_totals(batch, file.name):
        batch.pop()
    if batch or broken:
        yield _piece(file, batch, names, broken, size)
