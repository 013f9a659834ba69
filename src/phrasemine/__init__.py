"""Find the phrases that matter in a collection of documents."""

import importlib
from typing import TYPE_CHECKING

from phrasemine.api.added import Added
from phrasemine.api.index import Index, build, demo, open
from phrasemine.api.keywords import evaluate_keywords, keywords, train
from phrasemine.api.learning import predict
from phrasemine.runtime.errors import PhrasemineError
from phrasemine.runtime.types import FilePath, MeaningChoice, Names, Query, Source

if TYPE_CHECKING:
    from phrasemine.analyses.features.matrix import Matrix
    from phrasemine.analyses.keywords.model import KeywordModel
    from phrasemine.api.table import Table
    from phrasemine.api.vectorizer import PhraseVectorizer
    from phrasemine.report.page import Report
    from phrasemine.runtime.progress import Progress

__all__ = [
    "Added",
    "FilePath",
    "Index",
    "KeywordModel",
    "Matrix",
    "MeaningChoice",
    "Names",
    "PhraseVectorizer",
    "PhrasemineError",
    "Progress",
    "Query",
    "Report",
    "Source",
    "Table",
    "build",
    "demo",
    "evaluate_keywords",
    "keywords",
    "open",
    "predict",
    "train",
]
__version__ = "0.1.0"

# These load Polars, Numba or scikit-learn, so they are imported when first named.
_LATE = {
    "KeywordModel": "analyses.keywords.model",
    "Matrix": "analyses.features.matrix",
    "PhraseVectorizer": "api.vectorizer",
    "Progress": "runtime.progress",
    "Report": "report.page",
    "Table": "api.table",
}


def __getattr__(name: str) -> object:
    if name not in _LATE:
        raise AttributeError(f"module 'phrasemine' has no attribute {name!r}")
    globals()[name] = value = getattr(importlib.import_module(f"phrasemine.{_LATE[name]}"), name)
    return value
