"""A result in the format that was asked for, on standard output or in a file."""

import html
import json
import sys
from pathlib import Path
from typing import Any

import polars as pl

from phrasemine.cli.terminal import harmless, table_text
from phrasemine.report.cells import cell_text
from phrasemine.runtime.errors import PhrasemineError
from phrasemine.store.output import write_text
from phrasemine.store.spreadsheets import csv_text

_BY_SUFFIX = {
    ".json": "json",
    ".jsonl": "jsonl",
    ".csv": "csv",
    ".html": "html",
    ".htm": "html",
    ".txt": "table",
}


def _html(table: pl.DataFrame) -> str:
    rows = ["".join(f"<th>{html.escape(name)}</th>" for name in table.columns)]
    for row in table.iter_rows(named=True):
        rows.append("".join(f"<td>{html.escape(cell_text(*cell))}</td>" for cell in row.items()))
    body = "".join(f"<tr>{row}</tr>\n" for row in rows)
    return f'<!doctype html>\n<meta charset="utf-8">\n<table>\n{body}</table>\n'


def _as_table(info: dict[str, Any]) -> pl.DataFrame:
    fields = [f"{name} ({kind})" for name, kind in info["fields"].items()]
    values = [cell_text(*item) for item in (info | {"fields": fields}).items()]
    return pl.DataFrame({"name": list(info), "value": values})


def rendered(result: int | dict[str, Any] | pl.DataFrame, form: str, *, fit: bool) -> str:
    if isinstance(result, int):
        return f"{result}\n"
    if isinstance(result, dict):
        if form in ("json", "jsonl"):
            return json.dumps(result, ensure_ascii=False) + "\n"
        result = _as_table(result)
        fit = False
    if form == "jsonl":
        return result.write_ndjson()
    if form == "table":
        return table_text(result, fit=fit)
    return (
        result.write_json() + "\n"
        if form == "json"
        else {"csv": csv_text, "html": _html}[form](result)
    )


def format_for(form: str | None, path: str | None, default: str) -> str:
    form = form or (_BY_SUFFIX | {"": default}).get(Path(path or "").suffix.lower())
    if form is None:
        raise PhrasemineError(
            f"Name the file .csv, .json, .jsonl, .html or .txt, or pass --format: {path}"
        )
    return form


def write(text: str, file: Path | None) -> None:
    if file is None:
        sys.stdout.write(harmless(text) if sys.stdout.isatty() else text)
    else:
        write_text(file, text)
