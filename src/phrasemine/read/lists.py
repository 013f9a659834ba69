"""A file that lists words or queries, one on each line or in a table."""

import re
from pathlib import Path

from phrasemine.read.collection import whole_table
from phrasemine.read.files import ReadOptions, decoded, file_at
from phrasemine.read.missing import trimmed
from phrasemine.runtime import limits, notes
from phrasemine.runtime.errors import PhrasemineError, about
from phrasemine.store.field_names import find, find_any

_TABLES = ("xlsx", "parquet", "json", "jsonl", "ndjson")
_NAMES_QUERIES = re.compile(r'(?i)(^|[,;\t|]) *"?query"? *($|[,;\t|])')


def _lines(path: Path) -> list[str]:
    with about(path):
        text = decoded(file_at(path).content(limits.DOCUMENT_BYTES))
    return [line for line in text.splitlines() if line.strip()]


def lines_in(path: Path) -> list[str]:
    """A row of several cells would be taken for one phrase, which matches nothing."""
    kind = file_at(path).kind
    lines = [] if kind in _TABLES else _lines(path)
    separator = "[,;\t]" if kind in ("csv", "tsv") else "\t"
    rows = [line for line in lines if re.search(separator, line.strip())]
    if kind in _TABLES or 2 * len(rows) > len(lines):  # a title has no separator
        raise PhrasemineError(
            f"{path} is a table. Give a file with one entry on each line; or, for queries, a "
            "table with a column named query."
        )
    return lines


def queries_in(path: Path) -> list[str] | list[dict[str, str]]:
    """Queries; or, from a table that names them, one mapping from names to queries."""
    is_text = file_at(path).kind not in _TABLES
    if is_text and not any(map(_NAMES_QUERIES.search, _lines(path)[:5])):
        return lines_in(path)
    with notes.withheld():
        table = whole_table(path, ReadOptions("csv" if is_text else None))
    if (column := find("query", table.columns)) is None:
        raise PhrasemineError(f"{path} has no column query, only: {', '.join(table.columns)}.")
    table = table.filter(trimmed(table[column]).is_not_null())
    queries = trimmed(table[column])
    others = [name for name in table.columns if name != column]
    naming = find_any(("code", "theme", "name", "label", *others[:1]), others)
    names = trimmed(table[naming]).fill_null(queries) if naming else queries
    if naming and len(repeated := names.filter(names.is_duplicated())):
        raise PhrasemineError(f"In {path}, the name {repeated[0]!r} is repeated.")
    return [dict(zip(names, queries, strict=True))]
