"""Save a collection in each format, and time the build from it. Best of three.

    python benchmarks/readers.py CORPUS.jsonl.zst

Tables hold the whole collection; folders hold 1,000 files of five documents each.
"""

import logging
import sys
import tempfile
import textwrap
from pathlib import Path

import fpdf
import polars as pl
from main_job import seconds

import phrasemine as pm

sys.path.append(str(Path(__file__).parents[1] / "tests"))
from documents import DOCUMENTS

WRITERS = {
    "jsonl": pl.DataFrame.write_ndjson,
    "csv": pl.DataFrame.write_csv,
    "json": pl.DataFrame.write_json,
    "parquet": pl.DataFrame.write_parquet,
    "xlsx": pl.DataFrame.write_excel,
}


def as_pdf(text):
    """Wrapped here, since fpdf's own wrapping would take minutes."""
    document = fpdf.FPDF(format=(210, 2000))
    document.add_page()
    document.set_font("helvetica", size=8)
    for number, line in enumerate(textwrap.wrap(text, 120)):
        document.text(10, 10 + 4 * number, line)
    return bytes(document.output())


SAVERS = DOCUMENTS | {"pdf": as_pdf}


def report(name, source, size):
    taken = min(seconds(pm.build, source, text="text", progress=False) for _ in range(3))
    print(f"{name}: {taken:.2f} s, {size / taken / 1e6:.1f} MB of text a second")


if __name__ == "__main__":
    logging.disable(logging.WARNING)
    table = pl.read_ndjson(sys.argv[1], infer_schema_length=None)
    with tempfile.TemporaryDirectory() as scratch:
        for suffix, write in WRITERS.items():
            write(table, path := Path(scratch, f"table.{suffix}"))
            report(suffix, path, table["text"].str.len_bytes().sum())
        plain = table["text"][:5_000].str.replace_all(r"<br />|[^ -~]|[<&]", " ")
        texts = ["\n\n".join(plain[at : at + 5]) for at in range(0, len(plain), 5)]
        for suffix in ("txt", "html", "pdf", "docx", "eml"):
            (folder := Path(scratch, suffix)).mkdir()
            for number, text in enumerate(texts):
                (folder / f"{number}.{suffix}").write_bytes(SAVERS[suffix](text))
            report(suffix, folder, sum(map(len, texts)))
