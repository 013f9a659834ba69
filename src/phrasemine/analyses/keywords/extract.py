"""`keywords`: each page's best candidates, as written and without near-repeats."""

import itertools
from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass

import numpy as np
import polars as pl

from phrasemine.analyses.keywords.choice import best_candidates
from phrasemine.analyses.keywords.described import PageCandidates, described
from phrasemine.analyses.keywords.model import KeywordModel
from phrasemine.analyses.keywords.pages import PARTS, Page
from phrasemine.analyses.keywords.scorer import Scorer, probability
from phrasemine.analyses.keywords.sources import ExternalData
from phrasemine.analyses.keywords.words import FUNCTION
from phrasemine.runtime import notes, threads
from phrasemine.runtime.kernels import Array, offsets_of
from phrasemine.text.markup import readable
from phrasemine.text.terms import tidy
from phrasemine.text.token import GAP_SENTENCE

_BATCH_CHARACTERS = 120_000
_BATCHES_AT_ONCE = 32
_REASONS = 3
_SCHEMA = {"id": pl.String, "phrase": pl.String, "score": pl.Float64, "uses": pl.Int64}
_SCHEMA |= {"field": pl.String, "start": pl.Int64, "end": pl.Int64}


def by_language(pages: Iterable[Page], language: str | None) -> Iterator[tuple[list[Page], str]]:
    """Consecutive pages of one language."""
    for own, alike in itertools.groupby(pages, lambda page: language or page.language):
        batch, size = [], 0
        for page in alike:
            batch.append(page)
            if (size := size + len(page.parts[1]) + 50) > _BATCH_CHARACTERS:
                yield batch, own
                batch, size = [], 0
        if batch:
            yield batch, own


def _uses_to_show(read: PageCandidates) -> Array:
    """Each candidate's first use in the middle of a sentence, where capitals mean something."""
    found, text = read.found, read.batch.text
    shown = np.full(len(found.keys), np.iinfo(np.int64).max)
    size = len(found.owners)
    is_plain = (text.fields[found.starts] % len(PARTS) == 1) & (
        text.gaps[found.starts] < GAP_SENTENCE
    )
    np.minimum.at(shown, found.owners, np.arange(size) + size * ~is_plain)
    return shown % size


def _reasons(
    scorer: Scorer, read: PageCandidates, matrix: Array, odds: Array, chosen: Array
) -> list[str]:
    """What each keyword's log-odds would lose if a group of its features were typical."""
    groups = [name.partition(":")[0] for name in scorer.names]
    gains = defaultdict(list)
    for group in dict.fromkeys(groups):
        changed = np.where((np.array(groups) == group)[:, None], scorer.typical[:, None], matrix)
        for row, gain in enumerate((odds - scorer.log_odds(changed, read.found))[chosen].tolist()):
            gains[row].append((-gain, group))
    return [
        ", ".join(f"{group} {-loss:+.1f}" for loss, group in sorted(own)[:_REASONS] if loss < -0.05)
        for own in gains.values()
    ]


@dataclass(frozen=True)
class Extractor:
    model: KeywordModel
    external: ExternalData
    k: int
    restrict: bool = False
    explain: bool = False

    def ranked(self, read: PageCandidates) -> tuple[Array, Array, Array, Array]:
        """What `best_candidates` gives; all candidates' log-odds, and their features."""
        scorer = self.model.scorer_for(read.language)
        odds = scorer.log_odds(matrix := scorer.matrix(read.features, read.found), read.found)
        allowed = (
            np.where(read.features.of_candidates["queries: found"], odds, -np.inf)
            if self.restrict
            else odds
        )
        return (
            *best_candidates(read, allowed, self.k, for_publishers=self.model.for_publishers),
            odds,
            matrix,
        )

    def _rows(self, work: tuple[list[Page], str]) -> list[tuple[object, ...]]:
        if (read := described(*work, self.external)) is None:
            return []
        (chosen, rated, odds, matrix) = self.ranked(read)
        batch = read.batch
        found = read.found
        uses = _uses_to_show(read)[chosen]
        fields = batch.text.fields[found.starts[uses]]
        openings = np.append(0, batch.ends[batch.text.tags > FUNCTION] + 1)[fields]
        spans = np.stack([batch.starts[found.starts[uses]], batch.ends[found.ends[uses] - 1]])
        if not batch.content.isascii():
            before = offsets_of(np.frombuffer(batch.content, np.uint8) & 0xC0 != 0x80)
            spans, openings = before[spans], before[openings]
        rows: list[tuple[object, ...]] = []
        figures = zip(
            probability(odds[rated]).tolist(), read.features.counts[chosen].tolist(), strict=True
        )
        for field, (start, end), own in zip(
            fields.tolist(), (spans - openings).T.tolist(), figures, strict=True
        ):
            page = read.pages[field // len(PARTS)]
            part = field % len(PARTS)
            shift, name = (
                max(one for one in page.fields if one[0] <= start) if part else (0, "title")
            )
            rows.append(
                (
                    page.id,
                    tidy(readable(page.parts[part][start:end])),
                    *own,
                    name,
                    start - shift,
                    end - shift,
                )
            )
        if self.explain:
            reasons = _reasons(self.model.scorer_for(read.language), read, matrix, odds, rated)
            return [(*row, why) for row, why in zip(rows, reasons, strict=True)]
        return rows

    def table(self, pages: Iterable[Page], language: str | None) -> pl.DataFrame:
        schema = _SCHEMA | ({"why": pl.String} if self.explain else {})
        work = by_language(pages, language)
        rows = list[tuple[object, ...]]()
        total = 0
        while some := list(itertools.islice(work, _BATCHES_AT_ONCE)):
            total += sum(len(own) for own, _ in some)
            rows += itertools.chain.from_iterable(threads.spread(self._rows, some))
        if without := total - len({row[0] for row in rows}):
            notes.inform(f"No keyword was found in {notes.plural(without, 'document')}.")
        return pl.DataFrame(
            dict(zip(schema, zip(*rows, strict=True), strict=True)) if rows else None, schema
        )
