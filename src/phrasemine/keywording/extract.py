"""`keywords`: each page's best candidates, as written and without near-repeats."""

import itertools
from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
import polars as pl

from phrasemine import threads
from phrasemine.kernels import Array, inlined, kernel, offsets_of
from phrasemine.keywording.candidates import SENTENCE, Candidates, candidates_of
from phrasemine.keywording.features import Features, features_of
from phrasemine.keywording.model import KeywordModel
from phrasemine.keywording.pages import PARTS, Page
from phrasemine.keywording.scorer import Scorer, probability
from phrasemine.keywording.sources import Outside
from phrasemine.keywording.words import (
    ADJECTIVE,
    ADVERB,
    FUNCTION,
    PARTICIPLE,
    Batch,
    Text,
    batch_of,
)
from phrasemine.phrases.passages import readable

_BATCH_CHARACTERS, _BATCHES_AT_ONCE = 120_000, 32
_OVERLAP = 0.5  # the share of a candidate's uses that better keywords may touch
_REASONS = 3
_SCHEMA = {"id": pl.String, "phrase": pl.String, "score": pl.Float64, "uses": pl.Int64}
_SCHEMA |= {"field": pl.String, "start": pl.Int64, "end": pl.Int64}


class Described(NamedTuple):
    """Some pages of one language, through the first three stages."""

    pages: list[Page]
    language: str
    batch: Batch
    found: Candidates
    features: Features


def described(pages: list[Page], language: str, outside: Outside) -> Described | None:
    batch = batch_of([part for page in pages for part in page.parts], language)
    found = candidates_of(batch.text)
    return (
        Described(pages, language, batch, found, features_of(batch, found, outside))
        if len(found.keys)
        else None
    )


def batches(pages: Iterable[Page], language: str | None) -> Iterator[tuple[list[Page], str]]:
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


@inlined
def _words_within(text: Text, found: Candidates, one: int, other: int) -> bool:
    """Whether another candidate has each content word of one."""
    one, other = found.firsts[one], found.firsts[other]
    for at in range(found.starts[one], found.ends[one]):
        is_there = text.tags[at] == FUNCTION
        for place in range(found.starts[other], found.ends[other]):
            is_there |= text.stems[place] == text.stems[at]
        if not is_there:
            return False
    return True


@kernel
def _choose(
    text: Text,
    found: Candidates,
    uses: tuple[Array, Array],
    edges: Array,
    k: int,
    odds: Array,
    taken: Array,
    chosen: Array,
) -> int:
    """`uses` has them grouped by candidate, and `edges` each page's candidates. Uses up `odds`."""
    (order, use_starts), size = uses, 0
    for page in range(len(edges) - 1):
        first = size
        while size - first < k and edges[page] < edges[page + 1]:
            best = edges[page]
            for candidate in range(best, edges[page + 1]):
                best = candidate if odds[candidate] > odds[best] else best
            if odds[best] == -np.inf:
                break
            odds[best], own, touched = -np.inf, order[use_starts[best] : use_starts[best + 1]], 0
            is_name = True
            for use in own:
                is_touched = False
                for at in range(found.starts[use], found.ends[use]):
                    is_touched |= taken[at]
                touched += is_touched
                is_name &= text.capitals[found.starts[use]] == 1
            opening = found.starts[own[0]]
            is_word = found.ends[own[0]] == opening + 1
            is_unfit = (
                is_word and text.tags[opening] in (ADJECTIVE, PARTICIPLE, ADVERB) and not is_name
            )
            is_unfit |= touched > _OVERLAP * len(own)
            for other in chosen[first:size]:
                if _words_within(text, found, best, other):
                    is_unfit |= is_name or is_word or _words_within(text, found, other, best)
            if not is_unfit:
                chosen[size], size = best, size + 1
                for use in own:
                    for at in range(found.starts[use], found.ends[use]):
                        taken[at] = True
    return size


def best_candidates(read: Described, odds: Array, k: int) -> Array:
    found, features = read.found, read.features
    uses = np.argsort(found.owners, kind="stable"), offsets_of(features.counts)
    chosen, taken = np.empty(len(odds), np.int64), np.zeros(len(read.batch.tokens), np.bool_)
    return chosen[
        : _choose(
            read.batch.text,
            found,
            uses,
            offsets_of(np.bincount(features.pages)),
            min(k, len(odds)),
            odds.copy(),
            taken,
            chosen,
        )
    ]


def _uses_to_show(read: Described) -> Array:
    """Each candidate's first use in the middle of a sentence, where capitals mean something."""
    found, text = read.found, read.batch.text
    shown, size = np.full(len(found.keys), np.iinfo(np.int64).max), len(found.owners)
    is_plain = (text.fields[found.starts] % len(PARTS) == 1) & (text.gaps[found.starts] < SENTENCE)
    np.minimum.at(shown, found.owners, np.arange(size) + size * ~is_plain)
    return shown % size


def _reasons(
    scorer: Scorer, read: Described, matrix: Array, odds: Array, chosen: Array
) -> list[str]:
    """What each keyword's log-odds would lose if a group of its features were typical."""
    groups, gains = [name.partition(":")[0] for name in scorer.names], defaultdict(list)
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
    outside: Outside
    k: int
    restrict: bool = False
    explain: bool = False

    def ranked(self, read: Described) -> tuple[Array, Array, Array]:
        """The chosen candidates; all candidates' log-odds, and their features."""
        scorer = self.model.scorer_for(read.language)
        odds = scorer.log_odds(matrix := scorer.matrix(read.features, read.found), read.found)
        allowed = (
            np.where(read.features.of_candidates["queries: found"], odds, -np.inf)
            if self.restrict
            else odds
        )
        return best_candidates(read, allowed, self.k), odds, matrix

    def _rows(self, work: tuple[list[Page], str]) -> list[tuple[object, ...]]:
        if (read := described(*work, self.outside)) is None:
            return []
        (chosen, odds, matrix), batch, found = self.ranked(read), read.batch, read.found
        uses = _uses_to_show(read)[chosen]
        fields = batch.text.fields[found.starts[uses]]
        openings = np.append(0, batch.ends[batch.text.tags > FUNCTION] + 1)[fields]
        spans = np.stack([batch.starts[found.starts[uses]], batch.ends[found.ends[uses] - 1]])
        if not batch.content.isascii():
            before = offsets_of(np.frombuffer(batch.content, np.uint8) & 0xC0 != 0x80)
            spans, openings = before[spans], before[openings]
        rows: list[tuple[object, ...]] = []
        figures = zip(
            probability(odds[chosen]).tolist(), read.features.counts[chosen].tolist(), strict=True
        )
        for field, (start, end), own in zip(
            fields.tolist(), (spans - openings).T.tolist(), figures, strict=True
        ):
            page, part = read.pages[field // len(PARTS)], field % len(PARTS)
            rows.append(
                (page.id, readable(page.parts[part][start:end]), *own, PARTS[part], start, end)
            )
        if self.explain:
            reasons = _reasons(self.model.scorer_for(read.language), read, matrix, odds, chosen)
            return [(*row, why) for row, why in zip(rows, reasons, strict=True)]
        return rows

    def table(self, pages: Iterable[Page], language: str | None) -> pl.DataFrame:
        schema, work = (
            _SCHEMA | ({"why": pl.String} if self.explain else {}),
            batches(pages, language),
        )
        rows: list[tuple[object, ...]] = []
        while some := list(itertools.islice(work, _BATCHES_AT_ONCE)):
            rows += itertools.chain.from_iterable(threads.spread(self._rows, some))
        return pl.DataFrame(
            dict(zip(schema, zip(*rows, strict=True), strict=True)) if rows else None, schema
        )
