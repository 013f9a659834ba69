"""`search` and `similar`."""

from collections.abc import Sequence
from typing import TYPE_CHECKING, NamedTuple

import numpy as np
import polars as pl

from phrasemine.analyses.search.ranking import QueryWeights, Ranker
from phrasemine.analyses.search.snippets import snippets
from phrasemine.query.slices import mask_within, slice_of
from phrasemine.query.syntax import MOST_CHARACTERS
from phrasemine.runtime import notes
from phrasemine.runtime.checks import check_at_least
from phrasemine.runtime.errors import PhrasemineError
from phrasemine.runtime.kernels import Array
from phrasemine.runtime.types import Query
from phrasemine.store.text import with_fields
from phrasemine.text.terms import term_of, terms_of_text

if TYPE_CHECKING:
    from phrasemine.analyses.search.closeness import Closeness

FEEDBACK_DOCS = 10
_READ_FOR_MEANING = 100  # of the best documents, however large the index
_LONGEST_TEXT = 20 * MOST_CHARACTERS


class SearchQuery(NamedTuple):
    wanted: QueryWeights
    subject: str | int  # what was asked, as a text or as a document's number
    mask: Array | None = None  # the documents that match, whatever their scores
    allowed: Array | None = None  # otherwise, those of these that score
    is_example: bool = False  # as `similar` takes


def _plain_words(ranker: Ranker, text: object) -> QueryWeights:
    if not isinstance(text, str) or not text.strip() or len(text) > _LONGEST_TEXT:
        raise PhrasemineError(f"Give a text of 1 to {_LONGEST_TEXT:,} characters.")
    return ranker.wanted(terms_of_text(text))


def search_query(ranker: Ranker, query: Query, within: Query | None, *, plain: bool) -> SearchQuery:
    snapshot = ranker.snapshot
    allowed = None if within is None else slice_of(snapshot, within).noted().mask
    if plain:
        return SearchQuery(_plain_words(ranker, query), str(query), allowed=allowed)
    found = slice_of(snapshot, query).noted()
    words = [(term_of(word), is_prefix) for part in found.words for word, is_prefix, _ in part]
    wanted = ranker.wanted(term for term, is_prefix in words if not is_prefix)
    vocabulary = snapshot.vocabulary
    for terms in filter(
        None, (vocabulary.ids(term, prefix=True) for term, is_prefix in words if is_prefix)
    ):
        if ranker.rank == "bm25":
            wanted[((terms.start, terms.stop),)] += 1
        else:  # a document's length has a dimension for each
            wanted.update(
                map(ranker.ranges, filter(None, np.unique(ranker.concepts.of_term[terms]).tolist()))
            )
    if not wanted:  # function words count where they are all that was asked for
        wanted.update(((term, term + 1),) for word, _ in words for term in vocabulary.ids(word))
    subject = " ".join(word for word, _ in words)
    return SearchQuery(wanted, subject, found.mask if allowed is None else found.mask & allowed)


def _closeness(ranker: Ranker, asked: SearchQuery, feedback: int) -> Closeness | None:
    """Unless the user has chosen, meaning joins only the default rankings of prose."""
    choice = ranker.meaning
    if choice is None:
        is_default = (
            ranker.rank == "tfidf" if asked.is_example else ranker.rank == "bm25" and feedback
        )
        choice = "builtin" if is_default and asked.mask is None else "none"
    if choice == "none" or not asked.wanted:
        return None
    # Imported late, so that a search by words alone starts without SciPy.
    from phrasemine.analyses.search.closeness import Closeness
    from phrasemine.vectors.meaning import meaning_of

    meaning = meaning_of(choice, ranker.snapshot.language)
    return Closeness(ranker.snapshot, meaning, asked.subject) if meaning else None


def ranked(
    ranker: Ranker, asked: SearchQuery, feedback: int | None, k: int
) -> tuple[Array, pl.Series, Array]:
    """The best documents, their ids and their scores."""
    if feedback is None:
        feedback = FEEDBACK_DOCS * (asked.mask is None and ranker.rank == "bm25")
    check_at_least(1, k=k)
    check_at_least(0, feedback=feedback)
    closeness = _closeness(ranker, asked, feedback)

    def best(wanted: QueryWeights, count: int) -> tuple[Array, pl.Series, Array]:
        scores = ranker.scores(wanted)
        if asked.allowed is not None:
            scores *= asked.allowed
        if closeness:
            leaders, _ = ranker.best(scores, asked.mask, _READ_FOR_MEANING)
            scores = closeness.blended(scores, leaders)
        docs, ids = ranker.best(scores, asked.mask, count)
        return docs, ids, scores[docs].astype(np.float64)

    if not feedback or not asked.wanted:
        return best(asked.wanted, k)
    docs, _, scores = best(asked.wanted, feedback)
    return best(ranker.with_feedback(asked.wanted, docs, scores), k)


def results(
    ranker: Ranker,
    asked: SearchQuery,
    feedback: int | None,
    words: int,
    show: Sequence[str],
    k: int,
) -> pl.DataFrame:
    check_at_least(0, words=words)
    docs, ids, scores = ranked(ranker, asked, feedback, k)
    if not len(docs) and asked.mask is None:
        notes.warn("No document has any of these words, but for such as 'the'.")
    elif not len(docs):
        notes.warn("No document matches. To rank by any of the words, pass `plain=True`.")
    columns = [ids, pl.Series("score", scores)]
    if words:
        columns.append(snippets(ranker, asked.wanted, docs, words))
    return with_fields(ranker.snapshot, pl.DataFrame(columns), docs, show)


def like(
    ranker: Ranker, document: str | int | None, text: str | None, within: Query | None
) -> SearchQuery:
    """A document's words, or a text's, as a query that does not find the document itself."""
    if (document is None) == (text is None):
        raise PhrasemineError("Give either a document's id or `text=`.")
    if document is None:
        return search_query(ranker, text or "", within, plain=True)._replace(is_example=True)
    own = slice_of(ranker.snapshot, [document])
    rows = ranker.concepts.rows(own.docs)
    allowed = mask_within(ranker.snapshot, within)
    wanted = dict(
        zip(map(ranker.ranges, rows.features.tolist()), rows.counts.tolist(), strict=True)
    )
    return SearchQuery(wanted, int(own.docs[0]), allowed=allowed & ~own.mask, is_example=True)
