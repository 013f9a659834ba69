"""The error that a user can act on."""

import contextlib
import difflib
from collections.abc import Iterable, Iterator


class PhrasemineError(Exception):
    """A mistake in a query, an option, a source or an index, told in a sentence."""


@contextlib.contextmanager
def about(subject: object) -> Iterator[None]:
    """Make the errors of a block name the file that they are about."""
    try:
        yield
    except PhrasemineError as error:
        if str(subject) in str(error):
            raise
        raise PhrasemineError(f"{subject}: {error}") from None


def unknown(kind: str, name: str, known: Iterable[str]) -> PhrasemineError:
    """The error for a name that is not among the known ones."""
    names = list(known)
    nearest = difflib.get_close_matches(name, names, n=1)
    hint = f" Did you mean {nearest[0]!r}?" if nearest else ""
    return PhrasemineError(f"There is no {kind} {name!r}.{hint} Choose from: {', '.join(names)}.")
