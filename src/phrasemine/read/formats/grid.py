"""Rows of cells as people lay them out: which is the header, and what its columns are called."""

import re
from collections.abc import Sequence

from phrasemine import notes

SAMPLE_ROWS = 200
_VALUE = re.compile(r"[-+]?\d[\d.,:/ T-]*")
_NAME_WORDS = 7


def _is_name(cell: str) -> bool:
    """A survey's columns are named by whole questions."""
    words = cell.split()
    is_sentence = len(words) > _NAME_WORDS or (len(words) > 3 and cell.endswith((".", "!")))
    return not _VALUE.fullmatch(cell) and ("?" in cell or not is_sentence)


def header_of(rows: Sequence[Sequence[str]], origin: str) -> tuple[int, list[str]]:
    """How many rows come before the data, and the columns' names."""
    cells = [[cell.strip() for cell in row if cell.strip()] for row in rows]
    sizes = list(map(len, cells))
    filled = sorted(filter(None, sizes))
    usual = filled[(3 * len(filled)) // 4] if filled else 0
    first_full = next((at for at, size in enumerate(sizes) if size >= usual), 0)
    # Titles fill fewer cells than the header, which may leave a column or two unnamed.
    headers = [
        at
        for at in range(min(first_full + 1, len(rows)))
        if 2 * sizes[at] > usual and 4 * sum(map(_is_name, cells[at])) > 3 * sizes[at]
    ]
    start = max(headers, key=sizes.__getitem__) + 1 if headers else 0
    if not headers:
        start = next((at for at, size in enumerate(sizes) if 2 * size > usual), 0)
        notes.inform(f"{origin} seems to have no header, so its columns are numbered.")
    if titles := sum(map(bool, sizes[: start - bool(headers)])):
        notes.inform(f"{origin}: passed over {notes.plural(titles, 'title row')}.")
    names: list[str] = []
    for number, cell in enumerate(rows[start - 1] if headers else [""] * len(rows[first_full]), 1):
        name = " ".join(cell.split()) or f"column_{number}"
        names.append(f"{name}_{number}" if name in names else name)
    return start, names
