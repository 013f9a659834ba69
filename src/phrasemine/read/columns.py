"""Which columns hold the text and the ids."""

import polars as pl

from phrasemine.runtime.errors import PhrasemineError
from phrasemine.store.field_names import find, find_any, key_of

_BODIES = ("text", "body", "content", "review", "message", "comment", "abstract", "description")
_HEADINGS = ("title", "subject", "headline")
_PROSE_WORDS = 5  # on average


def _is_prose(column: pl.Series) -> bool:
    """Whether the values run to several words and are mostly words, unlike headers or lists."""
    sample = column.drop_nulls().head(2000).str.head(2000)
    pieces = int(sample.str.count_matches(r"\S+").sum())
    words = int(sample.str.count_matches(r"(?:^|\s)[\p{L}\p{M}'\u2019-]+\b").sum())
    unspaced = int(sample.str.count_matches(r"[\p{Han}\p{Hiragana}\p{Katakana}\p{Thai}]").sum())
    long_enough = words + unspaced / 2 >= _PROSE_WORDS * len(sample) > 0
    return long_enough and words + unspaced >= 0.7 * pieces


def usual_body(columns: list[str]) -> str | None:
    return find_any(_BODIES, columns)


def has_text(sample: pl.DataFrame) -> bool:
    """Whether some column is named like a text, or reads as one."""
    strings = (column for column in sample if column.dtype == pl.String)
    return bool(usual_body(sample.columns)) or any(map(_is_prose, strings))


def choose_text(sample: pl.DataFrame, id_column: str | None, *, headings: bool) -> list[str]:
    """A column with a usual name for text, or else those that read as prose; and a heading."""
    strings = [
        name
        for name, kind in sample.schema.items()
        if (kind in (pl.String, pl.Null) or (kind == pl.List and key_of(name) == "text"))
        and name != id_column
    ]
    heading = find_any(_HEADINGS, strings)
    others = [name for name in strings if name != heading]
    usual = [column for name in _BODIES if (column := find(name, others))]
    if find("text", usual):
        bodies = usual[:1]
    else:
        prose = [name for name in others if _is_prose(sample[name].cast(pl.String))]
        bodies = prose or usual[:1]
    chosen = [heading] if heading and (headings or not bodies) else []
    chosen += bodies
    if not chosen and len(strings) != 1:
        raise PhrasemineError(
            f"It is not clear which field holds the text. The fields are: "
            f"{', '.join(sample.columns) or 'none'}. Name one with `text=`."
        )
    return chosen or strings
