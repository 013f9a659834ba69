"""The methods that count, and that list phrases."""

from collections.abc import Mapping
from typing import TYPE_CHECKING, Any

from phrasemine.api import options
from phrasemine.api.base import IndexBase, snapshot_of
from phrasemine.api.command import command, local_command, pm
from phrasemine.api.options import Option
from phrasemine.runtime.checks import check_at_least, listed
from phrasemine.runtime.types import FilePath, Names, Query, Source

if TYPE_CHECKING:
    pass


class PhraseLists(IndexBase):
    @command(field=Option("only this field", "FIELD", repeats=True))
    def fields(self, query: Query = "*", *, field: Names = None, k: int = 20) -> pm.Table:
        """List each field's commonest values, `k` for each field.

        Returns:
            The columns field, value and docs.

        Example:
            >>> index.fields(field="party", k=2).rows()
            [('party', 'Democratic', 11755), ('party', 'Republican', 10742)]
        """
        from phrasemine.counts.values import commonest_values
        from phrasemine.query.slices import slice_of

        check_at_least(1, k=k)
        snapshot = self._snapshot
        names = [snapshot.value_field(name).name for name in listed(field)]
        docs = slice_of(snapshot, query).noted().docs
        return pm.Table._of(commonest_values(snapshot, docs, names or list(snapshot.fields)[1:], k))

    @command(query=options.QUERIES, k=options.COUNT_ROWS)
    def count(
        self,
        *query: Query | Mapping[str, Query],
        by: str | None = None,
        every: int | float | str | None = None,
        within: Query | None = None,
        k: int | None = None,
    ) -> int | pm.Table:
        """Count the documents that match: a number, or a table for several queries or groups.

        Returns:
            A number for one query. Otherwise the columns query, group, docs, group_docs, share,
            uses and uses_per_10k.

        Example:
            >>> index.count('"civil war"')
            88
        """
        from phrasemine.analyses.counting.queries import count_documents

        is_one = len(query) < 2 and not any(isinstance(one, Mapping) for one in query)
        if is_one and by is None and every is None:
            return count_documents(self._snapshot, query[0] if query else "*", within)
        return self._counts(*query, by=by, every=every, within=within, k=k)

    @local_command(query=options.QUERIES, k=options.COUNT_ROWS)
    def _counts(
        self,
        *query: Query | Mapping[str, Query],
        by: str | None = None,
        every: int | float | str | None = None,
        within: Query | None = None,
        k: int | None = None,
    ) -> pm.Table:
        """Always a table, as a report needs."""
        from phrasemine.analyses.counting.queries import count_queries

        return pm.Table._of(count_queries(self._snapshot, query or ("*",), by, every, within, k))

    @command(
        min_group=Option("with `by=`, leave out groups of fewer documents", "N", int),
        quotes=Option("list the long passages that the slice repeats"),
        near=Option("mine only the text around the query's matches", "N|sentence"),
        abstract=Option("group phrases that differ only in a pronoun or a number"),
        function_words=options.LOOSE_EDGES,
        explain=Option("also list what was left out, and why"),
    )
    def top(
        self,
        query: Query = "*",
        *,
        against: Query | None = None,
        by: str | None = None,
        every: int | float | str | None = None,
        min_group: int = 1,
        score: str = "g2",
        raw: bool = False,
        quotes: bool = False,
        unit: str | None = None,
        near: int | str | None = None,
        min_words: int = 1,
        pattern: str | None = None,
        abstract: bool = False,
        function_words: bool = False,
        stop: Names = None,
        evidence: str = "weak",
        examples: bool = False,
        explain: bool = False,
        k: int = 20,
    ) -> pm.Table:
        """List the phrases that set a slice apart.

        Returns:
            The columns phrase, score, docs, background_docs, share, background_share, scored_docs,
            evidence, variants and docs_with_variants. Counting uses adds the same figures for uses.
            `near=` adds near_docs and background_near_docs, `by=` adds group, group_docs and basis,
            `examples=` adds example and example_id, and `explain=` adds left_out.
            `raw=True` gives only the first four, and `quotes=True` has a column words.

        Example:
            >>> index.top("president:*Lincoln", k=2)["phrase"].to_list()
            ['naval service', 'emancipation']
        """
        from phrasemine.analyses.top.top import TopOptions, top
        from phrasemine.counts.contrast import contrast_of
        from phrasemine.readable.options import Counting, ListOptions
        from phrasemine.stats.scores import score_named

        counting = Counting(score_named(score), unit, near)
        listing = ListOptions(
            k, min_words, pattern, abstract, function_words, listed(stop), evidence
        )
        asked = TopOptions(counting, listing, raw, quotes, explain, examples)
        contrast = contrast_of(self._snapshot, query, against)
        if by is None and every is None and min_group == 1:
            return pm.Table._of(top(contrast, asked))
        from phrasemine.analyses.top.groups import top_by

        return pm.Table._of(
            top_by(contrast, asked, by, every, min_group, against=against is not None)
        )

    @command(a=options.SIDE, b=options.SIDE)
    def compare(
        self,
        a: Query,
        b: Query,
        *,
        score: str = "g2",
        raw: bool = False,
        unit: str | None = None,
        min_words: int = 1,
        pattern: str | None = None,
        stop: Names = None,
        evidence: str = "weak",
        examples: bool = False,
        k: int = 10,
    ) -> pm.Table:
        """List what each of two slices says more than the other.

        Returns:
            The columns phrase, side, score, docs_a, docs_b, share_a, share_b, scored_docs,
            evidence and variants.

        Example:
            >>> index.compare("year:<1900", "year:>1980", k=1).select("side", "phrase").rows()
            [('a', 'United States'), ('b', 'America')]
        """
        from phrasemine.analyses.compare.compare import compare
        from phrasemine.readable.options import Counting, ListOptions
        from phrasemine.stats.scores import score_named

        listing = ListOptions(k, min_words, pattern, stop=listed(stop), evidence=evidence)
        counting = Counting(score_named(score), unit)
        return pm.Table._of(
            compare(self._snapshot, a, b, counting, listing, raw=raw, examples=examples)
        )

    @command(
        over=Option("the number or date field that tells the time", "FIELD"),
        kind=Option("only this kind of trend", "rise|fall|burst"),
    )
    def trends(
        self,
        query: Query = "*",
        *,
        over: str,
        every: int | float | str | None = None,
        kind: str | None = None,
        unit: str | None = None,
        min_words: int = 1,
        pattern: str | None = None,
        stop: Names = None,
        evidence: str = "weak",
        examples: bool = False,
        k: int = 20,
    ) -> pm.Table:
        """List the phrases that rise, fall or burst over time.

        Returns:
            The columns phrase, trend, period, series, score, docs, background_docs, share,
            background_share, g2, evidence and variants.

        Example:
            >>> index.trends(over="year", kind="rise", k=1)["phrase"].item()
            'health care'
        """
        from phrasemine.analyses.trends.trends import trends
        from phrasemine.counts.contrast import contrast_of
        from phrasemine.readable.options import ListOptions

        listing = ListOptions(k, min_words, pattern, stop=listed(stop), evidence=evidence)
        contrast = contrast_of(self._snapshot, query, None)
        return pm.Table._of(trends(contrast, over, every, unit, kind, listing, examples=examples))

    @command(
        background=Option(
            "another index, rest or general (default: the rest, if there is any)", "INDEX"
        ),
        method=Option("kl, blrt, pmi, npmi, t, dice or scp", "NAME"),
        variant=Option("of informativeness by KL", "ngram|unigram|combined"),
        labels=Option("a table of phrase and label, to fit the score to", "FILE"),
    )
    def keyphrases(
        self,
        query: Query = "*",
        *,
        background: pm.Index | FilePath | None = None,
        method: str = "kl",
        variant: str | None = None,
        labels: Source | None = None,
        raw: bool = False,
        min_words: int = 2,
        pattern: str | None = None,
        stop: Names = None,
        examples: bool = False,
        memory: int | str | None = None,
        k: int = 20,
    ) -> pm.Table:
        """List the terms of a collection or a slice, by phraseness and informativeness.

        Returns:
            The columns phrase, score, phraseness, informativeness, docs, scored_uses and variants.

        Example:
            >>> index.keyphrases("year:>2000", k=1)["phrase"].item()
            'Al Qaida'
        """
        from phrasemine.analyses.keyphrases.keyphrases import keyphrases
        from phrasemine.counts.contrast import contrast_of
        from phrasemine.readable.options import ListOptions

        chosen: Any = background
        if background is not None and background not in ("rest", "general"):
            chosen = snapshot_of(background)
        listing = ListOptions(k, min_words, pattern, stop=listed(stop))
        contrast = contrast_of(self._snapshot, query, None)
        return pm.Table._of(
            keyphrases(
                contrast,
                chosen,
                method,
                variant,
                labels,
                listing,
                raw=raw,
                examples=examples,
                memory=memory,
            )
        )
