"""The methods that read qualities, feelings and names off the text, with no labels."""

from typing import TYPE_CHECKING

from phrasemine.api import options as opt
from phrasemine.api.base import Opened
from phrasemine.api.command import public
from phrasemine.runtime.errors import PhrasemineError

if TYPE_CHECKING:
    import polars as pl


class Judging(Opened):
    @public
    def associate(
        self,
        *item: opt.Items,
        quality: opt.Qualities,
        within: opt.Within = None,
        near: opt.Distance = 10,
        min_hits: opt.MinHits = 5,
        k: opt.Limit = None,
    ) -> pl.DataFrame:
        """Rate how strongly each item goes with each quality."""
        from phrasemine.analyses.association.associate import associate

        opt.check_at_least(1, near=near, min_hits=min_hits)
        opt.check_if_given(1, k=k)
        items = [one for given in item for one in opt.listed(given)]
        return associate(self._snapshot, items, opt.listed(quality), within, near, min_hits)[:k]

    @public
    def sentiment(
        self,
        query: opt.Slice = "*",
        *,
        method: opt.SentimentMethod = "default",
        positive: opt.Positive = None,
        negative: opt.Negative = None,
        phrases: opt.Phrases = False,
        evidence: opt.Evidence = "weak",
        show: opt.Show = None,
        save: opt.Save = None,
        force: opt.ReplaceField = False,
        k: opt.SentimentRows = None,
    ) -> pl.DataFrame:
        """Give each document's leaning, above 0 for praise; or the phrases of praise and blame."""
        from phrasemine.analyses.sentiment.seeds import Seeds
        from phrasemine.analyses.sentiment.verdicts import Judged, judge_of, pole_phrases, verdicts
        from phrasemine.query.slices import nonempty_slice
        from phrasemine.readable.candidates import Wishes

        opt.check_if_given(1, k=k)
        if phrases and show:
            raise PhrasemineError("--phrases does not go with --show.")
        keep = self._keeper(save, force)
        judge = judge_of(self._snapshot, method, Seeds(opt.listed(positive), opt.listed(negative)))
        inside = nonempty_slice(judge.snapshot, query)
        judged = Judged(judge, inside)
        if phrases:
            table = pole_phrases(judged, Wishes(k or 10, evidence=evidence))
        else:
            table = verdicts(judged, opt.listed(show), k)
        keep(lambda: judged.table.select("id", "leaning"))
        return table

    @public
    def names(
        self,
        query: opt.Slice = "*",
        *,
        method: opt.NameMethod = "default",
        spans: opt.EveryUse = False,
        min_words: opt.MinWords = 1,
        k: opt.NameRows = None,
    ) -> pl.DataFrame:
        """List a slice's names, such as "Secretary of State"; or every use of one."""
        from phrasemine.analyses.names.names import commonest_names, finder_of, name_uses
        from phrasemine.query.slices import nonempty_slice

        opt.check_at_least(1, min_words=min_words)
        opt.check_if_given(1, k=k)
        snapshot = self._snapshot
        finder = finder_of(snapshot, method)
        docs = nonempty_slice(snapshot, query).docs
        if not spans:
            return commonest_names(finder, docs, min_words, k or 20)
        return name_uses(finder, docs, min_words, k)
