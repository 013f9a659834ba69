"""What a readable list left out, and why."""

import numpy as np
import polars as pl

from phrasemine.counts.contrast import Contrast
from phrasemine.counts.lookup import Terms
from phrasemine.counts.phrase_counts import PhraseCounts
from phrasemine.readable import shape
from phrasemine.readable.candidates import Candidate
from phrasemine.readable.keyness import Keyness
from phrasemine.readable.options import Counting, ListOptions
from phrasemine.readable.raw import best_phrases
from phrasemine.readable.selection import LeftOut, Selection
from phrasemine.readable.steps import chosen_rows
from phrasemine.readable.table import list_table, written_forms
from phrasemine.stats import scores
from phrasemine.text.trie import terms_in

_RAW_ROWS = 40


def _never_considered(keyness: Keyness, with_copies: PhraseCounts) -> list[LeftOut]:
    """The best phrases of the raw list, as the selection would see them."""
    snapshot = keyness.counted.snapshot
    phrases, _ = best_phrases(with_copies, scores.g2, _RAW_ROWS)
    rows = terms_in(snapshot.trie, phrases, snapshot.max_words)
    counts = keyness.counted.of_phrases(phrases)
    forms, _ = shape.describe(snapshot, rows, abstract=False)
    values = keyness.rate(counts)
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


def _left_out_table(
    selection: Selection, passed_over: list[LeftOut], keyness: Keyness
) -> pl.DataFrame:
    """The phrases that a list passed over, with the reason in the column `left_out`."""
    first: dict[Terms, LeftOut] = {}
    for one in passed_over:
        first.setdefault(one.candidate.terms, one)
    for head in selection.heads:
        first.pop(head.terms, None)
    write = keyness.counted.snapshot.vocabulary.write
    reasons = [
        one.reason.format(f'"{write(np.array([one.other], np.int32))[0]}"')
        for one in first.values()
    ]
    candidates = [one.candidate for one in first.values()]
    return pl.DataFrame(
        {
            "phrase": pl.Series(written_forms(selection, candidates), dtype=pl.String),
            **keyness.figures_of(selection, candidates),
            "left_out": pl.Series(reasons, dtype=pl.String),
        }
    )


def explained_list(
    contrast: Contrast, counting: Counting, options: ListOptions, *, examples: bool
) -> pl.DataFrame:
    """As `readable_list`, and then what it left out."""
    keyness, selection = chosen_rows(contrast, counting, options)
    rows = list_table(
        selection, keyness.figures_of(selection), examples=examples, with_variants=True
    )
    with_copies = PhraseCounts(contrast, keyness.counted.unit, counting.near, with_copies=True)
    passed_over = [*selection.left_out, *_never_considered(keyness, with_copies)]
    return pl.concat([rows, _left_out_table(selection, passed_over, keyness)], how="diagonal")
