"""The calls that the API offers, as a worker process answers them."""

import json
import logging
import math
from collections.abc import Callable
from pathlib import Path
from typing import Any, NamedTuple

import polars as pl

from phrasemine.analyses.answer import Answer
from phrasemine.api import options
from phrasemine.api.command import in_full, local_command
from phrasemine.api.index import Index
from phrasemine.api.keywords import keywords as keywords_of
from phrasemine.query.clauses import value_clause
from phrasemine.runtime import effort, notes
from phrasemine.runtime.errors import PhrasemineError
from phrasemine.runtime.locations import is_url
from phrasemine.store.folder import MANIFEST
from phrasemine.store.spreadsheets import csv_text
from phrasemine.text.markup import without_markup
from phrasemine.web import limits
from phrasemine.web.completion import complete
from phrasemine.web.document import document
from phrasemine.web.facets import clauses, facets, overview


@local_command(text=options.ANY_TEXT, explain=options.WHY_KEYWORD)
def keywords(
    index: Index | None,
    *,
    text: str | None,
    language: str | None = None,
    explain: bool = False,
    k: int = 10,
) -> pl.DataFrame:
    """Give the keywords of a text, or of a web page's source."""
    return keywords_of(texts=text, language=language, explain=explain, k=k)


def info(index: Index) -> dict[str, Any]:
    """Show the contents and settings."""
    return index.info() | {"path": index.path.name}


_QUICK = ("top", "compare", "count", "fields", "browse", "context", "search", "similar")
_SLOW = (
    "themes",
    "trends",
    "keyphrases",
    "segment",
    "associate",
    "sentiment",
    "names",
    "classify",
    "cluster",
    "evaluate",
    "export",
    "check",
)
_WARMED_WORDS = 50_000_000
_SLOW_OPTIONS = {"by", "quotes", "explain", "pattern", "abstract", "unit", "near", "depth", "alone"}
CALLS: dict[str, Callable[..., Any]] = {name: getattr(Index, name) for name in _QUICK + _SLOW}
CALLS |= {
    call.__name__: call for call in (info, overview, facets, clauses, complete, document, keywords)
}


class Call(NamedTuple):
    name: str
    positional: list[Any]
    named: dict[str, Any]
    form: str

    @property
    def is_slow(self) -> bool:
        if self.name == "keywords":
            return len(self.named["text"]) > 100 * limits.CHARACTERS
        asks_much = self.name != "count" and any(map(self.named.get, _SLOW_OPTIONS))
        return self.name in _SLOW or self.form == "csv" or asks_much


class Reply(NamedTuple):
    status: int
    body: str
    is_cut: bool = False  # only the first rows are given


def refused(status: int, sentence: str) -> Reply:
    return Reply(status, json.dumps({"error": sentence}))


_opened: dict[Path, tuple[object, Index]] = {}


def _stamp(manifest: Path) -> object:
    """What changes with each commit."""
    if is_url(manifest):
        return manifest.read_bytes()
    status = manifest.stat()
    return status.st_ino, status.st_mtime_ns


def current(path: Path) -> Index:
    """Opened again after each commit."""
    try:
        stamp = _stamp(path / MANIFEST)
    except OSError:  # opening it will say why
        stamp = None
    if path not in _opened or _opened[path][0] != stamp:
        index = Index(path)
        index._snapshot.most_prefix_terms = limits.PREFIX_TERMS
        _opened.clear()
        _opened[path] = stamp, index
    return _opened[path][1]


def _label(group: object) -> str:
    """As the page's script writes a value of JSON."""
    if isinstance(group, bool):
        return json.dumps(group)
    return str(int(group) if isinstance(group, float) and group.is_integer() else group)


def _with_extras(table: pl.DataFrame, result: Any, said: list[str], by: str | None) -> str:
    """With what a page needs beside the rows, and passages as a reader should see them."""
    extras: dict[str, Any] = {"notes": said}
    if isinstance(result, Answer):
        extras |= {"sizes": result.sizes, "periods": result.periods, "chosen": result.chosen}
        extras["drawn"] = result.drawn and result.drawn().to_dicts()
    if by and "group" in table:
        groups = table["group"].drop_nulls().unique().to_list()
        extras["clauses"] = {group: value_clause(by, group) for group in map(_label, groups)}
    sides = [name for name in ("left", "match", "right") if name in table and "start" in table]
    table = table.with_columns(
        pl.Series(name, map(without_markup, table[name]), pl.String) for name in sides
    )
    return f'{{"rows": {table.write_json()}, {json.dumps(extras)[1:]}'


def _reply(result: Any, said: list[str], call: Call) -> Reply:
    form = call.form
    table = getattr(result, "table", result)
    most = limits.CSV_ROWS if form == "csv" else limits.ROWS
    if not isinstance(table, pl.DataFrame):
        if form == "csv":
            raise PhrasemineError("This answer is no table, so it has no CSV.")
        named = result if isinstance(result, dict) else {"docs": result}
        return Reply(
            200, json.dumps({"notes": said} | named if form == "full" else result, default=str)
        )
    is_cut = len(table) > most
    table = table[:most]
    if form != "full":
        return Reply(200, csv_text(table) if form == "csv" else table.write_json(), is_cut)
    if is_cut:
        said.append(f"Only the first {most:,} rows are given. The CSV has more.")
    return Reply(200, _with_extras(table, result, said, call.named.get("by")), is_cut)


TOO_SLOW = Reply(0, "")  # it is for the slow lane after all


def answer(path: Path | None, call: Call, is_slow: bool = True) -> Reply:
    function = CALLS[call.name]
    try:
        if path is None and function is not keywords:
            raise PhrasemineError("There is no index yet. Drop a file on the explorer's page.")
        seconds = math.inf if is_slow else limits.QUICK_SECONDS
        with notes.withheld() as said, effort.at_most(seconds):
            result = in_full(function, path and current(path), *call.positional, **call.named)
        return _reply(result, [sentence for _, sentence in said], call)
    except PhrasemineError as error:
        return refused(400, str(error))
    except effort.TooSlowError:
        return TOO_SLOW


def warm_up(path: Path | None) -> None:
    """Load what the first views need, so that no keystroke or click waits for it."""
    notes.logger.setLevel(logging.ERROR)
    if path is None:
        return
    snapshot = current(path)._snapshot
    word = json.dumps(snapshot.vocabulary.terms[len(snapshot.vocabulary) // 2], ensure_ascii=False)
    first = {"overview": [], "complete": ["a"], "top": [f"{word} OR time"], "context": [word]}
    if snapshot.n_words < _WARMED_WORDS:  # it reads every document once
        first["similar"] = [snapshot.ids[0]]
    for name, arguments in first.items():
        answer(path, Call(name, arguments, {}, "full"))
