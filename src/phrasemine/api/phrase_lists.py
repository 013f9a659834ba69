"""The methods that count, and that list phrases."""

from collections.abc import Mapping
from typing import TYPE_CHECKING

from phrasemine.api import options as opt
from phrasemine.api.base import Opened
from phrasemine.api.command import public, tabled

if TYPE_CHECKING:
    import polars as pl

    from phrasemine.analyses.answer import Answer


class Listing(Opened):
    @public
    def fields(
        self, query: opt.Slice = "*", *, field: opt.Fields = None, k: opt.K = 20
    ) -> pl.DataFrame:
        """List each field's commonest values, `k` for each field."""
        from phrasemine.counts.values import commonest_values
        from phrasemine.query.slices import slice_of

        opt.check_at_least(1, k=k)
        snapshot = self._snapshot
        names = [snapshot.value_field(name).name for name in opt.listed(field)]
        docs = slice_of(snapshot, query).noted().docs
        return commonest_values(snapshot, docs, names or list(snapshot.fields)[1:], k)

    @public
    def count(
        self,
        *query: opt.Queries,
        by: opt.By = None,
        every: opt.Every = None,
        within: opt.Within = None,
        k: opt.CountRows = None,
    ) -> int | pl.DataFrame:
        """Count the documents that match: a number, or a table for several queries or groups."""
        from phrasemine.analyses.counting.queries import count_documents

        is_one = len(query) < 2 and not any(isinstance(one, Mapping) for one in query)
        if is_one and by is None and every is None:
            return count_documents(self._snapshot, query[0] if query else "*", within)
        return self._count(*query, by=by, every=every, within=within, k=k).table

    def _count(
        self,
        *query: opt.Queries,
        by: opt.By = None,
        every: opt.Every = None,
        within: opt.Within = None,
        k: opt.CountRows = None,
    ) -> Answer:
        from phrasemine.analyses.counting.queries import count_queries

        return count_queries(self._snapshot, query or ("*",), by, every, within, k)

    @tabled
    def top(
        self,
        query: opt.Slice = "*",
        *,
        against: opt.Against = None,
        by: opt.By = None,
        every: opt.Every = None,
        min_group: opt.MinGroup = 1,
        score: opt.Score = "g2",
        raw: opt.Raw = False,
        quotes: opt.Quotes = False,
        unit: opt.Unit = None,
        near: opt.Near = None,
        min_words: opt.MinWords = 1,
        pattern: opt.Pattern = None,
        abstract: opt.Abstract = False,
        function_words: opt.FunctionWords = False,
        stop: opt.Stop = None,
        evidence: opt.Evidence = "weak",
        examples: opt.Examples = False,
        explain: opt.Explain = False,
        k: opt.K = 20,
    ) -> Answer:
        """List the phrases that set a slice apart."""
        from phrasemine.analyses.top.top import Request, top
        from phrasemine.counts.contrast import contrast_of
        from phrasemine.readable.candidates import Wishes
        from phrasemine.stats.scores import score_named

        wishes = Wishes(k, min_words, pattern, abstract, function_words, opt.listed(stop), evidence)
        request = Request(wishes, score_named(score), unit, near, raw, quotes, explain, examples)
        contrast = contrast_of(self._snapshot, query, against)
        if by is None and every is None and min_group == 1:
            return top(contrast, request)
        from phrasemine.analyses.top.groups import top_by

        return top_by(contrast, request, by, every, min_group, against=against is not None)

    @tabled
    def compare(
        self,
        a: opt.Side,
        b: opt.Side,
        *,
        score: opt.Score = "g2",
        raw: opt.Raw = False,
        unit: opt.Unit = None,
        min_words: opt.MinWords = 1,
        pattern: opt.Pattern = None,
        stop: opt.Stop = None,
        evidence: opt.Evidence = "weak",
        examples: opt.Examples = False,
        k: opt.K = 10,
    ) -> Answer:
        """List what each of two slices says more than the other."""
        from phrasemine.analyses.compare.compare import compare
        from phrasemine.analyses.top.top import Request
        from phrasemine.readable.candidates import Wishes
        from phrasemine.stats.scores import score_named

        wishes = Wishes(k, min_words, pattern, stop=opt.listed(stop), evidence=evidence)
        request = Request(wishes, score_named(score), unit, raw=raw, examples=examples)
        return compare(self._snapshot, a, b, request)

    @tabled
    def trends(
        self,
        query: opt.Slice = "*",
        *,
        over: opt.Over,
        every: opt.Every = None,
        kind: opt.Kind = None,
        unit: opt.Unit = None,
        min_words: opt.MinWords = 1,
        pattern: opt.Pattern = None,
        stop: opt.Stop = None,
        evidence: opt.Evidence = "weak",
        examples: opt.Examples = False,
        k: opt.K = 20,
    ) -> Answer:
        """List the phrases that rise, fall or burst over time."""
        from phrasemine.analyses.trends.trends import trends
        from phrasemine.counts.contrast import contrast_of
        from phrasemine.readable.candidates import Wishes

        wishes = Wishes(k, min_words, pattern, stop=opt.listed(stop), evidence=evidence)
        contrast = contrast_of(self._snapshot, query, None)
        return trends(contrast, over, every, unit, kind, wishes, examples=examples)

    @tabled
    def keyphrases(
        self,
        query: opt.Slice = "*",
        *,
        background: opt.Background = None,
        method: opt.KeyMethod = "kl",
        variant: opt.Variant = None,
        labels: opt.Labels = None,
        raw: opt.Raw = False,
        min_words: opt.MinWords = 2,
        pattern: opt.Pattern = None,
        stop: opt.Stop = None,
        examples: opt.Examples = False,
        memory: opt.Memory = None,
        k: opt.K = 20,
    ) -> Answer:
        """List the terms of a collection or a slice, by phraseness and informativeness."""
        from phrasemine.analyses.keyphrases.keyphrases import keyphrases
        from phrasemine.counts.contrast import contrast_of
        from phrasemine.readable.candidates import Wishes

        if background not in (None, "rest", "general"):
            background = (
                background if isinstance(background, Opened) else Opened(background)
            )._snapshot
        wishes = Wishes(k, min_words, pattern, stop=opt.listed(stop))
        contrast = contrast_of(self._snapshot, query, None)
        return keyphrases(
            contrast,
            background,
            method,
            variant,
            labels,
            wishes,
            raw=raw,
            examples=examples,
            memory=memory,
        )
