"""The methods that lead from a word to longer phrases, and down to the text."""

from typing import TYPE_CHECKING

from phrasemine.api import options
from phrasemine.api.base import IndexBase
from phrasemine.api.command import command, pm
from phrasemine.api.options import Option
from phrasemine.runtime.checks import check_at_least, check_if_given, listed
from phrasemine.runtime.errors import PhrasemineError
from phrasemine.runtime.types import FilePath, Names, Query

if TYPE_CHECKING:
    pass


class Browsing(IndexBase):
    @command(
        phrase=Option("a word or phrase (default: list words to start from)", "PHRASE"),
        depth=Option("levels of the tree to show", "N", int),
        share=Option(
            "pass over a phrase if a longer one has more than this of its uses", "SHARE", float
        ),
        function_words=options.LOOSE_EDGES,
        export=Option("write every edge to a .csv, .jsonl or .parquet file", "FILE"),
    )
    def browse(
        self,
        phrase: str | None = None,
        *,
        within: Query | None = None,
        depth: int = 1,
        share: float = 0.75,
        function_words: bool = False,
        export: FilePath | None = None,
        memory: int | str | None = None,
        k: int = 20,
    ) -> pm.Table | int:
        """List the longer phrases that hold a phrase; with none given, words to start from.

        Returns:
            The columns phrase, count and docs, with depth and parent for a deeper tree. With
            `export=`, the number of edges written.

        Example:
            >>> index.browse("navy", k=2)["phrase"].to_list()
            ['Secretary of the Navy', 'Army and Navy']
        """
        from phrasemine.analyses.hierarchy.rules import rules_of

        rules = rules_of(self._snapshot, within, share, function_words=function_words)
        if export is None:
            from phrasemine.analyses.hierarchy.tree import tree

            return pm.Table._of(tree(rules, phrase, depth, k))
        if phrase is not None or depth != 1:
            raise PhrasemineError(
                "`export=` writes the whole hierarchy, with no phrase or `depth=`."
            )
        from phrasemine.analyses.hierarchy.edges import export_edges

        return export_edges(rules, export, memory)

    @command(
        phrase=Option("a word or phrase; batter* and =US work too", "PHRASE"),
        words=Option("words to show on each side", "N", int),
        sort=Option("by document, or by the words on one side", "id|left|right"),
        alone=Option("only the uses that are in none of the phrases that browse lists"),
        page=Option("which k rows to show; a page has 20 unless `k=` says", "N", int),
        k=options.ALL_ROWS,
    )
    def context(
        self,
        phrase: str,
        *,
        within: Query | None = None,
        words: int = 8,
        sort: str = "id",
        show: Names = None,
        alone: bool = False,
        page: int = 1,
        k: int | None = None,
    ) -> pm.Table:
        """Show a phrase's uses as they are written.

        Returns:
            The columns id, field, start, end, left, match and right, and those of `show=`.

        Example:
            >>> index.context("panama canal", words=2, k=1).select("left", "match", "right").rows()
            [('for the ', 'Panama Canal', ', amounting to')]
        """
        from phrasemine.analyses.hierarchy.concordance import concordance, paged, uses_to_show

        check_at_least(0, words=words)
        snapshot = self._snapshot
        spans = uses_to_show(snapshot, phrase, within, alone=alone)
        rows = paged(len(spans.starts), page, k)
        return pm.Table._of(concordance(snapshot, spans, sort, rows, words, listed(show)))

    @command(id=options.DOCUMENT_ID, k=options.ALL_ROWS)
    def segment(self, id: str | int, *, k: int | None = None) -> pm.Table:
        """Parse a document into a tree of repeated phrases that do not overlap.

        Returns:
            The columns field, start, end, count, phrase and tree.

        Example:
            >>> first = index.export(k=1)["id"].item()
            >>> index.segment(first, k=2)["phrase"].to_list()
            ['Fellow-Citizens of the Senate and House of Representatives']
        """
        from phrasemine.analyses.hierarchy.segment import segment
        from phrasemine.query.slices import slice_of

        check_if_given(1, k=k)
        snapshot = self._snapshot
        return pm.Table._of(segment(snapshot, slice_of(snapshot, [id]).docs.item())[:k])
