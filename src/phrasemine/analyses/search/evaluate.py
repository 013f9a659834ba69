"""`evaluate`: a search's rankings against a user's judgements."""

from collections import defaultdict
from collections.abc import Iterable, Mapping
from typing import Any

import numpy as np
import polars as pl

from phrasemine.analyses.answer import Answer
from phrasemine.analyses.search.ranking import Ranker
from phrasemine.analyses.search.search import ranked, search_query
from phrasemine.read.collection import whole_table
from phrasemine.read.field_types import typed
from phrasemine.read.plain_columns import as_text
from phrasemine.runtime import notes
from phrasemine.runtime.checks import check_at_least, listed
from phrasemine.runtime.errors import PhrasemineError, about
from phrasemine.runtime.locations import name_of
from phrasemine.stats import metrics
from phrasemine.store.field_names import find_any

DEPTH = 1000  # as in TREC
_GRADES = ("grade", "relevance", "relevant", "is_relevant", "label", "rating", "judgement", "score")
_FLAGS = dict.fromkeys(("1", "true", "yes"), "1") | dict.fromkeys(("0", "false", "no"), "0")
type Judgements = Mapping[str, Mapping[str, float]]  # by query, each document's grade


def _column(table: pl.DataFrame, *names: str) -> pl.Series | None:
    found = find_any(names, table.columns)
    return table[found] if found else None


def _graded(ids: Any) -> Mapping[str, float]:
    if isinstance(ids, Mapping):
        return {str(one): grade for one, grade in ids.items()}
    return dict.fromkeys(listed(ids), 1)


def judgements_of(source: Any) -> Judgements:
    """From a table or a mapping, with each query's relevant ids or their grades."""
    if isinstance(source, Mapping):
        return {query: _graded(ids) for query, ids in source.items()}
    table = whole_table(source)
    queries = _column(table, "query", "text", "question")
    ids = _column(table, "doc", "document", "doc_id", "docid")
    own, grades = _column(table, "id"), _column(table, *_GRADES)
    is_list = ids is None and grades is not None and grades.name.casefold() == "relevant"
    if is_list and own is not None and grades is not None and grades.dtype != pl.List:
        is_list = not as_text(grades).str.to_lowercase().str.strip_chars().is_in(list(_FLAGS)).all()
    ids, grades = (grades, None) if is_list else (own if ids is None else ids, grades)
    if queries is None or ids is None:
        raise PhrasemineError(
            "Judgements need a column query, and either relevant, with a list of ids, or id. "
            f"These have: {', '.join(table.columns)}."
        )
    if grades is None:
        unused = set(table.columns) - {queries.name, ids.name}
        if unused and not is_list:
            notes.warn(
                f"Every row counts as relevant. If {min(unused)} says otherwise, name it grade."
            )
        grades = pl.Series([1] * len(table))
    grades = typed(
        as_text(grades).str.to_lowercase().str.strip_chars().replace(_FLAGS), decimal="."
    )
    if not grades.dtype.is_numeric():
        raise PhrasemineError(f"The column {grades.name} must have numbers, 0 for not relevant.")
    if ids.dtype != pl.List:
        ids = as_text(ids).str.extract_all(r"[^;,\[\]'\"]+" if is_list else r"(?s).+")
    judged: dict[str, dict[str, float]] = defaultdict(dict)
    for query, some, grade in zip(as_text(queries).str.strip_chars(), ids, grades, strict=True):
        if query:
            named = () if some is None else some.drop_nulls().str.strip_chars()
            judged[query] |= dict.fromkeys(filter(None, named), grade or 0)
    return judged


def _figures(ids: Iterable[str], grades: Mapping[str, float], cutoff: int) -> dict[str, Any]:
    gains = np.array([grades.get(one, 0) for one in ids])
    wanted = len(grades)
    is_right = gains > 0
    taken = metrics.precision_recall_f(int(is_right[:cutoff].sum()), cutoff, wanted)
    return {
        **dict(zip(("precision", "recall", "f"), taken, strict=True)),
        "break_even": metrics.break_even(is_right, wanted),
        "map": metrics.average_precision(is_right, wanted),
        "ndcg": metrics.ndcg(gains, np.array(list(grades.values())), cutoff),
        "series": metrics.precision_curve(is_right, wanted),
    }


def evaluate(
    ranker: Ranker, source: Any, feedback: int | None, cutoff: int, *, plain: bool, each: bool
) -> Answer:
    check_at_least(1, cutoff=cutoff)
    with about(name_of(source)):
        judged = judgements_of(source)
    known = set(ranker.snapshot.ids)

    def as_known(name: str) -> str:
        """A table of whole numbers is often saved with 3.0 for 3."""
        return name if name in known or name.removesuffix(".0") not in known else name[:-2]

    relevant = {
        query: {as_known(one): grade for one, grade in own.items() if grade > 0}
        for query, own in judged.items()
    }
    if unjudged := sum(not own for own in relevant.values()):
        notes.warn(f"Left out {unjudged:,} of the queries, for which no document is relevant.")
    named = {one for own in relevant.values() for one in own}
    if (missing := named - known) == named:
        raise PhrasemineError(
            f"The judgements name no relevant document that the index has: {sorted(named)[:3]}."
        )
    if missing:
        notes.warn(
            f"The index lacks {notes.plural(len(missing), 'relevant id')}, such as "
            f"{min(missing)!r}."
        )
    rows = {}
    for query, grades in relevant.items():
        if grades:
            ids = ranked(
                ranker, search_query(ranker, query, None, plain=plain), feedback, max(DEPTH, cutoff)
            )[1]
            rows[query] = {"relevant": len(grades), **_figures(ids.to_list(), grades, cutoff)}
    first = next(iter(rows.values()))
    mean = {name: np.mean([row[name] for row in rows.values()], axis=0) for name in first}
    shown = [(f"mean of {len(rows):,}", mean), *(rows.items() if each else ())]
    table = pl.DataFrame(
        [
            {"query": query}
            | {name: np.asarray(value, float).tolist() for name, value in row.items()}
            for query, row in shown
        ]
    )
    return Answer(
        table,
        {"documents": ranker.snapshot.n_docs},
        chosen={"rank": ranker.rank, "cutoff": str(cutoff)},
    )
