"""`sentiment`: each document's verdict, or the phrases of each pole."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
import polars as pl

from phrasemine.analyses.sentiment.leaning import Leaning, leaning_of
from phrasemine.analyses.sentiment.seeds import Seeds, seeds_for
from phrasemine.analyses.sentiment.turney import PUBLISHED_SEEDS, Turney
from phrasemine.analyses.top.top import Request, note_shortfall, phrase_table
from phrasemine.counts.contrast import Contrast
from phrasemine.counts.streams import batches
from phrasemine.counts.totals import Totals
from phrasemine.lang.languages import ENGLISH
from phrasemine.query.slices import Slice
from phrasemine.readable.candidates import Wishes
from phrasemine.runtime import notes, threads
from phrasemine.runtime.errors import PhrasemineError, unknown
from phrasemine.store.snapshot import Snapshot
from phrasemine.store.text import with_fields

type Judge = Leaning | Turney
POLES = {"positive": 1, "negative": -1}
_LEAST_OPPOSED = 10  # with fewer documents of the other pole, the rest of the collection joins them


def judge_of(snapshot: Snapshot, method: str, seeds: Seeds) -> Judge:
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
class Judged:
    judge: Judge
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


def verdicts(judged: Judged, show: Sequence[str], k: int | None) -> pl.DataFrame:
    scores = judged.table["score"].to_numpy()
    docs = judged.inside.docs
    notes.inform(
        f"Of {notes.plural(len(docs), 'document')}, {(scores > 0).mean():.0%} are positive and "
        f"{(scores < 0).mean():.0%} negative."
    )
    return with_fields(judged.judge.snapshot, judged.table[:k], docs[:k], show)


def pole_phrases(judged: Judged, wishes: Wishes) -> pl.DataFrame:
    """What the documents of each pole say that those of the other don't."""
    judge, inside = judged.judge, judged.inside
    snapshot, tables = judge.snapshot, []
    if isinstance(judge, Turney):
        rated = judge.phrases(inside.docs).sort(-pl.col("score").abs(), -pl.col("docs"), "phrase")
        sides = (
            rated.filter(pl.col("score") * sign > 0).insert_column(1, pl.lit(pole).alias("side"))
            for pole, sign in POLES.items()
        )
        return pl.concat(side[: wishes.k] for side in sides)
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
            table = phrase_table(contrast, Request(wishes)).with_columns(pl.col("score") * sign)
            note_shortfall(len(table), wishes, f"the {pole} documents")
            tables.append(table.insert_column(1, pl.lit(pole).alias("side")))
    if not tables:
        raise PhrasemineError("The documents all lean the same way, or none does. Try keyphrases.")
    return pl.concat(tables, how="diagonal")
