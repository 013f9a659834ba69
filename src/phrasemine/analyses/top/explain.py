"""What a readable list left out, and why."""

import numpy as np
import polars as pl

from phrasemine.counts.phrase_counts import Sides
from phrasemine.readable import shape
from phrasemine.readable.candidates import Candidate
from phrasemine.readable.keyness import Distinction
from phrasemine.readable.raw import best_phrases
from phrasemine.readable.selection import LeftOut
from phrasemine.readable.table import ReadableList
from phrasemine.stats import scores
from phrasemine.text.trie import terms_in

_RAW_ROWS = 40


def _never_considered(
    readable: ReadableList, distinction: Distinction, with_copies: Sides
) -> list[LeftOut]:
    """The best phrases of the raw list, as the selection would see them."""
    snapshot = readable.snapshot
    phrases, _ = best_phrases(with_copies, scores.g2, _RAW_ROWS)
    rows = terms_in(snapshot.trie, phrases, snapshot.max_words)
    counts = readable.sides.of_phrases(phrases)
    forms, _ = shape.describe(snapshot, rows, abstract=False)
    values = distinction.rate(counts)
    reasons = np.select(
        [
            2 * counts.scored <= with_copies.scored[phrases],
            forms == shape.BROKEN,
            shape.weights(snapshot, phrases, rows, forms) == 0,
            values == 0,
        ],
        [
            "mostly in copied passages",
            "an address, or a function word at its edge",
            "a number at its edge",
            "chance or the length of the documents explains it",
        ],
        "ranks below the last row",
    )
    return [
        LeftOut(Candidate(-value, -count, tuple(filter(None, row)), phrase, (0, 0)), reason)
        for value, count, row, phrase, reason in zip(
            values, counts.scored, rows.tolist(), phrases.tolist(), reasons.tolist(), strict=True
        )
    ]


def left_out(readable: ReadableList, distinction: Distinction, with_copies: Sides) -> pl.DataFrame:
    """The phrases that a list passed over, with the reason in the column `left_out`."""
    vocabulary = readable.snapshot.vocabulary
    passed: dict[tuple[int, ...], LeftOut] = {}
    for one in [*readable.left_out, *_never_considered(readable, distinction, with_copies)]:
        passed.setdefault(one.candidate.terms, one)
    for row in readable.rows:
        passed.pop(row.head.terms, None)
    reasons = [
        one.reason.format(f'"{vocabulary.write(np.array([one.other], np.int32))[0]}"')
        for one in passed.values()
    ]
    candidates = [one.candidate for one in passed.values()]
    return pl.DataFrame(
        {
            "phrase": pl.Series(readable.spellings(candidates), dtype=pl.String),
            **distinction.figures(
                list(passed), readable.counts(candidates), [one.score for one in candidates]
            ),
            "left_out": pl.Series(reasons, dtype=pl.String),
        }
    )
