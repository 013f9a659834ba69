"""What `add` returns."""

from typing import Self

from phrasemine.runtime.notes import plural


class Added(int):
    """The number of rows that `add` took in, with how many were of each kind.

    Attributes:
        added: New documents.
        replaced: Documents that took the place of known ones.
        attached: Rows without text, whose fields went to known documents.
    """

    added: int
    replaced: int
    attached: int

    def __new__(cls, added: int, replaced: int, attached: int) -> Self:
        total = super().__new__(cls, added + replaced + attached)
        total.added = added
        total.replaced = replaced
        total.attached = attached
        return total

    def __reduce__(self) -> tuple[type[Self], tuple[int, int, int]]:
        return type(self), (self.added, self.replaced, self.attached)

    def __repr__(self) -> str:
        return f"Added(added={self.added}, replaced={self.replaced}, attached={self.attached})"

    def __str__(self) -> str:
        return str(int(self))

    def sentence(self) -> str:
        """Say what was done.

        Example:
            >>> pm.build(texts=["Tea."]).add(texts=["Milk."]).sentence()
            'Added 1 document and replaced 0.'
        """
        attached = f" Gave fields to {plural(self.attached, 'document')}." * (self.attached > 0)
        return f"Added {plural(self.added, 'document')} and replaced {self.replaced:,}.{attached}"
