"""`sentiment`: each document's verdict, or the phrases of each pole."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
import polars as pl

from phrasemine.analyses.sentiment.leaning import Leaning, leaning_of
from phrasemine.analyses.sentiment.seeds import Seeds, seeds_for
from phrasemine.analyses.sentiment.turney import PUBLISHED_SEEDS, Turney
from phrasemine.counts.contrast import Contrast
from phrasemine.counts.totals import Totals
from phrasemine.lang.languages import ENGLISH
from phrasemine.query.slices import Slice
from phrasemine.readable.options import Counting, ListOptions
from phrasemine.readable.remarks import note_shortfall
from phrasemine.readable.steps import readable_list
from phrasemine.runtime import notes, threads
from phrasemine.runtime.errors import PhrasemineError, unknown
from phrasemine.store.shards import batches
from phrasemine.store.snapshot import Snapshot
from phrasemine.store.text import with_fields

type SentimentModel = Leaning | Turney
POLES = {"positive": 1, "negative": -1}
_LEAST_OPPOSED = 10  # with fewer documents of the other pole, the rest of the collection joins them


def model_for(snapshot: Snapshot, method: str, seeds: Seeds) -> SentimentModel:
    if method.lower() == "turney":
        return Turney(snapshot, seeds if any(seeds) else PUBLISHED_SEEDS)
    if method.lower() != "default":
        raise unknown("method", method, ["default", "turney"])
    if any(seeds):
        return leaning_of(snapshot, seeds)
    return leaning_of(
        snapshot, None if snapshot.language == ENGLISH else seeds_for(snapshot.language)
    )


@dataclass(frozen=True)
class ScoredSlice:
    judge: SentimentModel
    inside: Slice

    @cached_property
    def table(self) -> pl.DataFrame:
        """Each document's id, score, leaning and phrases."""
        snapshot, docs = self.judge.snapshot, self.inside.docs
        parts = list(threads.spread(self.judge.judge, batches(snapshot.shards, docs)))
        scores = np.concatenate([part.scores for part in parts])
        leanings = pl.Series("leaning", ["negative", "neutral", "positive"])
        return pl.DataFrame(
            [
                snapshot.ids.gather(docs),
                pl.Series("score", scores),
                leanings.gather(np.sign(scores).astype(int) + 1),
                pl.concat(part.phrases for part in parts),
            ]
        )


def verdicts(judged: ScoredSlice, show: Sequence[str], k: int | None) -> pl.DataFrame:
    scores = judged.table["score"].to_numpy()
    docs = judged.inside.docs
    notes.inform(
        f"Of {notes.plural(len(docs), 'document')}, {(scores > 0).mean():.0%} are positive and "
        f"{(scores < 0).mean():.0%} negative."
    )
    return with_fields(judged.judge.snapshot, judged.table[:k], docs[:k], show)


def pole_phrases(judged: ScoredSlice, options: ListOptions) -> pl.DataFrame:
    """What the documents of each pole say that those of the other don't."""
    judge, inside = judged.judge, judged.inside
    snapshot, tables = judge.snapshot, []
    if isinstance(judge, Turney):
        rated = judge.phrases(inside.docs).sort(-pl.col("score").abs(), -pl.col("docs"), "phrase")
        sides = (
            rated.filter(pl.col("score") * sign > 0).insert_column(1, pl.lit(pole).alias("side"))
            for pole, sign in POLES.items()
        )
        return pl.concat(side[: options.k] for side in sides)
    signs = np.zeros(snapshot.n_docs)
    signs[inside.docs] = np.sign(judged.table["score"].to_numpy())
    if judge.votes.any():  # documents far from both poles would bring in their own subjects
        signs *= signs == np.sign(judge.votes)
    for pole, sign in POLES.items():
        is_opposed = (signs == -sign).sum() >= _LEAST_OPPOSED
        contrast = Contrast(
            replace(inside, mask=signs == sign),
            Totals(snapshot, signs.nonzero()[0] if is_opposed else None),
        )
        if contrast.n and contrast.m:
            table = readable_list(contrast, Counting(), options).with_columns(
                pl.col("score") * sign
            )
            note_shortfall(len(table), options, contrast, f"the {pole} documents")
            tables.append(table.insert_column(1, pl.lit(pole).alias("side")))
    if not tables:
        raise PhrasemineError("The documents all lean the same way, or none does. Try keyphrases.")
    return pl.concat(tables, how="diagonal")
