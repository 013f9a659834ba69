"""The settings of a build, and the sizes of its units of work."""

import re
from dataclasses import dataclass
from typing import NamedTuple

from phrasemine.errors import PhrasemineError
from phrasemine.options import check_at_least
from phrasemine.threads import cores

MOST_WORDS = 12
_SIZE = re.compile(r"(\d+(?:\.\d+)?) *([kmgt]?)i?b?", re.IGNORECASE)
_USUAL_SHARD, _LARGEST_SHARD, _USUAL_RANGE = 8 << 20, 128 << 20, 400_000


class Threshold(NamedTuple):
    """What makes a phrase frequent. Only one of the two is ever above 1."""

    min_docs: int
    min_uses: int = 1


def bytes_in(size: int | str | None) -> int | None:
    """A number of bytes, from one such as 500MB."""
    if size is None:
        return None
    match = _SIZE.fullmatch(str(size).strip())
    if not match or float(match[1]) == 0:
        raise PhrasemineError(f"{size!r} is not an amount of memory. Write it as 500MB or 4GB.")
    return int(float(match[1]) * 1000 ** " kmgt".index(match[2].lower() or " "))


@dataclass(frozen=True)
class Plan:
    min_docs: int | None
    max_words: int
    memory: int | None
    language: str | None
    min_uses: int = 1

    def __post_init__(self) -> None:
        check_at_least(
            1, min_docs=1 if self.min_docs is None else self.min_docs, max_words=self.max_words
        )
        if self.max_words > MOST_WORDS:
            raise PhrasemineError(f"max_words must be 1 to {MOST_WORDS}, not {self.max_words}.")

    def threshold(self, n_docs: int, n_words: int) -> Threshold:
        if self.min_docs:
            return Threshold(self.min_docs, self.min_uses)
        if n_docs < 1000 and n_words > 2000 * n_docs:  # what one book keeps saying matters
            return Threshold(1, 3)
        by_size = ((10, 1), (3_000, 2), (10_000, 3), (50_000, 5))
        return Threshold(next((least for below, least in by_size if n_docs < below), 10))

    def _share(self, usual: int, cost: int) -> int:
        """The usual size of a task, or less if tasks of `cost` bytes a unit would not fit."""
        return usual if self.memory is None else max(1, min(usual, self.memory // cores() // cost))

    def shard_bytes(self, read_so_far: int) -> int:
        """Small shards fit the processor's cache. They grow so that there are never very many."""
        return self._share(min(max(_USUAL_SHARD, read_so_far // 24), _LARGEST_SHARD), 16)

    def range_uses(self, n_words: int) -> int:
        return self._share(max(_USUAL_RANGE, n_words // 512), 16 * self.max_words)
