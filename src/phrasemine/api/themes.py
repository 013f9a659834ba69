"""The method that finds what a slice talks about."""

from phrasemine.api.base import IndexBase
from phrasemine.api.command import command, pm
from phrasemine.api.options import Option
from phrasemine.runtime.checks import check_at_least, refuse
from phrasemine.runtime.errors import PhrasemineError
from phrasemine.runtime.types import MeaningChoice, Query

_MOST_THEMES = 100


class Themes(IndexBase):
    @command(
        assignments=Option("list every document's themes"),
        k=Option("how many themes", "N", int),
    )
    def themes(
        self,
        query: Query = "*",
        *,
        against: Query | None = None,
        by: str | None = None,
        every: int | float | str | None = None,
        assignments: bool = False,
        meaning: MeaningChoice = "builtin",
        k: int = 12,
    ) -> pm.Table:
        """List what a slice talks about, each thing once, as queries with exact counts.

        Returns:
            The columns theme, docs, background_docs, share, background_share, evidence, phrases,
            query, example and example_id. `by=` adds group and group_docs. With
            `assignments=True`, id and theme.

        Example:
            >>> theme = index.themes("year:>2000").row(0, named=True)
            >>> index.count(theme["query"], within="year:>2000") == theme["docs"]
            True
        """
        from phrasemine.analyses.themes import themes as tables
        from phrasemine.analyses.themes.listing import themes_of
        from phrasemine.counts.contrast import contrast_of
        from phrasemine.vectors.meaning import meaning_of

        check_at_least(1, k=k)
        if by is None and every is not None:
            raise PhrasemineError("`every=` needs `by=`.")
        if by is not None:
            refuse("`assignments=True`", {"by"} if assignments else set())
            self._snapshot.value_field(by)  # a mistyped name should not wait for the work
        contrast = contrast_of(self._snapshot, query, against)
        found = themes_of(
            contrast, meaning_of(meaning, self._snapshot.language), min(k, _MOST_THEMES)
        )
        tables.note_coverage(contrast, found)
        if assignments:
            return pm.Table._of(tables.assignments(contrast, found))
        if by is None:
            return pm.Table._of(tables.theme_table(contrast, found))
        return pm.Table._of(
            tables.by_group(contrast, found, by, every, against=against is not None)
        )
