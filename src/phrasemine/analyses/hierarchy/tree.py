"""`browse`: words to start from, or a phrase's expansions, to some depth."""

from collections.abc import Iterator

import numpy as np
import polars as pl

from phrasemine.analyses.hierarchy.expansions import Expansion, Expansions
from phrasemine.analyses.hierarchy.rules import LONGEST, Rules
from phrasemine.counts.streams import term_stream
from phrasemine.lang import lexicon
from phrasemine.lang.frequencies import RAREST, general_share
from phrasemine.query.places import distinct_docs, docs_of, places_of
from phrasemine.readable.spelling import usual_spellings
from phrasemine.runtime import notes
from phrasemine.runtime.checks import check_at_least
from phrasemine.runtime.errors import PhrasemineError
from phrasemine.runtime.kernels import Array
from phrasemine.stats.scores import best_first
from phrasemine.store.shards import batches
from phrasemine.text.terms import terms_of_text
from phrasemine.text.token import GAP_RUN

MOST_ROWS = 50_000
_POOL = 3000
_SPELLING_DOCS = 50
_NO_START = lexicon.NUMBER | lexicon.LETTER | lexicon.ADDRESS
_SCHEMA = {
    "phrase": pl.String,
    "count": pl.Int64,
    "docs": pl.Int64,
    "depth": pl.Int64,
    "parent": pl.String,
}


def uses_of_phrase(rules: Rules, phrase: str) -> tuple[Array, int]:
    """The places of some plain words in a row, and their number."""
    words = terms_of_text(phrase)
    if not words or "*" in phrase:
        raise PhrasemineError(f"The hierarchy takes a word or a phrase, not {phrase!r}.")
    terms = rules.snapshot.vocabulary.phrase(words)
    places = places_of(rules.snapshot, terms, GAP_RUN) if terms else np.zeros(0, np.int64)
    return rules.within(places), len(words)


def _starting_words(rules: Rules, k: int) -> Iterator[Expansion]:
    """Those that tell most against the language at large, or a slice's against the collection."""
    snapshot, vocabulary = rules.snapshot, rules.snapshot.vocabulary
    uses = overall = np.diff(vocabulary.uses_before)
    if rules.mask is not None:
        parts = batches(snapshot.shards, rules.mask.nonzero()[0])
        streams = (term_stream(snapshot.shards, docs)[0] for docs in parts)
        uses = sum((np.bincount(terms, minlength=len(uses)) for terms in streams), 0 * uses)
    fit = np.flatnonzero((uses > 1) & ~rules.is_function & (vocabulary.traits & _NO_START == 0))
    fit = fit[fit > 0]
    fit = fit[best_first(uses[fit], _POOL + 3 * k, fit)]
    share = general_share(snapshot.language) or (lambda term: 0)
    usual = np.array([share(vocabulary.terms[term]) or RAREST for term in fit.tolist()])
    if 2 * uses.sum() < overall.sum():
        usual = np.maximum(usual, overall[fit] / overall.sum())
    is_minor = np.isin(vocabulary.classes[fit], (lexicon.VERB, lexicon.ADV))
    merits = (
        uses[fit] * np.log1p(uses[fit] / max(uses.sum(), 1) / usual) * np.where(is_minor, 0.2, 1)
    )
    by_stem: dict[str, int] = {}
    for term in fit[best_first(merits, 3 * k, fit)].tolist():
        by_stem.setdefault(vocabulary.stems[term], term)
    for term in sorted(list(by_stem.values())[:k], key=lambda term: -uses[term]):
        places = rules.within(places_of(snapshot, (term,), GAP_RUN))
        docs = len(distinct_docs(snapshot.shards, places))
        yield Expansion((term,), int(docs), places)


def _spelling(rules: Rules, places: Array, length: int) -> str:
    """As it is written in the documents of lowest rank."""
    shards = rules.snapshot.shards
    if len(places) > _SPELLING_DOCS:
        ranks = rules.snapshot.ranks[docs_of(shards, places)]
        places = places[ranks <= np.partition(ranks, _SPELLING_DOCS)[_SPELLING_DOCS]]
    return usual_spellings(shards, [(places, length)])[0]


def tree(rules: Rules, phrase: str | None, depth: int, k: int) -> pl.DataFrame:
    """Each row comes before its own expansions."""
    check_at_least(1, depth=depth, k=k)
    rows: list[tuple[str, int, int, int, str | None]] = []

    def add(expansion: Expansion, level: int, parent: str | None) -> None:
        terms, docs, places = expansion
        rows.append(
            (text := _spelling(rules, places, len(terms)), len(places), docs, level, parent)
        )
        if len(rows) > MOST_ROWS and depth > 1:
            raise PhrasemineError(
                f"The tree has over {MOST_ROWS:,} rows. Lower `k=`, or use `export=`."
            )
        for longer in Expansions(rules, places, len(terms)).commonest(k) if level < depth else ():
            add(longer, level + 1, text)

    if phrase is None:
        first = list(_starting_words(rules, k))
    else:
        places, length = uses_of_phrase(rules, phrase)
        first = Expansions(rules, places, length).commonest(k)
        if not first:
            used = f"{phrase!r} is used {notes.plural(len(places), 'time')}"
            longer = f", and in no longer phrase of up to {LONGEST} words that repeats. See context"
            notes.inform(f"{used}{longer * bool(len(places))}.")
    for expansion in first:
        add(expansion, 1, phrase)
    table = pl.DataFrame(rows, _SCHEMA, orient="row")
    return table if depth > 1 else table.drop("depth", "parent")
