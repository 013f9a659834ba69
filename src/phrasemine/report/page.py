"""A report: one answer with its question, settings, chart, table and passages."""

import functools
import inspect
import os
from annotationlib import Format
from collections.abc import Callable, Mapping
from datetime import date
from typing import Any

import jinja2
import plotly.graph_objects as go
import polars as pl

from phrasemine.analyses.answer import Answer, Row
from phrasemine.query.places import Spans
from phrasemine.query.slices import kept, label_of, labels_of, literal_spans
from phrasemine.readable.passages import first_uses
from phrasemine.report.cells import cell_text
from phrasemine.report.figures import figure_of
from phrasemine.runtime import notes
from phrasemine.runtime.forked import fork_safe
from phrasemine.store.output import checked_output, write_text
from phrasemine.store.snapshot import Snapshot
from phrasemine.store.text import passages
from phrasemine.text.markup import readable

_PASSAGES = 2
_PASSAGE_WORDS = 14
_MOST_CITED_ROWS = 5000
_UNSHOWN = ("example", "example_id", "g2", "scored_docs", "group_docs", "side", "basis")
_HEADINGS = {"docs": "documents", "background_docs": "background documents", "series": "over time"}
_HEADINGS |= {"uses_per_10k": "uses per 10,000 words", "scored_uses": "uses"}
_HEADINGS |= {"docs_with_variants": "documents, with variants", "near_docs": "documents, nearby"}
_HEADINGS |= {"background_near_docs": "background documents, nearby"}
_HEADINGS |= {"background_uses_per_10k": "background uses per 10,000 words"}
_MEANINGS = {
    "share": "the part of the documents that hold the phrase",
    "background_share": "the same, in the documents that they are held against",
    "score": "what the rows are ranked by",
    "evidence": "strong: chance would give as much in under one list in 1,000; good: under one "
    "in 10; weak: likely real, but worth checking; none: within chance",
    "period": "where the phrase stands out most; its share is there, its background elsewhere",
    "precision": "the part of the documents that were given that are right",
    "recall": "the part of the right documents that were given",
    "break_even": "the precision where it equals the recall",
    "map": "the mean of the precisions at each relevant document",
    "ndcg": "the gain of the first documents, discounted by rank, against the best possible",
    "phraseness": "how firmly the words hold together",
    "informativeness": "how much commoner the phrase is here than in the background",
}
_OWN_MEANINGS = {
    "themes": {
        "share": "the part of the documents that match the theme's query",
        "phrases": "the commonest ways in which it is said",
        "query": "what was counted; it can be edited, and run on other documents",
    },
    "count": {"share": "the part of the documents that match"},
    "classify": {"score": "how strongly the classifier favours the label"},
    "cluster": {
        "share": "the part of the documents that are in the cluster",
        "phrases": "what the cluster says more than the others",
        "typical": "the ids of the documents nearest to its centre",
        "opening": "how the first of those begins",
        "score": "how like its cluster a document is",
    },
}


def _shown(value: Any) -> str:
    if isinstance(value, list | tuple | Mapping):
        return ", ".join(map(_shown, list(value)[:20]))
    return "a table" if hasattr(value, "columns") else str(getattr(value, "path", value))


def _named(query: Any) -> str:
    return f"\u201c{label_of(query)}\u201d"


def _question(command: str, asked: Mapping[str, Any]) -> str:
    query = asked.get("query", "*")
    subject = "the collection" if isinstance(query, str) and query == "*" else _named(query)
    if command == "compare":
        a, b = labels_of([asked["a"], asked["b"]])
        return f"How do {_named(a)} and {_named(b)} differ?"
    if command == "trends":
        return f"What changed in {subject}, by {asked['over']}?"
    if command == "keyphrases":
        return f"What are the key phrases of {subject}?"
    if command == "evaluate":
        return "How well does search find the relevant documents?"
    if command == "classify":
        return f"Which {asked['label']} does each document have?"
    if command == "cluster":
        return f"What groups are there in {subject}?"
    grouping = f", by {asked['by']}" if asked.get("by") else ""
    if command == "count":
        return f"How many documents match {', '.join(map(label_of, query))}{grouping}?"
    against = f" from {_named(asked['against'])}" if "against" in asked else ""
    if command == "themes":
        return f"What does {subject} talk about{grouping}?"
    return f"What sets {subject} apart{against}{grouping}?"


class Report:
    """In a notebook it shows itself. `table` is a DataFrame, and `figure` a Plotly figure."""

    def __init__(
        self,
        snapshot: Snapshot,
        command: str,
        asked: dict[str, Any],
        answer: Answer,
        notes: list[str],
    ) -> None:
        self._snapshot = snapshot
        self._command = command
        self._asked = asked
        self._answer = answer
        self.question = _question(command, asked)
        self.notes = notes
        self.table: pl.DataFrame = answer.table

    @functools.cached_property
    def figure(self) -> go.Figure:
        return figure_of(self._command, self._answer)

    def _sections(self) -> list[dict[str, Any]]:
        """The table's rows with their passages, under a heading for each group or side."""
        answer, snapshot = self._answer, self._snapshot
        spans_of = functools.lru_cache(64)(functools.partial(literal_spans, snapshot))

        def cited(row: Row) -> list[Row]:
            if answer.docs_of is None:
                return []
            spans: Spans = answer.uses_of(row) if answer.uses_of else spans_of(row["phrase"])
            uses = first_uses(snapshot, spans, answer.docs_of(row), _PASSAGES)
            found = passages(snapshot, *uses, _PASSAGE_WORDS).rows(named=True)
            parts = ("left", "match", "right")
            return [
                {"id": one["id"], **{p: readable(f"|{one[p]}|")[1:-1] for p in parts}}
                for one in found
            ]

        sections: dict[str, dict[str, Any]] = {}
        sides = dict(zip("ab", answer.sizes.items(), strict=False))
        for number, row in enumerate(self.table.iter_rows(named=True)):
            title, size = "", None
            if "side" in row:
                title, size = f"More in {sides[row['side']][0]}", sides[row["side"]][1]
            elif "group" in row and self._command in ("top", "themes"):
                title = str(row["group"])
                size = row["group_docs"]
            section = sections.setdefault(title, {"title": title, "size": size, "rows": []})
            section["rows"].append((row, cited(row) if number < _MOST_CITED_ROWS else []))
        return list(sections.values())

    def _columns(self) -> list[tuple[str, str, bool]]:
        """Each one's name and heading, and whether it holds numbers."""
        unshown = {*_UNSHOWN, "variants", "group"} if self._command != "count" else set()
        unshown |= {"scored_uses"} if "uses" in self.table or "uses_a" in self.table else set()
        headings = _HEADINGS | ({"series": "by recall"} if self._command == "evaluate" else {})
        for side, name in zip("ab", self._answer.sizes, strict=False):
            headings |= {f"docs_{side}": f"documents, {name}", f"share_{side}": f"share, {name}"}
        return [
            (
                column.name,
                headings.get(column.name, column.name.replace("_", " ")),
                column.dtype.is_numeric(),
            )
            for column in self.table
            if column.name not in unshown and column.null_count() < len(column)
        ]

    def __getstate__(self) -> dict[str, Any]:
        """The page is drawn first, since its passages need functions that do not pickle."""
        shown = ("question", "notes", "table", "figure", "_page", "_snapshot")
        return {name: getattr(self, name) for name in shown}

    def html(self) -> str:
        """One page that needs no other file, and loads nothing.

        Example:
            >>> "navy" in index.report("count", "navy").html()
            True
        """
        return self._page if "_answer" not in vars(self) else self._drawn()

    @functools.cached_property
    def _page(self) -> str:
        return self._drawn()

    def _drawn(self) -> str:
        templates = jinja2.PackageLoader("phrasemine.report", ".")
        page = jinja2.Environment(loader=templates, autoescape=True).get_template("page.html")
        chart = self.figure.to_html(
            full_html=False, div_id="chart", config={"displayModeBar": False}
        )
        snapshot = self._snapshot
        settings = {name.replace("_", " "): _shown(value) for name, value in self._asked.items()}
        settings |= self._answer.chosen
        settings["index"] = f"{snapshot.folder.name}, {snapshot.n_docs:,} documents"
        settings["phrases"] = f"of {', '.join(snapshot.text_fields)}, min_docs {snapshot.min_docs}"
        meanings = _MEANINGS | _OWN_MEANINGS.get(self._command, {})
        return page.render(
            question=self.question,
            sizes=self._answer.sizes,
            notes=self.notes,
            chart=chart if len(self.table) else "",
            columns=self._columns(),
            sections=self._sections(),
            cell=cell_text,
            meanings={name: text for name, text in meanings.items() if name in self.table},
            cites=self._answer.docs_of is not None,
            settings=settings,
            today=date.today(),
        )

    @fork_safe
    def save(self, path: str | os.PathLike[str]) -> None:
        """Write the page to the file `path`.

        Example:
            >>> index.report("count", "navy", by="party").save("navy.html")
        """
        write_text(checked_output(path, indexes=[self._snapshot]), self.html())

    def _repr_html_(self) -> str:
        """In a frame, so that the page's styles leave the notebook's alone."""
        frame = '<iframe sandbox="allow-scripts" srcdoc="{{ page }}" width="100%" height="720">'
        return jinja2.Template(frame + "</iframe>", autoescape=True).render(page=self.html())


def report_of(
    snapshot: Snapshot,
    method: Callable[..., Any],
    answering: Callable[..., Answer],
    arguments: tuple[Any, ...],
    options: dict[str, Any],
) -> Report:
    """`method` names the command and its defaults; the page lists what differs from them."""
    signature = inspect.signature(method, annotation_format=Format.STRING)
    arguments = tuple(map(kept, arguments))
    options = {name: kept(value) for name, value in options.items()}
    asked = {
        name: value
        for name, value in signature.bind(*arguments, **options).arguments.items()
        if not (isinstance(value, str | int | None) and value == signature.parameters[name].default)
    }
    with notes.kept() as sentences:
        answer = answering(*arguments, **options)
    return Report(snapshot, method.__name__, asked, answer, sentences)
