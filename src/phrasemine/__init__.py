"""Find the phrases that matter in a collection of documents."""

from phrasemine.errors import PhrasemineError
from phrasemine.index import Index, build, demo, open

__all__ = ["Index", "PhrasemineError", "build", "demo", "open"]
__version__ = "0.1.0"
