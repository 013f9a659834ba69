"""Excel workbooks."""

from collections.abc import Iterator

import polars as pl

from phrasemine.read.files import File, opened_zip
from phrasemine.read.formats.grid import SAMPLE_ROWS, ends_in_totals, header_of
from phrasemine.read.pieces import Piece
from phrasemine.read.plain_columns import as_text
from phrasemine.read.tables import table_pieces
from phrasemine.runtime import limits, notes
from phrasemine.runtime.errors import PhrasemineError
from phrasemine.store.field_names import key_of

_SUMMED_ROWS = 10_000  # the most that a row of totals is checked against


def _with_fractions(cells: pl.Series) -> pl.Series:
    """Numeric cells come as text in their shortest form, where 1.234 is never 1,234."""
    numbers = cells.cast(pl.Float64, strict=False)
    is_numeric = (as_text(numbers).fill_null("") == cells).all()
    return numbers if is_numeric and cells.str.contains(r"\.[0-9]{3}$").any() else cells


def _table(cells: pl.DataFrame, origin: str, header: int | None) -> pl.DataFrame:
    cells = cells.cast(pl.String).fill_null("")
    start, names = header_of(cells.head(SAMPLE_ROWS).rows(), origin, header)
    table = cells.slice(start).rename(dict(zip(cells.columns, names, strict=True)))
    table = table.filter(pl.any_horizontal(pl.all().str.strip_chars() != ""))
    if ends_in_totals(table.tail(_SUMMED_ROWS).rows(), origin):
        table = table.head(-1)
    return pl.DataFrame(list(map(_with_fractions, table)))


def xlsx_pieces(file: File, piece_bytes: int) -> Iterator[Piece]:
    """The sheet with the most text, and those with the same columns."""
    import fastexcel

    content = file.content(limits.FILE_BYTES)
    opened_zip(content, file.name).close()
    try:
        book = fastexcel.read_excel(content)
        grids = {
            name: pl.DataFrame(book.load_sheet(name, header_row=None, skip_rows=0, dtypes="string"))
            for name in book.sheet_names
        }
    except fastexcel.FastExcelError as error:
        raise PhrasemineError(f"{file.name} cannot be read: {str(error).splitlines()[0]}") from None
    sheets = {
        name: _table(grid, f"{file.name}, {name}", file.reading.header)
        for name, grid in grids.items()
        if len(grid)
    }
    if not sheets:
        return
    keys = {
        name: {key_of(c) for c in t.columns if not c.startswith("column_")}
        for name, t in sheets.items()
    }
    main = max(sheets, key=lambda name: sheets[name].estimated_size())
    alike = [name for name in sheets if keys[name] == keys[main]]
    if others := [name for name in sheets if name not in alike]:
        notes.warn(f"{file.name}: read the sheet {main}, and left out {', '.join(others)}.")
    for name in alike:
        table = sheets[name]
        if len(alike) > 1 and "sheet" not in keys[name]:
            table = table.with_columns(sheet=pl.lit(name))
        yield from table_pieces(table, piece_bytes, file.name)
