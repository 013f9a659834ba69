"""Tables for a terminal, in which a document's text is only ever text."""

import re
import shutil
import sys
from typing import TYPE_CHECKING, Any

from phrasemine.cells import cell_text

if TYPE_CHECKING:
    import polars as pl

_CONTROL = re.compile("[\x00-\x09\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]")
_GAP, _NARROWEST = "  ", 12


def harmless(text: str) -> str:
    """Text without control codes or changes of direction. Line feeds stay."""
    return _CONTROL.sub("\ufffd", text)


def _fitted(widths: list[int], is_text: list[bool]) -> list[int]:
    """Narrow the widest columns of text until the table fits the terminal."""
    room = shutil.get_terminal_size().columns - len(_GAP) * (len(widths) - 1)
    for most in range(min(max(widths), room), _NARROWEST - 1, -1):
        fitted = [min(w, most) if text else w for w, text in zip(widths, is_text, strict=True)]
        if sum(fitted) <= room:
            return fitted
    return widths


def table_text(table: "pl.DataFrame", *, fit: bool = False) -> str:
    from rich.cells import cell_len, set_cell_size

    def cut(text: str, width: int, from_left: bool) -> str:
        if cell_len(text) <= width:
            return text
        if from_left:
            return "\u2026" + set_cell_size(text[::-1], width - 1)[::-1]
        return set_cell_size(text, width - 1) + "\u2026"

    def cell(name: str, value: Any) -> str:
        return harmless(" ".join(cell_text(name, value).split()))

    columns = [[harmless(c.name), *(cell(c.name, value) for value in c.to_list())] for c in table]
    is_text = [not column.dtype.is_numeric() for column in table]
    widths = [max(map(cell_len, column)) for column in columns]
    if fit and sys.stdout.isatty():
        widths = _fitted(widths, is_text)
    for column, width, text in zip(columns, widths, is_text, strict=True):
        to_right = not text or column[0] == "left"
        for row, content in enumerate(column):
            content = cut(content, width, to_right)
            padding = " " * (width - cell_len(content))
            column[row] = padding + content if to_right else content + padding
        column.insert(1, "\u2500" * width)
    return "".join(_GAP.join(row).rstrip() + "\n" for row in zip(*columns, strict=True))
