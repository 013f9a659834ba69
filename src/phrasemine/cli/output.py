"""A result in the format that was asked for, on standard output or in a file."""

import glob
import html
import itertools
import json
import os
import sys
from pathlib import Path
from typing import Any

import polars as pl

from phrasemine.cells import cell_text, csv_text
from phrasemine.cli.terminal import harmless, table_text
from phrasemine.errors import PhrasemineError
from phrasemine.locations import check_folder_of
from phrasemine.store.folder import LOCK, MANIFEST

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
        result, fit = _as_table(result), False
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


def check_output(path: str | None, sources: list[str], others: list[str]) -> None:
    """Before the work: the folder is there, and the command does not read the file.

    `sources` are files, folders or globs, and `others` files or indexes.
    """
    if path is None:
        return
    check_folder_of(Path(path))
    if not os.path.isfile(path):
        return
    file = Path(path).resolve()
    matches = [match for one in sources for match in (one, *glob.glob(one, recursive=True))]
    pairs = [*itertools.product(matches, [file, *file.parents]), *((one, file) for one in others)]
    if file.name in (MANIFEST, LOCK) or file.suffix == ".pack":
        pairs += [(one, file.parent) for one in others]
    if any(os.path.exists(one) and os.path.samefile(one, holder) for one, holder in pairs):
        raise PhrasemineError(f"{path} is read by this command, so it is left alone.")


def write(text: str, path: str | None) -> None:
    if path is None:
        sys.stdout.write(harmless(text) if sys.stdout.isatty() else text)
    else:
        Path(path).write_text(text, encoding="utf-8", newline="")
