"""`segment`: a text as a tree of repeated phrases that do not overlap, by Re-Pair in rounds.

Re-Pair (Larsson and Moffat 1999) keeps replacing the commonest pair of neighbours. A pair that is
commoner than both pairs that overlap it would be replaced before them, so a round takes all such.
"""

from typing import NamedTuple

import numpy as np
import polars as pl

from phrasemine.counts.streams import term_stream
from phrasemine.runtime import limits
from phrasemine.runtime.errors import PhrasemineError
from phrasemine.runtime.kernels import GOLDEN, Array
from phrasemine.store.snapshot import Snapshot
from phrasemine.store.text import Text, text_of
from phrasemine.text.token import GAP_RUN

_EXACT_ROUNDS = 25  # after these, counts are ignored, so that no text takes many more


class Nodes(NamedTuple):
    starts: Array  # in words
    ends: Array
    counts: Array  # the nodes that are the same phrase, parsed the same way


def _pairs_to_join(keys: Array, pairs: Array, *, by_count: bool) -> tuple[Array, Array]:
    """Of the pairs at some positions: those to replace now, and whether each repeats at all."""
    kinds, totals = np.unique(keys, return_inverse=True, return_counts=True)[1:]
    touches = np.diff(pairs, prepend=-2) == 1
    number = np.arange(len(pairs))
    # In "a a a a", every other pair counts.
    opens = np.maximum.accumulate(number * ~(touches & (kinds == np.roll(kinds, 1))))
    is_apart = (number - opens) & 1 == 0
    counts = np.bincount(kinds[is_apart], minlength=len(totals))[kinds]
    merits = ((counts if by_count else 1) << 32 | kinds) * (is_apart & (counts > 1))
    is_best = (merits > np.roll(merits, 1) * touches) & (merits > np.roll(merits * touches, -1))
    return is_best & (np.bincount(kinds[is_best], minlength=len(totals))[kinds] > 1), totals[
        kinds
    ] > 1


def parse(terms: Array, joins: Array) -> Nodes:
    """`joins` tells whether a phrase may go on from each word to the next; never from the last."""
    symbols = terms.astype(np.int64) * GOLDEN
    starts = np.arange(len(terms))
    ends = starts + 1
    made = [np.zeros((5, 0), np.int64)]
    while len(pairs := joins.nonzero()[0]):
        keys = (symbols[pairs] ^ symbols[pairs] >> 29) * GOLDEN + symbols[pairs + 1]
        keys = (keys ^ keys >> 32) * GOLDEN  # a phrase's symbol is a hash of its parts'
        chosen, repeats = _pairs_to_join(keys, pairs, by_count=len(made) <= _EXACT_ROUNDS)
        if not len(firsts := pairs[chosen]):
            break
        joins[pairs] = repeats  # no longer phrase can repeat across a pair that does not
        parts = symbols[firsts], symbols[firsts + 1]
        made.append(np.stack([starts[firsts], ends[firsts + 1], keys[chosen], *parts]))
        symbols[firsts], ends[firsts] = keys[chosen], ends[firsts + 1]
        stays = joins | np.roll(joins, 1)
        joins[firsts], stays[firsts + 1] = joins[firsts + 1], False
        symbols, starts, ends, joins = (array[stays] for array in (symbols, starts, ends, joins))
    nodes = np.concatenate(made, axis=1)
    rules, first, rule_of, counts = np.unique(
        nodes[2], return_index=True, return_inverse=True, return_counts=True
    )
    is_shown = np.ones(len(rules), np.bool_)
    for part in nodes[3:, first]:  # as in Sequitur, a rule that only one other uses is written out
        inner = np.minimum(rules.searchsorted(part), len(rules) - 1)
        is_shown[inner[(rules[inner] == part) & (counts[inner] == counts)]] = False
    shown = is_shown[rule_of]
    return Nodes(nodes[0, shown], nodes[1, shown], counts[rule_of[shown]])


def _pieces(text: Text, nodes: Nodes) -> pl.DataFrame:
    """A row for each outermost phrase of a field, and for each stretch of words between them."""
    n_words = len(text.spans)
    opens, closes = (np.bincount(at, minlength=n_words) for at in (nodes.starts, nodes.ends - 1))
    is_outside = np.cumsum(opens - closes) + closes == opens  # before the word, no phrase is open
    firsts = np.flatnonzero(is_outside & ((opens > 0) | (np.append(1, closes[:-1]) > 0)))
    lasts = np.append(firsts[1:], n_words)[: len(firsts)] - 1
    counts = np.ones(n_words, np.int64)
    by_end = np.argsort(nodes.ends, kind="stable")
    counts[nodes.starts[by_end]] = nodes.counts[by_end]  # the last to be set is the longest

    brackets = np.column_stack([opens, closes]).reshape(-1)
    signs = np.tile(np.array([ord("["), ord("]")], np.uint32), n_words).repeat(brackets)
    letters = np.frombuffer(text.text.encode("utf-32-le"), np.uint32)
    marked = (
        np.insert(letters, text.spans.reshape(-1).repeat(brackets), signs)
        .tobytes()
        .decode("utf-32-le")
    )
    moved = text.spans + np.cumsum(brackets).reshape(-1, 2)
    moved[:, 0] -= opens

    def cut(whole: str, spans: Array) -> pl.Series:
        bounds = zip(spans[firsts, 0].tolist(), spans[lasts, 1].tolist(), strict=True)
        return pl.Series([whole[start:end] for start, end in bounds], dtype=pl.String)

    columns = {"start": text.spans[firsts, 0], "end": text.spans[lasts, 1], "count": counts[firsts]}
    return pl.DataFrame(
        {**columns, "phrase": cut(text.text, text.spans), "tree": cut(marked, moved)}
    )


def segment(snapshot: Snapshot, doc: int) -> pl.DataFrame:
    shards = snapshot.shards
    docs = np.array([doc])
    if shards.doc_words[doc] > limits.SEGMENT_WORDS:
        raise PhrasemineError(
            f"The document has {shards.doc_words[doc]:,} words, over the limit of "
            f"{limits.SEGMENT_WORDS:,} for segment. Index it in parts, or use browse."
        )
    terms, gaps = term_stream(shards, docs)
    nodes = parse(terms, np.append(gaps[1:] < GAP_RUN, False))
    tables, first = [], 0
    for name, field in zip(snapshot.text_fields, shards.fields_of(docs).tolist(), strict=True):
        text = text_of(shards, field)
        own = (first <= nodes.starts) & (nodes.starts < first + len(text.spans))
        table = _pieces(
            text, Nodes(nodes.starts[own] - first, nodes.ends[own] - first, nodes.counts[own])
        )
        tables.append(table.select(pl.lit(name).alias("field"), pl.all()))
        first += len(text.spans) + 1
    return pl.concat(tables)
