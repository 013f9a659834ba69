"""Tables for a terminal, in which a document's text is only ever text."""

import re
import shutil
import sys
from typing import TYPE_CHECKING, Any

from phrasemine.report.cells import cell_text

if TYPE_CHECKING:
    import polars as pl

_CONTROL = re.compile("[\x00-\x09\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]")
_GAP = "  "
_NARROWEST = 12
_COMFORTABLE = 32
_MINOR = (
    "g2",
    "basis",
    "group_docs",
    "scored_docs",
    "scored_uses",
    "background_docs",
    "background_uses",
    "example_id",
    "docs_with_variants",
    "variants",
    "start",
    "end",
    "field",
    "score",
    "evidence",
)
_MINOR_FOR_THEMES = ("example_id", "example", "phrases", "group_docs", "background_docs")


def harmless(text: str) -> str:
    """Text without control codes or changes of direction. Line feeds stay."""
    return _CONTROL.sub("\ufffd", text)


def _fitted(widths: dict[str, int], texts: list[str]) -> dict[str, int]:
    """Narrow the widest columns of text, and drop minor ones, until the table fits the terminal."""
    widths = dict(widths)

    def fits(most: int) -> bool:
        narrowed = (min(width, most) if name in texts else width for name, width in widths.items())
        return sum(narrowed) + len(_GAP) * (len(widths) - 1) <= shutil.get_terminal_size().columns

    for name in _MINOR_FOR_THEMES if "theme" in widths else _MINOR:
        if not fits(_COMFORTABLE):
            widths.pop(name, None)
    most = next(filter(fits, range(300, _NARROWEST, -1)), _NARROWEST)
    return {name: min(width, most) if name in texts else width for name, width in widths.items()}


def table_text(table: pl.DataFrame, *, fit: bool = False) -> str:
    from rich.cells import cell_len, set_cell_size

    def cut(text: str, width: int, from_left: bool) -> str:
        if cell_len(text) <= width:
            return text
        if from_left:
            return "\u2026" + set_cell_size(text[::-1], width - 1)[::-1]
        return set_cell_size(text, width - 1) + "\u2026"

    def cell(name: str, value: Any) -> str:
        return harmless(" ".join(cell_text(name, value).split()))

    columns = {c.name: [harmless(c.name), *(cell(c.name, v) for v in c.to_list())] for c in table}
    if {"depth", "parent", "phrase"} <= columns.keys():  # a tree
        indents = ["", *("    " * (depth - 1) for depth in table["depth"])]
        columns["phrase"] = list(map(str.__add__, indents, columns["phrase"], strict=False))
        del columns["depth"], columns["parent"]
    texts = [column.name for column in table if not column.dtype.is_numeric()]
    widths = {name: max(map(cell_len, column)) for name, column in columns.items()}
    if fit and sys.stdout.isatty():
        widths = _fitted(widths, [name for name in texts if name != "series"])
    for name, width in widths.items():
        column, to_right = columns[name], name not in texts or name == "left"
        for row, content in enumerate(column):
            content = cut(content, width, to_right)
            padding = " " * (width - cell_len(content))
            column[row] = padding + content if to_right else content + padding
        column.insert(1, "\u2500" * width)
    rows = zip(*map(columns.__getitem__, widths), strict=True)
    return "".join(_GAP.join(row).rstrip() + "\n" for row in rows)
