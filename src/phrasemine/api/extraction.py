"""The methods that read qualities, feelings and names off the text, with no labels."""

from typing import TYPE_CHECKING

from phrasemine.api import options
from phrasemine.api.base import IndexBase
from phrasemine.api.command import command, pm
from phrasemine.api.options import Option
from phrasemine.runtime.checks import check_at_least, check_if_given, listed
from phrasemine.runtime.errors import PhrasemineError
from phrasemine.runtime.types import Names, Query

if TYPE_CHECKING:
    pass


class Extraction(IndexBase):
    @command(
        item=Option("a thing to rate", "ITEM", repeats=True),
        quality=Option("what to rate them for", "QUALITY", repeats=True, in_a_row=True),
        near=Option("how many words apart the two may be", "N", int),
        min_hits=Option("the fewest documents that make a score", "N", int),
        k=options.ALL_ROWS,
    )
    def associate(
        self,
        *item: Names,
        quality: Names,
        within: Query | None = None,
        near: int = 10,
        min_hits: int = 5,
        k: int | None = None,
    ) -> pm.Table:
        """Rate how strongly each item goes with each quality.

        Returns:
            The columns item, quality, score, pmi, hits, item_docs and evidence.

        Example:
            >>> index.associate("navy", "tariff", quality="ships")["item"].to_list()
            ['navy', 'tariff']
        """
        from phrasemine.analyses.association.associate import associate

        check_at_least(1, near=near, min_hits=min_hits)
        check_if_given(1, k=k)
        items = [one for given in item for one in listed(given)]
        return pm.Table._of(
            associate(self._snapshot, items, listed(quality), within, near, min_hits)[:k]
        )

    @command(
        method=Option("how to model", "default|turney"),
        positive=Option("seeds of the pole above 0", "WORD", repeats=True, in_a_row=True),
        negative=Option("seeds of the pole below 0", "WORD", repeats=True, in_a_row=True),
        phrases=Option("list the phrases of each pole, not the documents"),
        force=options.REPLACE_FIELD,
        k=Option("how many rows (default: all documents, or 10 phrases a pole)", "N", int),
    )
    def sentiment(
        self,
        query: Query = "*",
        *,
        method: str = "default",
        positive: Names = None,
        negative: Names = None,
        phrases: bool = False,
        evidence: str = "weak",
        show: Names = None,
        save: str | None = None,
        force: bool = False,
        k: int | None = None,
    ) -> pm.Table:
        """Give each document's leaning, above 0 for praise; or the phrases of praise and blame.

        Returns:
            The columns id, score, leaning and phrases, and those of `show=`. With `phrases=True`,
            the columns of `top` and side.

        Example:
            >>> index.sentiment("year:1863", k=1).columns
            ['id', 'score', 'leaning', 'phrases']
        """
        from phrasemine.analyses.sentiment.seeds import Seeds
        from phrasemine.analyses.sentiment.verdicts import (
            ScoredSlice,
            model_for,
            pole_phrases,
            verdicts,
        )
        from phrasemine.query.slices import nonempty_slice
        from phrasemine.readable.options import ListOptions

        check_if_given(1, k=k)
        if phrases and show:
            raise PhrasemineError("`phrases=True` does not go with `show=`.")
        keep = self._field_saver(save, force)
        model = model_for(self._snapshot, method, Seeds(listed(positive), listed(negative)))
        inside = nonempty_slice(model.snapshot, query)
        scored = ScoredSlice(model, inside)
        if phrases:
            table = pole_phrases(scored, ListOptions(k or 10, evidence=evidence))
        else:
            table = verdicts(scored, listed(show), k)
        keep(lambda: scored.table.select("id", "leaning"))
        return pm.Table._of(table)

    @command(
        method=Option("a learned rule, or LEX with PMI or SCP", "default|pmi|scp"),
        spans=Option("list every use, with its offsets"),
        k=Option("how many rows (default: 20 names, or all uses)", "N", int),
    )
    def names(
        self,
        query: Query = "*",
        *,
        method: str = "default",
        spans: bool = False,
        min_words: int = 1,
        k: int | None = None,
    ) -> pm.Table:
        """List a slice's names, such as "Secretary of State"; or every use of one.

        Returns:
            The columns name, docs, uses and share. With `spans=True`, id, field, start, end and
            name.

        Example:
            >>> index.names("year:1863", k=1)["name"].to_list()
            ['United States']
        """
        from phrasemine.analyses.names.names import commonest_names, name_uses
        from phrasemine.query.slices import nonempty_slice
        from phrasemine.readable.names.finder import finder_of

        check_at_least(1, min_words=min_words)
        check_if_given(1, k=k)
        snapshot = self._snapshot
        finder = finder_of(snapshot, method)
        docs = nonempty_slice(snapshot, query).docs
        if not spans:
            return pm.Table._of(commonest_names(finder, docs, min_words, k or 20))
        return pm.Table._of(name_uses(finder, docs, min_words, k))
