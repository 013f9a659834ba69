"""Pages through the first three stages."""

from typing import NamedTuple

from phrasemine.analyses.keywords.candidates import Candidates, candidates_of
from phrasemine.analyses.keywords.features import Features, features_of
from phrasemine.analyses.keywords.pages import Page
from phrasemine.analyses.keywords.sources import ExternalData
from phrasemine.analyses.keywords.words import Batch, batch_of


class PageCandidates(NamedTuple):
    """Some pages of one language."""

    pages: list[Page]
    language: str
    batch: Batch
    found: Candidates
    features: Features


def described(pages: list[Page], language: str, external: ExternalData) -> PageCandidates | None:
    batch = batch_of([part for page in pages for part in page.parts], language)
    found = candidates_of(batch.text)
    return (
        PageCandidates(pages, language, batch, found, features_of(batch, found, external, language))
        if len(found.keys)
        else None
    )
