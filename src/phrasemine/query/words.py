"""The uses of a word, prefix or phrase as a query writes it."""

import numpy as np

from phrasemine.query.places import Spans, only, spans_of
from phrasemine.query.syntax import QueryError, Words
from phrasemine.store.shards import Shards, place_at, position_of
from phrasemine.store.snapshot import Snapshot
from phrasemine.store.strings import Strings
from phrasemine.text.scan import split_words
from phrasemine.text.terms import term_of, tidy
from phrasemine.text.token import GAP_FIELD, GAP_RUN, GAP_SPACE, spelling_of

type Word = tuple[str, bool, int]  # its spelling, whether it is a prefix, and the gap before it


def words_in(words: Words) -> list[Word]:
    found: list[Word] = []
    parts = words.text.split("*")
    for number, part in enumerate(parts):
        spellings, gaps = split_words(part)
        is_starred = number < len(parts) - 1
        ends_in_word = bool(spellings) and part.endswith(spellings[-1])
        if (is_starred and not ends_in_word) or (number and part[:1].isalnum()):
            raise QueryError("A * may only end a word, as in batter*.", words.at)
        for place, spelling in enumerate(spellings):
            follows_prefix = place == 0 and number > 0
            gap = GAP_SPACE if follows_prefix else gaps[place]
            found.append((spelling, is_starred and place == len(spellings) - 1, gap))
    if not found:
        raise QueryError(f"{words.text!r} holds no word to look for.", words.at)
    return found


def _spelled(shards: Shards, spans: Spans, offset: int, spelling: str, prefix: bool) -> Spans:
    """The spans whose word at an offset has exactly this case."""
    wanted = tidy(spelling).rstrip(".")
    fits = np.zeros(len(spans.starts), np.bool_)
    edges = spans.starts.searchsorted(place_at(shards.doc_starts * shards.fields_per_doc, 0))
    for shard in np.flatnonzero(np.diff(edges)).tolist():
        own = slice(edges[shard], edges[shard + 1])
        tokens = shards.array(shard, "tokens")[position_of(spans.starts[own]) + offset]
        ids, inverse = np.unique(spelling_of(tokens), return_inverse=True)
        spellings = Strings(shards.packs[shard][0], "spellings")
        written = [tidy(spellings[number]).rstrip(".") for number in ids.tolist()]
        alike = [word.startswith(wanted) if prefix else word == wanted for word in written]
        fits[own] = np.array(alike)[inverse]
    return only(spans, fits)


def uses_of(snapshot: Snapshot, words: Words, found: list[Word]) -> Spans:
    """`found` is `words_in(words)`."""
    rows = []
    for spelling, prefix, gap in found:
        terms = snapshot.vocabulary.ids(term_of(spelling), prefix=prefix)
        if len(terms) > snapshot.most_prefix_terms:
            raise QueryError(
                f"{spelling}* stands for {len(terms):,} words, over the limit of "
                f"{snapshot.most_prefix_terms:,}. Add letters.",
                words.at,
            )
        rows.append((terms.start, terms.stop, GAP_FIELD if gap >= GAP_RUN else GAP_RUN))
    spans = spans_of(snapshot, rows)
    if words.sign == "=":
        for offset, (spelling, prefix, _) in enumerate(found):
            spans = _spelled(snapshot.shards, spans, offset, spelling, prefix)
    return spans
