"""Which of the documents that are added are ones that the index has.

An id that a person gave settles that. A row number, a generated id or a bare file name does not:
where one of those meets another text, only the user can say.
"""

import os
from pathlib import Path

import polars as pl

from phrasemine.read.formats.documents import READERS
from phrasemine.read.ids import GENERATED, check_distinct, with_generated, with_origins
from phrasemine.read.pieces import ORIGIN, ROW
from phrasemine.runtime.errors import PhrasemineError, unknown
from phrasemine.runtime.kernels import Array
from phrasemine.runtime.locations import real_name
from phrasemine.store.field_names import unused
from phrasemine.store.snapshot import Snapshot

SAME_IDS = ("replace", "add")
_FIRST_REAL_ID = 100  # whole numbers that start lower are taken for row numbers
_PART = r"#\d+$"  # the number of a paragraph in its text, or of a mail in its mailbox
_FILE_NAME = rf"(?i)\.({'|'.join(READERS)})(\.(gz|bz2|xz|zst))?$"
_ADVICE = (
    "Nothing was changed. Pass `same_ids='replace'` if they are the same documents, or "
    "`same_ids='add'` to keep both."
)


def check_same_ids(same_ids: str | None) -> None:
    if same_ids not in (None, *SAME_IDS):
        raise unknown("thing to do with the same ids", str(same_ids), SAME_IDS)


def whole_ids(snapshot: Snapshot) -> pl.Series:
    """For each document; for a paragraph, that of the text that it was cut from."""
    is_split = snapshot.manifest["settings"]["split"]
    return snapshot.ids.str.replace(_PART, "") if is_split else snapshot.ids


def _summary(ids: pl.Series, origins: pl.DataFrame, text_keys: Array) -> pl.DataFrame:
    """A row for each whole document."""
    table = origins.with_columns(id=ids, text=text_keys)
    whole = table.group_by("id", maintain_order=True)
    return whole.agg(pl.first("file", "row"), pl.sum("text"))


def _pairs(new: pl.DataFrame, old: pl.DataFrame, on: list[str], is_sure: pl.Expr) -> pl.DataFrame:
    joined = new.join(old, on, suffix="_old", coalesce=False, maintain_order="left")
    is_same = pl.col("text") == pl.col("text_old")
    return joined.select("id", "id_old", "file", is_same=is_same, is_sure=is_sure.fill_null(False))


def _by_file(new: pl.DataFrame, old: pl.DataFrame) -> pl.DataFrame:
    """Files that are one document each, by whatever path they were named."""
    files = new.filter(row=0)
    is_mail = pl.col("file").str.contains(_PART)  # its number in a mailbox is a row number
    recorded = _pairs(files, old.filter(row=0), ["file"], ~is_mail)
    if files.is_empty():
        return recorded
    # Where no file is recorded, the id may be a path, though of another working folder.
    unrecorded = old.filter(pl.col("file").is_null() & pl.col("id").str.contains(".", literal=True))
    guesses = [real_name(Path(one)) if os.path.isfile(one) else None for one in unrecorded["id"]]
    unrecorded = unrecorded.with_columns(file=pl.Series(guesses, dtype=pl.String))
    return pl.concat([recorded, _pairs(files, unrecorded, ["file"], pl.lit(False))])


def _bare(ids: pl.Expr) -> pl.Expr:
    """Without the number of a part, or the .0 that a column of floats gives a whole number."""
    return ids.str.replace(r"(#\d+)+$", "").str.replace(r"\.0$", "")


def _by_id(new: pl.DataFrame, old: pl.DataFrame) -> pl.DataFrame:
    bare = _bare(pl.col("id"))
    all_ids = pl.concat([new.select(bare), old.select(bare)]).to_series()
    numbers = all_ids.cast(pl.UInt64, strict=False)
    is_row_number = bare.str.contains("^[0-9]+$") & (numbers < _FIRST_REAL_ID).any()
    is_generated = bare.str.contains(GENERATED)
    is_path = pl.col("row").eq_missing(0) | pl.col("row_old").eq_missing(0)
    # An export has files' names as plain ids. A URL is the same wherever it is read.
    is_file_name = bare.str.contains(_FILE_NAME) & ~bare.str.contains("://", literal=True)
    return _pairs(new, old, ["id"], ~(is_row_number | is_generated | is_path | is_file_name))


def _by_text(new: pl.DataFrame, old: pl.DataFrame) -> pl.DataFrame:
    """Rows without ids, of a file that mostly says what it said when it was last indexed.

    Rows may have moved, so the first row with some text meets the first that had it, and so on.
    """
    old = old.filter(pl.col("id").str.contains(GENERATED), pl.col("row") > 0)
    # Several files may have had this name in turn. The rows of the last one are met first.
    is_latest = pl.struct("file", "row").is_last_distinct()
    old = old.sort(~is_latest, maintain_order=True)
    occurrence = pl.int_range(pl.len()).over("file", "text").alias("occurrence")
    keys = ["file", "text", "occurrence"]
    pairs = _pairs(new.with_columns(occurrence), old.with_columns(occurrence), keys, pl.lit(False))
    new_sizes = new.group_by("file").agg(n_new=pl.len())
    old_sizes = old.group_by("file").agg(n_old=pl.n_unique("row"))
    sized = pairs.join(new_sizes.join(old_sizes, "file"), "file", maintain_order="left")
    is_mostly_same = 2 * pl.len().over("file") > pl.min_horizontal("n_new", "n_old")
    return sized.filter(is_mostly_same).select(pairs.columns)


def _textless_pairs(
    snapshot: Snapshot, textless: pl.DataFrame, new: pl.DataFrame, old: pl.DataFrame
) -> pl.DataFrame:
    """Rows without text in a file of documents: they may be empty documents, and not labels."""
    rows = with_origins(textless).select(pl.col("id").str.strip_chars(), file=ORIGIN, row=ROW)
    source = pl.col("file").str.replace(_PART, "")
    rows = rows.join(new, on=source, how="semi", nulls_equal=True)
    # They match a document that has no text either.
    has_words = whole_ids(snapshot).filter(snapshot.shards.doc_words > 0)
    is_same = ~pl.col("id").is_in(has_words.implode())
    rows = rows.with_columns(text=pl.lit(None, new["text"].dtype))
    pairs = _by_id(pl.concat([new, rows], how="diagonal"), old)
    return pairs.join(rows, "id", how="semi").with_columns(is_same=is_same)


def _refuse_doubts(named: pl.DataFrame, rows: pl.DataFrame) -> None:
    if len(doubtful := named.filter(~pl.col("is_sure"), ~pl.col("is_same"))):
        raise PhrasemineError(
            f"The index has other texts under {len(doubtful):,} of these ids, such as "
            f"{doubtful['id'][0]!r}, and a row number, a generated id or a file's name does not "
            f"tell one document from another. {_ADVICE}"
        )
    if len(rows):
        raise PhrasemineError(
            f"The index has {len(rows):,} rows of {rows['file'][0]} already, and they have no ids. "
            f"{_ADVICE}"
        )


def identified(
    snapshot: Snapshot,
    table: pl.DataFrame,
    text_keys: Array,
    textless: pl.DataFrame,
    same_ids: str | None,
) -> tuple[pl.DataFrame, int]:
    """New rows under their final ids, so that a known id means the known document.

    With them comes the highest number that a generated id has had. `textless` has the source's
    other rows, which name known documents.
    """
    given = table["id"].cast(pl.String).str.strip_chars().drop_nulls().implode()
    table, generated = with_generated(table, snapshot.manifest["generated"])
    check_distinct(table)
    old = _summary(whole_ids(snapshot), snapshot.origins, snapshot.shards.text_keys)
    new = _summary(table["id"], table.select(file=ORIGIN, row=ROW), text_keys)
    if same_ids == "add":
        return _under_new_ids(table, old["id"], generated)
    named = pl.concat([_by_file(new, old), _by_id(new, old)]).unique("id", keep="first")
    rows = _by_text(new.filter(~pl.col("id").is_in(given)), old)
    if same_ids is None:
        questioned = [named]
        if len(textless):
            questioned.append(_textless_pairs(snapshot, textless, new, old))
        _refuse_doubts(pl.concat(questioned).sort("id"), rows)
    pairs = pl.concat([named, rows])
    table = table.with_columns(pl.col("id").replace(pairs["id"], pairs["id_old"]))
    check_distinct(table)
    return table, generated


def _under_new_ids(
    table: pl.DataFrame, taken: pl.Series, generated: int
) -> tuple[pl.DataFrame, int]:
    """Rows whose ids are taken get generated ones, and keep their own as a field."""
    is_taken = table["id"].is_in(taken.implode())
    if not is_taken.any():
        return table, generated
    own = table["id"].set(~is_taken, None).alias(unused("source_id", table.columns))
    return with_generated(table.with_columns(own, table["id"].set(is_taken, None)), generated)
