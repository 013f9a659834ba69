"""Make the shipped model of keywords, from training splits and CiteULike-180.

python scripts/make_keyword_model.py DATA
"""

import sys

import polars as pl

from phrasemine.analyses.keywords.model import ANY_LANGUAGE, KeywordModel
from phrasemine.analyses.keywords.pages import page_of
from phrasemine.analyses.keywords.sources import ExternalData
from phrasemine.analyses.keywords.training import ONE_LANGUAGE, Training, examples_of
from phrasemine.store import models

# Each set's weight for English, and for other languages. KPCrowd's labels are loose. In abstracts
# most runs between stop words are keywords, which misleads a model that knows no word classes.
WEIGHTS = {
    "inspec": (1, 0.1),
    "semeval2010": (2, 2),
    "kpcrowd": (0.15, 0.5),
    "citeulike180": (0.3, 1),
}
SOURCE = (
    "Training splits of Inspec (Hulth 2003; data kindly supplied by The IET), SemEval-2010 "
    "(Kim et al.) and KPCrowd (Marujo et al. 2012); CiteULike-180 (Medelyan et al. 2009)"
)


def examples(data, name):
    table = pl.read_ndjson(f"{data}/kp_{name}.jsonl.zst")
    rows = (table if name == "citeulike180" else table.filter(split="train")).to_dicts()
    pages = (page_of(row["id"], row, row["keyphrases"]) for row in rows)
    return examples_of(pages, "en", ExternalData())


sets, scorers = {name: examples(sys.argv[1], name) for name in WEIGHTS}, {}
for column, (language, without) in enumerate({"en": (), ANY_LANGUAGE: ONE_LANGUAGE}.items()):
    every = [one._replace(weight=WEIGHTS[name][column]) for name in sets for one in sets[name]]
    scorers[language] = Training(without=without).scorer(every)
KeywordModel(scorers, source=SOURCE, for_publishers=True).save(models.SHIPPED / "keywords.npz")
