"""What a user may ask of a list."""

from dataclasses import dataclass

from phrasemine.runtime.checks import check_at_least
from phrasemine.stats.scores import Score, g2


@dataclass(frozen=True)
class ListOptions:
    """What the user asked of a list."""

    k: int = 20
    min_words: int = 1
    pattern: str | None = None
    abstract: bool = False
    function_words: bool = False
    stop: tuple[str, ...] = ()
    evidence: str = "weak"

    def __post_init__(self) -> None:
        check_at_least(1, k=self.k, min_words=self.min_words)

    @property
    def wants_names(self) -> bool:
        return (self.pattern or "").strip().lower() in ("name", "names")

    def given(self) -> list[str]:
        """The names of those that differ from the defaults, but for `k`."""
        return [
            name
            for name, value in vars(self).items()
            if name != "k" and value != getattr(ListOptions, name)
        ]


@dataclass(frozen=True)
class Counting:
    """How a slice is counted and scored."""

    score: Score = g2
    unit: str | None = None
    near: int | str | None = None
