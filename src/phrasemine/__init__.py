"""Find the phrases that matter in a collection of documents."""

from typing import TYPE_CHECKING

from phrasemine.api.index import Index, build, demo, open
from phrasemine.api.keywords import evaluate_keywords, keywords, train
from phrasemine.api.learning import predict
from phrasemine.runtime.errors import PhrasemineError

if TYPE_CHECKING:
    from phrasemine.api.vectorizer import PhraseVectorizer

__all__ = [
    "Index",
    "PhraseVectorizer",
    "PhrasemineError",
    "build",
    "demo",
    "evaluate_keywords",
    "keywords",
    "open",
    "predict",
    "train",
]
__version__ = "0.1.0"


def __getattr__(name: str) -> object:
    if name != "PhraseVectorizer":
        raise AttributeError(f"module 'phrasemine' has no attribute {name!r}")
    from phrasemine.api.vectorizer import PhraseVectorizer  # scikit-learn takes a second to load

    return PhraseVectorizer
