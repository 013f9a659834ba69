"""Find the phrases that matter in a collection of documents."""

from typing import TYPE_CHECKING

from phrasemine.errors import PhrasemineError
from phrasemine.index import Index, build, demo, open
from phrasemine.index.keywording import evaluate_keywords, keywords, train
from phrasemine.index.learning import predict

if TYPE_CHECKING:
    from phrasemine.index.vectorizer import PhraseVectorizer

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
    from phrasemine.index.vectorizer import PhraseVectorizer  # scikit-learn takes a second to load

    return PhraseVectorizer
