"""What the end of a query may go on to: a field, one of its values, or a phrase."""

import re
from typing import Any

import numpy as np

from phrasemine.api.command import local_command
from phrasemine.api.index import Index
from phrasemine.api.options import Option
from phrasemine.lang.folding import fold
from phrasemine.query.clauses import field_prefix, value_clause, word_clause
from phrasemine.readable.shape import NUMBERED, describe
from phrasemine.runtime.kernels import Array
from phrasemine.store.field_names import find
from phrasemine.store.snapshot import Snapshot
from phrasemine.text.terms import terms_of_text
from phrasemine.text.trie import first_terms, terms_in

_SHOWN = 7
_LOOKED_AT = 3_000
_OPEN_QUOTE = re.compile(r'(?:([\w.-]+):)?"([^"]*)$')
_LAST_WORD = re.compile(r'(?:([\w.-]+):)?([^\s():"]*)$')


def _firsts(snapshot: Snapshot) -> Array:
    return first_terms(snapshot.trie, snapshot.max_words)


def _phrases(snapshot: Snapshot, typed: str) -> list[tuple[str, str, int]]:
    terms = terms_of_text(typed)
    vocabulary = snapshot.vocabulary
    if not 0 < len(terms) <= snapshot.max_words:
        return []
    ranges = [
        vocabulary.ids(term, prefix=at == len(terms) and typed[-1] != " ")
        for at, term in enumerate(terms, 1)
    ]
    firsts = snapshot.derived(_firsts)
    phrases = np.flatnonzero((firsts >= ranges[0].start) & (firsts < ranges[0].stop))[
        ::-1
    ]  # commonest first
    phrases = phrases[: _LOOKED_AT if len(terms) == 1 else None]
    rows = terms_in(snapshot.trie, phrases, snapshot.max_words)
    fits = describe(snapshot, rows, abstract=False)[0] > NUMBERED
    for column, wanted in zip(rows.T, ranges, strict=False):
        fits &= (column >= wanted.start) & (column < wanted.stop)
    best = fits.nonzero()[0][:_SHOWN]
    found = zip(
        vocabulary.write(rows[best]), snapshot.trie.docs[phrases[best]].tolist(), strict=True
    )
    return [("phrase", word_clause(text), docs) for text, docs in found]


@local_command(text=Option("a query as typed so far", "TEXT"))
def complete(index: Index, text: str = "") -> dict[str, Any]:
    """Give the ways to go on. Each replaces the text from `start`."""
    snapshot = index._snapshot
    rows = list[tuple[str, str, int | None]]()
    last = (_OPEN_QUOTE if text.count('"') % 2 else _LAST_WORD).search(text)
    assert last
    name = last[1] and find(last[1], snapshot.fields)
    typed = last[2]
    if name:
        field = snapshot.fields[name]
        counts = (
            field.totals * field.folded_labels.str.contains(fold(typed), literal=True).to_numpy()
        )
        best = np.argsort(-counts, kind="stable")[: min(_SHOWN, np.count_nonzero(counts))]
        rows += [
            ("value", value_clause(field.name, field.labels[code]), counts.item(code))
            for code in best.tolist()
        ]
    elif typed and typed not in ("AND", "OR", "NOT", "NEAR"):
        fields = [
            field
            for field in snapshot.fields.values()
            if field.name.lower().startswith(typed.lower())
        ]
        rows += [("field", field_prefix(field.name), None) for field in fields[:3] if not last[1]]
        rows += _phrases(snapshot, typed)
    start = last.start() if name or not last[1] else last.end(1) + 1
    return {
        "start": start,
        "rows": [dict(zip(("kind", "text", "docs"), row, strict=True)) for row in rows[:_SHOWN]],
    }
