"""Make the shipped model of keywords, from training splits and CiteULike-180.

python scripts/make_keyword_model.py DATA
"""

import sys

import polars as pl

from phrasemine import models
from phrasemine.keywording.pages import page_of
from phrasemine.keywording.sources import Outside
from phrasemine.keywording.training import Recipe, examples_of

# KPCrowd's labels are loose, and CiteULike's are tags, so they count for less.
WEIGHTS = {"inspec": 1, "semeval2010": 2, "kpcrowd": 0.15, "citeulike180": 0.3}
SOURCE = "Training splits of Inspec (Hulth 2003; data kindly supplied by The IET), SemEval-2010 (Kim et al. 2010) and KPCrowd (Marujo et al. 2012); CiteULike-180 (Medelyan et al. 2009)"


def examples(data, name):
    table = pl.read_ndjson(f"{data}/kp_{name}.jsonl.zst")
    rows = (table if name == "citeulike180" else table.filter(split="train")).to_dicts()
    pages = (page_of(row["id"], row, row["keyphrases"]) for row in rows)
    return [one._replace(weight=WEIGHTS[name]) for one in examples_of(pages, "en", Outside())]


if __name__ == "__main__":
    every = [one for name in WEIGHTS for one in examples(sys.argv[1], name)]
    Recipe().model(every, Outside(), SOURCE).save(models.SHIPPED / "keywords.npz")
