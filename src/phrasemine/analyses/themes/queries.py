"""Wordings written as a query that a person can read and edit."""

import os
from collections import Counter

import numpy as np

from phrasemine.analyses.themes.parts import Parts
from phrasemine.analyses.themes.sample import Sample
from phrasemine.analyses.themes.wordings import Wording
from phrasemine.analyses.themes.words import Words
from phrasemine.query.clauses import phrase_clause, word_clause
from phrasemine.runtime.kernels import Array
from phrasemine.store.vocabulary import Vocabulary

_MOST_FORMS, _LEAST_FORM_SHARE = 4, 0.05
_LEAST_PREFIX, _MOST_PREFIX_TERMS, _PREFIX_PURITY = 4, 200, 0.9


def _prefix_for(vocabulary: Vocabulary, forms: list[str], terms: Array) -> str | None:
    """One that stands for the forms, and for little but the terms that have their stem."""
    prefix = os.path.commonprefix(forms)  # noqa: RUF071  (letters are what is meant)
    if len(forms) < 2 or len(prefix) < _LEAST_PREFIX or not prefix.isalpha():
        return None
    ids, before = vocabulary.ids(prefix, prefix=True), vocabulary.uses_before
    terms = terms[(terms >= ids.start) & (terms < ids.stop)]
    purity = (before[terms + 1] - before[terms]).sum() / (before[ids.stop] - before[ids.start])
    return f"{prefix}*" if purity >= _PREFIX_PURITY and len(ids) <= _MOST_PREFIX_TERMS else None


def _forms(
    vocabulary: Vocabulary, sample: Sample, words: Words, parts: Parts, part: int, is_own: Array
) -> list[str]:
    """The ways to write a part, as the theme's own sentences have it."""
    if parts.sizes[part] > 1:
        return [phrase_clause(vocabulary.write(sample.terms[parts.tokens(part)][None])[0])]
    uses = parts.uses(part)
    uses = uses[is_own[sample.sentences[uses]]]
    counts = Counter(words.of_token[uses].tolist()).most_common(_MOST_FORMS)
    used = [word for word, count in counts if count >= _LEAST_FORM_SHARE * len(uses)]
    forms = [words.texts[word] for word in used]
    same_stem = words.terms[words.stems == words.stems[used[0]]]
    prefix = _prefix_for(vocabulary, forms, same_stem)
    return [prefix] if prefix else [word_clause(form) for form in forms]


def _any_of(forms: list[str]) -> str:
    return forms[0] if len(forms) == 1 else f"({' OR '.join(forms)})"


def query_of(
    vocabulary: Vocabulary,
    sample: Sample,
    words: Words,
    parts: Parts,
    wordings: list[Wording],
    sentences: Array,
) -> str:
    """`sentences` are those of the slice that the wordings match."""
    is_own = np.zeros(sample.n_sentences, np.bool_)
    is_own[sentences] = True
    forms = {
        part: _forms(vocabulary, sample, words, parts, part, is_own)
        for wording in wordings
        for part in wording
    }
    clauses = [form for wording in wordings if len(wording) == 1 for form in forms[wording[0]]]
    pairs = [wording for wording in wordings if len(wording) == 2]
    while pairs:  # those that share a part are written as one clause
        shared = Counter(part for pair in pairs for part in pair).most_common(1)[0][0]
        partners = [part for pair in pairs if shared in pair for part in pair if part != shared]
        others = [form for part in partners for form in forms[part]]
        clauses.append(f"{_any_of(forms[shared])} NEAR/sentence {_any_of(others)}")
        pairs = [pair for pair in pairs if shared not in pair]
    return " OR ".join(clauses)
