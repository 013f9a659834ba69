"""The long passages that several of a slice's documents repeat, across punctuation."""

from collections.abc import Iterator

import numpy as np
import polars as pl
from numpy.lib.stride_tricks import sliding_window_view

from phrasemine.counts.contrast import Contrast
from phrasemine.counts.lookup import Terms
from phrasemine.counts.streams import term_stream
from phrasemine.indexing.miner import mine, term_ranges
from phrasemine.lang.edges import may_close
from phrasemine.lang.lexicon import PRONOUN
from phrasemine.query.places import distinct_docs, places_of
from phrasemine.readable.completion import complete
from phrasemine.readable.contexts import Contexts, Sampler, gap_in
from phrasemine.readable.passages import quoted
from phrasemine.runtime.kernels import Array, offsets_of
from phrasemine.stats import scores
from phrasemine.store.shards import field_of, stream_sizes
from phrasemine.store.snapshot import Snapshot
from phrasemine.store.text import passages
from phrasemine.text.markup import readable
from phrasemine.text.token import GAP_FIELD, GAP_RUN

SEED_WORDS = 8
_RANGE_USES = 500_000
_REACH = 400
_POOL = 3


def _seeds(snapshot: Snapshot, mask: Array, length: int) -> Iterator[tuple[Terms, int]]:
    """The runs of so many words that two or more documents share, commonest first."""
    sizes = stream_sizes(snapshot.shards, mask.nonzero()[0])
    docs = np.repeat(np.arange(len(sizes), dtype=np.uint32), sizes)
    terms = np.pad(term_stream(snapshot.shards, mask.nonzero()[0])[0], (0, length))
    following = sliding_window_view(terms[1:], length - 1)
    n_terms = len(snapshot.vocabulary)
    by_term = np.sort(terms.astype(np.int64) << 32 | np.arange(len(terms))) & 0xFFFFFFFF
    uses = np.bincount(terms, minlength=n_terms)
    starts = offsets_of(uses)
    rows = []
    counts = []
    for firsts in term_ranges(uses, _RANGE_USES):
        places = by_term[starts[firsts.start] : starts[firsts.stop]]
        records = np.column_stack([docs[places], following[places]])
        levels = mine(records, uses[firsts.start : firsts.stop], n_terms, 2)
        columns = []
        chosen = np.arange(len(levels[-1].last))
        for level in reversed(levels):
            columns.append(level.last[chosen])
            chosen = level.parent[chosen]
        rows.append(np.column_stack([firsts.start + chosen, *reversed(columns)]).astype(np.int32))
        counts.append(levels[-1].docs.copy())
    seeds, held = np.concatenate(rows), np.concatenate(counts)
    for seed in np.argsort(-held, kind="stable"):
        yield tuple(seeds[seed].tolist()), held[seed]


def _without_loose_end(contexts: Contexts, traits: Array) -> Terms:
    """A passage less the "of the" at which its copies part ways, unless a sentence ends there."""
    terms = contexts.terms
    while len(terms) > 2 and not (
        may_close(traits[terms[-1]], True) or traits[terms[-1]] & PRONOUN
    ):
        following = contexts.windows[:, contexts.reach + len(terms)]
        if np.mean((following == 0) | (gap_in(following) >= GAP_RUN)) > 0.5:
            break
        terms = terms[:-1]
    return terms


def _repeated(snapshot: Snapshot, sampler: Sampler, mask: Array, length: int) -> Iterator[Contexts]:
    """Each seed, completed; but not the seeds that mostly overlap an earlier passage."""
    no_traits = np.zeros_like(snapshot.vocabulary.traits)  # a quotation may end in any word
    no_traits.flags.writeable = False
    half = length // 2 + 1
    covered: set[Terms] = set()

    def parts(terms: Terms) -> list[Terms]:
        return [terms[at : at + half] for at in range(len(terms) - half + 1)]

    def read(terms: Terms, docs: int) -> Contexts:
        places = sampler.places(terms, docs, GAP_FIELD)
        places = places[np.diff(field_of(places), prepend=-1) > 0]  # a field's first use is enough
        return sampler.read(terms, places, reach=_REACH, barrier=GAP_FIELD, with_copies=True)

    for seed, docs in _seeds(snapshot, mask, length):
        if covered.isdisjoint(parts(seed)):
            contexts = read(seed, docs)
            while len(whole := complete(contexts, no_traits, no_traits).terms) > len(
                contexts.terms
            ):
                cut_short = len(whole) - len(contexts.terms) >= _REACH - 1
                longer = read(whole, docs)
                if len(distinct_docs(snapshot.shards, longer.places)) < 2:
                    break
                contexts = longer
                if not cut_short:
                    break
            covered.update(parts(contexts.terms))
            trimmed = _without_loose_end(contexts, snapshot.vocabulary.traits)
            yield contexts if trimmed == contexts.terms else read(trimmed, docs)


def quotes(contrast: Contrast, min_words: int, k: int, *, examples: bool) -> pl.DataFrame:
    """Passages by their documents in the slice, if it holds them more often than its background."""
    snapshot = contrast.whole.snapshot
    inside = contrast.inside
    n = contrast.n
    m = contrast.m
    sampler = Sampler(snapshot, inside)
    rows = []
    cited = []
    length = min(min_words, 12) if min_words > 1 else SEED_WORDS
    for contexts in _repeated(snapshot, sampler, inside.mask, length):
        docs = distinct_docs(snapshot.shards, places_of(snapshot, contexts.terms, GAP_FIELD))
        a, b = contrast.on_each_side(docs)
        if len(contexts.terms) >= max(min_words, length) and (m == 0 or a * m > b * n):
            cited.append(sampler.typical(contexts))
            text = readable(passages(snapshot, *cited[-1], None)["match"][0])
            score = float(scores.g2(np.array(a), np.array(b), n, m) if m else a)
            rows.append((text, score, a, b, a / n, b / max(m, 1), len(contexts.terms)))
            if len(rows) == _POOL * max(k, 20):
                break
    schema = {"phrase": pl.String, "score": pl.Float64, "docs": pl.Int64}
    schema |= {"background_docs": pl.Int64, "share": pl.Float64, "background_share": pl.Float64}
    table = pl.DataFrame(rows, schema | {"words": pl.Int64}, orient="row")
    table = table.with_columns(**quoted(snapshot, cited)) if examples else table
    return table.sort("score", "words", "phrase", descending=[True, True, False]).head(k)
