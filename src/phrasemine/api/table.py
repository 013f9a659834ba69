"""The tables that commands return."""

from functools import partialmethod
from typing import TYPE_CHECKING, Any, Self

import polars as pl

from phrasemine.store.spreadsheets import with_joined_lists

if TYPE_CHECKING:
    import pandas as pd

    from phrasemine.analyses.answer import Answer


class Table(pl.DataFrame):
    """A Polars DataFrame that can always be written as CSV, or handed to pandas.

    Example:
        >>> table = index.top("president:*Lincoln", k=3)
        >>> len(table.to_pandas())
        3
    """

    _whole: Any  # the Answer that it came from, until it is handed to a user

    @classmethod
    def _of(cls, found: Answer | pl.DataFrame) -> Self:
        if isinstance(found, pl.DataFrame):
            return cls(found)
        table = cls._of(found.table)
        table._whole = found
        return table

    def _kept(self, name: str, *arguments: Any, **options: Any) -> Self:
        return self._of(getattr(pl.DataFrame, name)(self, *arguments, **options))

    if not TYPE_CHECKING:  # Polars gives its own class back from these
        drop = partialmethod(_kept, "drop")
        filter = partialmethod(_kept, "filter")
        join = partialmethod(_kept, "join")
        rename = partialmethod(_kept, "rename")
        select = partialmethod(_kept, "select")
        sort = partialmethod(_kept, "sort")
        with_columns = partialmethod(_kept, "with_columns")

    def write_csv(self, *arguments: Any, **options: Any) -> Any:
        """Write as Polars does, with the items of each list joined by "; ".

        Texts are written exactly. For a spreadsheet, the command's CSV also guards formulas.

        Example:
            >>> index.top("president:*Lincoln").write_csv("lincoln.csv")
        """
        return pl.DataFrame.write_csv(with_joined_lists(self), *arguments, **options)

    def to_pandas(self, **options: Any) -> pd.DataFrame:
        """Convert to pandas. Only Polars' own options need pyarrow.

        Example:
            >>> index.top("president:*Lincoln").to_pandas().columns[0]
            'phrase'
        """
        if options:
            return super().to_pandas(**options)
        import pandas as pd

        columns = {
            column.name: pd.Series(column.to_list(), dtype=object)
            if column.dtype.is_nested()
            else column.to_numpy()
            for column in self
        }
        return pd.DataFrame(columns)
