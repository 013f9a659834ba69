"""Field names match in any case, and with _ for a space."""

from collections.abc import Iterable, Sequence

from phrasemine.runtime.errors import unknown


def key_of(name: str) -> str:
    """What two spellings of a column's name have in common."""
    return "_".join(str(name).casefold().split())


def find(name: str, columns: Iterable[str]) -> str | None:
    alike = [column for column in columns if key_of(column) == key_of(name)]
    return name if name in alike else next(iter(alike), None)


def unused(name: str, columns: Sequence[str]) -> str:
    """A name for a new column, with _ added until no other has it."""
    return unused(f"{name}_", columns) if find(name, columns) else name


def named(name: str, columns: Sequence[str]) -> str:
    if (column := find(name, columns)) is None:
        raise unknown("field", name, columns)
    return column


def find_any(names: Iterable[str], columns: Sequence[str]) -> str | None:
    """The column of the first of several names that has one."""
    return next(filter(None, (find(name, columns) for name in names)), None)
