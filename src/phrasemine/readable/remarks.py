"""The notes that go with a list: that it is short, or that it may show another difference."""

from collections.abc import Iterator

import numpy as np

from phrasemine.counts.contrast import Contrast
from phrasemine.counts.values import value_counts
from phrasemine.query.slices import Slice
from phrasemine.readable.options import ListOptions
from phrasemine.runtime import notes
from phrasemine.stats import scores
from phrasemine.store.snapshot import Snapshot
from phrasemine.text.terms import term_of, terms_of_text

_FEW_DOCS = 100
_GLANCE_DOCS = 24
_NAMING_VALUES = 30
_CONFOUNDER_SHARE = 0.7
_CONFOUNDER_GAP = 0.35
_CONFOUNDER_G2 = 11


def _says_query(label: str, inside: Slice, snapshot: Snapshot) -> bool:
    """Whether a value has the query's own words, as the hotel "hardrock" has for "Hard Rock"."""
    asked = ["".join(term_of(spelling) for spelling, _, _ in part) for part in inside.words]
    for name, chosen in inside.values:
        if chosen.sum() == 1:
            asked.append("".join(terms_of_text(snapshot.fields[name].labels[int(chosen.argmax())])))
    words = terms_of_text(label.replace("_", " "))
    return not {*words, "".join(words)}.isdisjoint(asked)


def _confounders(contrast: Contrast) -> Iterator[str]:
    """A sentence for each other field in which a slice has one value far more than the rest."""
    docs, whole, snapshot = contrast.inside.docs, contrast.whole, contrast.whole.snapshot
    asked = {name for name, _ in contrast.inside.values}
    n = len(docs)
    m = whole.n_docs - len(docs)
    glanced = docs[:: n // _GLANCE_DOCS + 1]
    for name, field in snapshot.fields.items():
        if name in asked or name == "id" or m == 0 or n < 10:
            continue
        seen = sorted(field.hashes[glanced].tolist())
        middle = seen[len(seen) // 2]
        if not middle or seen.count(middle) < 0.6 * len(seen):  # a glance rules most fields out
            continue
        counts = value_counts(field, docs)
        if counts.max(initial=0) < _CONFOUNDER_SHARE * n:
            continue
        code = int(counts.argmax())
        a = counts[code]
        b = value_counts(field, whole.docs)[code] - counts[code]
        if b == 0 and asked and len(field.postings.values) >= _NAMING_VALUES:
            continue  # another name for what was asked: a country's name beside its code
        if (a == n and b == 0) or _says_query(field.labels[code], contrast.inside, snapshot):
            continue  # the value selects just these documents, or is what was asked for
        is_sure = scores.g2(np.array(a), np.array(b), n, m) >= _CONFOUNDER_G2
        if is_sure and a / n - b / m >= _CONFOUNDER_GAP:
            yield (
                f"{a / n:.0%} of these documents have {name} {field.labels[code][:60]!r}, "
                f"against {b / m:.0%} of the background. That may be what the list shows."
            )


def note_shortfall(
    found: int, options: ListOptions, contrast: Contrast, subject: str = "this slice"
) -> None:
    if options.given() and found < options.k:
        notes.inform(f"With these options, {notes.plural(found, 'phrase')} set {subject} apart.")
    elif found == 0 and contrast.n < _FEW_DOCS:
        notes.warn(
            f"No phrase sets {subject} apart by more than chance would: with "
            f"{notes.plural(contrast.n, 'document')}, it is too small for one wording to stand "
            "out. Try `themes`, which counts the different wordings of a thing together."
        )
    elif found == 0:
        notes.warn(
            f"No phrase sets {subject} apart by more than chance would. Try `themes`, a larger "
            "slice, or `evidence='none'` for the best phrases whatever the evidence."
        )
    elif found < options.k:
        notes.inform(
            f"Only {notes.plural(found, 'phrase')} set {subject} apart beyond chance, the query's "
            "own words aside."
        )


def note_confounders(contrast: Contrast, subject: str = "") -> None:
    for sentence in _confounders(contrast):
        notes.warn(subject + sentence)
