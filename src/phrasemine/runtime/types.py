"""The types of public arguments. Naming one loads no library; resolving one does."""

import importlib
import os
from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import TYPE_CHECKING, Any


class Late:
    """A module that is imported when one of its names is first used."""

    def __init__(self, name: str) -> None:
        self._name = name

    def __getattr__(self, name: str) -> Any:
        if name.startswith("_"):  # tools such as doctest look at every global
            raise AttributeError(name)
        vars(self)[name] = value = getattr(importlib.import_module(self._name), name)
        return value


if TYPE_CHECKING:
    import polars as pl
else:
    pl = Late("polars")

# A query's text, a Polars expression, some ids, or a mask with a value for each document.
type Query = str | pl.Expr | Iterable[str | int | bool]
type FilePath = str | os.PathLike[str]
# A file, folder or glob; a table; or several of those, or of dicts.
type Source = FilePath | pl.DataFrame | pl.LazyFrame | Iterable[FilePath | Mapping[str, Any] | Any]
type Names = str | Sequence[str] | None


type Encoder = Callable[[list[str]], Any]  # from texts to an array of vectors
# "builtin", "none", a sentence-transformers model by its hub name or folder, or a function.
type MeaningChoice = FilePath | Encoder
