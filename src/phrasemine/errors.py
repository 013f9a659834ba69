"""The error that a user can act on."""

import difflib
from collections.abc import Iterable


class PhrasemineError(Exception):
    """A mistake in a query, an option, a source or an index, told in a sentence."""


def unknown(kind: str, name: str, known: Iterable[str]) -> PhrasemineError:
    """The error for a name that is not among the known ones."""
    names = list(known)
    nearest = difflib.get_close_matches(name, names, n=1)
    hint = f" Did you mean {nearest[0]!r}?" if nearest else ""
    return PhrasemineError(f"There is no {kind} {name!r}.{hint} Choose from: {', '.join(names)}.")
