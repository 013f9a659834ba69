"""The methods that rank documents."""

from typing import TYPE_CHECKING

from phrasemine.api import options
from phrasemine.api.base import IndexBase
from phrasemine.api.command import command, pm
from phrasemine.api.options import Option
from phrasemine.runtime.checks import listed
from phrasemine.runtime.types import MeaningChoice, Names, Query, Source

if TYPE_CHECKING:
    from phrasemine.analyses.search.ranking import Ranker


class Searching(IndexBase):
    def _ranker(
        self, rank: str, meaning: MeaningChoice | None, exact: bool, function_words: bool
    ) -> Ranker:
        from phrasemine.analyses.search.ranking import Ranker

        return Ranker(self._snapshot, rank, meaning, stems=not exact, function_words=function_words)

    @command(
        query=Option("a query; with `plain=`, any words", "QUERY"),
        plain=Option("take the query as prose: no syntax, and any of its words may match"),
        function_words=options.COUNT_FUNCTION_WORDS,
    )
    def search(
        self,
        query: Query,
        *,
        plain: bool = False,
        rank: str = "bm25",
        feedback: int | None = None,
        meaning: MeaningChoice | None = None,
        exact: bool = False,
        function_words: bool = False,
        within: Query | None = None,
        words: int = 24,
        show: Names = None,
        k: int = 20,
    ) -> pm.Table:
        """Rank the documents that match a query, or that answer a question in plain words.

        Returns:
            The columns id, score and snippet, and those of `show=`.

        Example:
            >>> index.search("panama canal", show="year", k=2)["year"].to_list()
            [1910, 1927]
        """
        from phrasemine.analyses.search.search import results, search_query

        ranker = self._ranker(rank, meaning, exact, function_words)
        asked = search_query(ranker, query, within, plain=plain)
        return pm.Table._of(results(ranker, asked, feedback, words, listed(show), k))

    @command(
        id=Option("a document's id", "ID"),
        text=options.ANY_TEXT,
        function_words=options.COUNT_FUNCTION_WORDS,
    )
    def similar(
        self,
        id: str | int | None = None,
        *,
        text: str | None = None,
        rank: str = "tfidf",
        meaning: MeaningChoice | None = None,
        exact: bool = False,
        function_words: bool = False,
        within: Query | None = None,
        words: int = 24,
        show: Names = None,
        k: int = 20,
    ) -> pm.Table:
        """Rank the documents that are like one of them, or like any text.

        Returns:
            The columns id, score and snippet, and those of `show=`.

        Example:
            >>> index.similar(text="a man on the moon", show="year", k=1)["year"].to_list()
            [1968]
        """
        from phrasemine.analyses.search.search import like, results

        ranker = self._ranker(rank, meaning, exact, function_words)
        return pm.Table._of(
            results(ranker, like(ranker, id, text, within), 0, words, listed(show), k)
        )

    @command(
        judgements=Option("a table of queries and their relevant ids", "FILE"),
        boolean=Option("take the queries as syntax, not as prose"),
        function_words=options.COUNT_FUNCTION_WORDS,
        cutoff=Option("the documents that precision, recall, F and nDCG look at", "N", int),
        each=Option("add a row for each query"),
    )
    def evaluate(
        self,
        judgements: Source,
        *,
        boolean: bool = False,
        rank: str = "bm25",
        feedback: int | None = None,
        meaning: MeaningChoice | None = None,
        exact: bool = False,
        function_words: bool = False,
        cutoff: int = 10,
        each: bool = False,
    ) -> pm.Table:
        """Score search against judgements of which documents are relevant.

        Returns:
            The columns query, relevant, precision, recall, f, break_even, map, ndcg and series.

        Example:
            >>> best = index.search("canal", plain=True, k=1)["id"].item()
            >>> index.evaluate([{"query": "canal", "id": best}])["map"].item()
            1.0
        """
        from phrasemine.analyses.search.evaluate import evaluate

        ranker = self._ranker(rank, meaning, exact, function_words)
        return pm.Table._of(
            evaluate(ranker, judgements, feedback, cutoff, plain=not boolean, each=each)
        )
