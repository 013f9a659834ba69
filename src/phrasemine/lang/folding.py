"""One form for every case of a word."""

import unicodedata


def fold(text: str) -> str:
    """Text without its case or its compatibility forms."""
    folded = unicodedata.normalize("NFKC", unicodedata.normalize("NFKC", text).casefold())
    return folded.replace("i\u0307", "i")  # the capital of a Turkish i folds to both
