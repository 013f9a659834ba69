"""Rows of cells as people lay them out: which is the header, and what its columns are called."""

import math
import re
from collections import Counter
from collections.abc import Sequence

from phrasemine.runtime import notes
from phrasemine.runtime.errors import PhrasemineError

SAMPLE_ROWS = 200
_VALUE = re.compile(r"(?!(19|20)\d\d$)[-+]?\d[\d.,:/ T-]*")  # a year may name a column
_SENTENCE = re.compile(
    r"^the \w+ \w+ |\b(was|were|is|are|i|we|my|it|very)\b.* |(\S+ ){7}|(\S+ ){3}\S+[.!]$"
)
_USUAL_NAME = re.compile(
    r"id|text|body|content|review|comments?|feedback|message|title|name|date|label"
)
_TOTAL = re.compile(r"(?i)(grand )?totals?:?|sum:?|(gesamt)?summe:?|gesamt:?|gesamtergebnis")
_AMOUNT = re.compile(r"\W{,4}\d[\d.,' \xa0\u202f]*+\W{,3}")


def _is_name(cell: str) -> bool:
    """A survey's columns are named by whole questions."""
    return not _VALUE.fullmatch(cell) and ("?" in cell or not _SENTENCE.search(cell[:200].lower()))


def _header_row(cells: list[list[str]]) -> tuple[int, bool]:
    """From each row's filled cells: the header's row, or the first of the data if it has none."""
    sizes = list(map(len, cells))
    counts = Counter(filter(None, sizes))
    usual = max(counts, key=lambda size: (counts[size], size), default=0)
    first_full = next((at for at, size in enumerate(sizes) if size >= usual), 0)
    # Titles fill fewer cells than the header, or stand apart from it.
    last = first_full + 2 * (sizes[first_full + 1 : first_full + 2] == [0])
    named = [
        at
        for at, row in enumerate(cells[: last + 1])
        if 2 * len(row) >= usual and 4 * sum(map(_is_name, row)) > 3 * len(row)
    ]
    familiar = [at for at in named if any(_USUAL_NAME.fullmatch(c.lower()) for c in cells[at])]
    unfamiliar = [at for at in named if at <= first_full and 2 * sizes[at] > usual]
    if familiar and unfamiliar and not sizes[unfamiliar[-1] - 1]:  # as after the title "Review"
        familiar += unfamiliar[-1:]
    if familiar or unfamiliar:
        return max(familiar or unfamiliar, key=sizes.__getitem__), True
    return next((at for at, size in enumerate(sizes) if 2 * size >= usual), 0), False


def header_of(
    rows: Sequence[Sequence[str]], origin: str, header: int | None
) -> tuple[int, list[str]]:
    """How many rows come before the data, and the columns' names. `header` counts from 1."""
    cells = [[cell.strip() for cell in row if cell.strip()] for row in rows]
    row, is_header = _header_row(cells) if header is None else (max(header - 1, 0), header > 0)
    if row >= len(rows):
        raise PhrasemineError(f"{origin} has no row {header} among its first {len(rows)}.")
    if header is None and (any(cells[:row]) or not is_header):
        found = f"its header in row {row + 1}" if is_header else "no header"
        notes.warn(f"{origin} seems to have {found}. If not, pass `header=ROW` (0 for none).")
    names: list[str] = []
    for number, cell in enumerate(
        rows[row] if is_header else [""] * max(map(len, rows[: row + 3])), 1
    ):
        name = " ".join(cell.split()) or f"column_{number}"
        names.append(f"{name}_{number}" if name in names else name)
    return row + is_header, names


def _is_sum(cell: str, above: list[str]) -> bool:
    try:
        total, *parts = (float(one.replace(",", ".")) for one in (cell, *above) if one)
    except ValueError:
        return False
    return len(parts) > 1 and math.isclose(total, sum(parts))


def ends_in_totals(rows: Sequence[Sequence[str]], origin: str) -> bool:
    """Whether the last row is only a word such as Total and numbers. A note says so."""
    filled = [cell.strip() for row in rows[-1:] for cell in row if cell.strip()]
    if len(filled) < 2 or not _TOTAL.fullmatch(filled[0]):
        return False
    if not all(map(_AMOUNT.fullmatch, filled[1:])):
        return False
    # In a list of words and counts, "total" is a word like the others: it adds nothing up.
    for column in zip(*rows, strict=False):
        *above, last = map(str.strip, column)
        if _is_sum(last, above) if last else any(above) or not above:
            notes.warn(f"{origin}: the last row, {filled[0]!r}, holds totals and is left out.")
            return True
    return False
