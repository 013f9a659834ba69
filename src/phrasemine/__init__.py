"""Find the phrases that matter in a collection of documents."""

from phrasemine.errors import PhrasemineError
from phrasemine.index import Index, build, demo, open
from phrasemine.index.keywording import evaluate_keywords, keywords, train

__all__ = [
    "Index",
    "PhrasemineError",
    "build",
    "demo",
    "evaluate_keywords",
    "keywords",
    "open",
    "train",
]
__version__ = "0.1.0"
