"""Each drafted theme counted exactly, tested, and put in order."""

from dataclasses import dataclass

import numpy as np

from phrasemine.analyses.themes.evidence import LEVELS, g2_between, level_of
from phrasemine.analyses.themes.finding import Draft, drafts_of
from phrasemine.analyses.themes.groups import N_SEEDS
from phrasemine.analyses.themes.sample import Sample, sample_of
from phrasemine.counts.contrast import Contrast
from phrasemine.query.slices import slice_of
from phrasemine.runtime.kernels import Array
from phrasemine.store.snapshot import Snapshot
from phrasemine.store.text import text_of
from phrasemine.vectors.meaning import Meaning

_SPARE_DRAFTS = 4  # the exact counts may put the drafts in another order
_VERDICT_ROW = 3  # a verdict tells least, so it stands no higher
_PASSAGE_CHARACTERS = 300


@dataclass(frozen=True)
class Theme:
    name: str
    phrases: list[str]
    query: str
    example: str
    example_doc: int
    docs: int
    background_docs: int
    evidence: str
    g2: float  # of the exact counts; it orders the rows, and is no test
    is_verdict: bool
    matched: Array  # a mask of the collection's documents


def _passage(snapshot: Snapshot, sample: Sample, sentence: int) -> tuple[int, str]:
    """A sentence's document, and its text as written."""
    shards = snapshot.shards
    doc = int(sample.docs[sample.owners[sentence]])
    field = doc * shards.fields_per_doc
    first = int(sample.offsets[sentence])
    while first > (n_words := int(np.ptp(shards.field_spans[field]))):
        first -= n_words + 1
        field += 1
    text, _, spans = text_of(shards, field)
    last = first + int(sample.starts[sentence + 1] - sample.starts[sentence]) - 1
    passage = " ".join(text[spans[first, 0] : spans[last, 1]].split())
    if len(passage) > _PASSAGE_CHARACTERS:
        passage = passage[:_PASSAGE_CHARACTERS].rsplit(" ", 1)[0] + " ..."
    return doc, passage


def _evidence(
    draft: Draft, matched: Array, sides: tuple[Array, Array], is_unseen: Array, n_drafts: int
) -> str:
    """The better of two tests, so each counts twice; and never above what the counts show."""
    in_slice, in_background = sides
    exact = g2_between(matched, in_slice, in_background)
    unseen = g2_between(matched, in_slice & is_unseen, in_background & is_unseen)
    # The wordings are cross-validated, but the group was the best of all the seeds.
    on_sample = level_of(min(draft.g2, exact), 2 * N_SEEDS)
    on_rest = level_of(min(unseen, exact), 2 * n_drafts)
    return min(on_sample, on_rest, key=LEVELS.index)


def _in_order(rows: list[Theme], k: int) -> list[Theme]:
    def key(row: Theme) -> tuple[int, float, int]:
        is_found = row.evidence != "none"
        return LEVELS.index(row.evidence), -row.g2 * is_found, -row.docs

    ordered = sorted(rows, key=key)
    subjects = [row for row in ordered if not row.is_verdict]
    for place, row in enumerate(ordered):
        if row.is_verdict:
            subjects.insert(max(place, _VERDICT_ROW), row)
    return subjects[:k]


def themes_of(contrast: Contrast, meaning: Meaning | None, k: int) -> list[Theme]:
    """They are found on a sample, and counted in the whole index."""
    snapshot = contrast.whole.snapshot
    in_slice = contrast.inside.mask
    others = contrast.whole.mask & ~in_slice
    sample = sample_of(snapshot, in_slice, others)
    drafts = drafts_of(snapshot, sample, meaning, k + _SPARE_DRAFTS)
    is_unseen = np.ones(snapshot.n_docs, np.bool_)
    is_unseen[sample.docs] = False

    rows = []
    for draft in drafts:
        matched = slice_of(snapshot, draft.query).mask
        sentences = draft.examples[matched[sample.docs[sample.owners[draft.examples]]]]
        if not len(sentences):
            continue
        doc, example = _passage(snapshot, sample, int(sentences[0]))
        theme = Theme(
            name=draft.name,
            phrases=draft.phrases,
            query=draft.query,
            example=example,
            example_doc=doc,
            docs=int(np.count_nonzero(matched & in_slice)),
            background_docs=int(np.count_nonzero(matched & others)),
            evidence=_evidence(draft, matched, (in_slice, others), is_unseen, len(drafts)),
            g2=g2_between(matched, in_slice, others),
            is_verdict=draft.is_verdict,
            matched=matched,
        )
        rows.append(theme)
    return _in_order(rows, k)
