"""The methods that rank documents."""

from typing import TYPE_CHECKING

from phrasemine.api import options as opt
from phrasemine.api.base import Opened
from phrasemine.api.command import public, tabled

if TYPE_CHECKING:
    import polars as pl

    from phrasemine.analyses.answer import Answer
    from phrasemine.analyses.search.ranking import Ranker


class Searching(Opened):
    def _ranker(self, rank: str, exact: bool, function_words: bool) -> Ranker:
        from phrasemine.analyses.search.ranking import Ranker

        return Ranker(self._snapshot, rank, stems=not exact, function_words=function_words)

    @public
    def search(
        self,
        query: opt.Search,
        *,
        plain: opt.Plain = False,
        rank: opt.Rank = "bm25",
        feedback: opt.Feedback = None,
        exact: opt.Exact = False,
        function_words: opt.CountFunctionWords = False,
        within: opt.Within = None,
        words: opt.Snippet = 24,
        show: opt.Show = None,
        k: opt.K = 20,
    ) -> pl.DataFrame:
        """Rank the documents that match a query, or that answer a question in plain words."""
        from phrasemine.analyses.search.search import asked_by, results

        ranker = self._ranker(rank, exact, function_words)
        asked = asked_by(ranker, query, within, plain=plain)
        return results(ranker, asked, feedback, words, opt.listed(show), k)

    @public
    def similar(
        self,
        id: opt.Example = None,
        *,
        text: opt.AnyText = None,
        rank: opt.Rank = "tfidf",
        exact: opt.Exact = False,
        function_words: opt.CountFunctionWords = False,
        within: opt.Within = None,
        words: opt.Snippet = 24,
        show: opt.Show = None,
        k: opt.K = 20,
    ) -> pl.DataFrame:
        """Rank the documents that are like one of them, or like any text."""
        from phrasemine.analyses.search.search import like, results

        ranker = self._ranker(rank, exact, function_words)
        return results(ranker, like(ranker, id, text, within), 0, words, opt.listed(show), k)

    @tabled
    def evaluate(
        self,
        judgements: opt.Judgements,
        *,
        boolean: opt.Boolean = False,
        rank: opt.Rank = "bm25",
        feedback: opt.Feedback = None,
        exact: opt.Exact = False,
        function_words: opt.CountFunctionWords = False,
        cutoff: opt.Cutoff = 10,
        each: opt.Each = False,
    ) -> Answer:
        """Score search against judgements of which documents are relevant."""
        from phrasemine.analyses.search.evaluate import evaluate

        ranker = self._ranker(rank, exact, function_words)
        return evaluate(ranker, judgements, feedback, cutoff, plain=not boolean, each=each)
