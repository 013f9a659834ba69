"""The methods that lead from a word to longer phrases, and down to the text."""

from typing import TYPE_CHECKING

from phrasemine.api import options as opt
from phrasemine.api.base import Opened
from phrasemine.api.command import public
from phrasemine.runtime.errors import PhrasemineError

if TYPE_CHECKING:
    import polars as pl


class Browsing(Opened):
    @public
    def browse(
        self,
        phrase: opt.Start = None,
        *,
        within: opt.Within = None,
        depth: opt.Depth = 1,
        share: opt.Share = 0.75,
        function_words: opt.FunctionWords = False,
        export: opt.Export = None,
        memory: opt.Memory = None,
        k: opt.K = 20,
    ) -> pl.DataFrame | int:
        """List the longer phrases that hold a phrase; with none given, words to start from."""
        from phrasemine.analyses.hierarchy.rules import rules_of

        rules = rules_of(self._snapshot, within, share, function_words=function_words)
        if export is None:
            from phrasemine.analyses.hierarchy.tree import tree

            return tree(rules, phrase, depth, k)
        if phrase is not None or depth != 1:
            raise PhrasemineError("--export writes the whole hierarchy, with no phrase or --depth.")
        from phrasemine.analyses.hierarchy.edges import export_edges

        return export_edges(rules, export, memory)

    @public
    def context(
        self,
        phrase: opt.Phrase,
        *,
        within: opt.Within = None,
        words: opt.Around = 8,
        sort: opt.Sort = "id",
        show: opt.Show = None,
        alone: opt.Alone = False,
        page: opt.Page = 1,
        k: opt.Limit = None,
    ) -> pl.DataFrame:
        """Show a phrase's uses as they are written."""
        from phrasemine.analyses.hierarchy.concordance import concordance, paged, uses_to_show

        opt.check_at_least(0, words=words)
        snapshot = self._snapshot
        spans = uses_to_show(snapshot, phrase, within, alone=alone)
        rows = paged(len(spans.starts), page, k)
        return concordance(snapshot, spans, sort, rows, words, opt.listed(show))

    @public
    def segment(self, id: opt.Document, *, k: opt.Limit = None) -> pl.DataFrame:
        """Parse a document into a tree of repeated phrases that do not overlap."""
        from phrasemine.analyses.hierarchy.segment import segment
        from phrasemine.query.slices import slice_of

        opt.check_if_given(1, k=k)
        snapshot = self._snapshot
        return segment(snapshot, slice_of(snapshot, [id]).docs.item())[:k]
