"""A model of keywords: its scorers by language, and the query log that it was trained with."""

import functools
import os
from dataclasses import dataclass

from phrasemine.analyses.keywords.scorer import Scorer
from phrasemine.analyses.keywords.sources import QueryLog
from phrasemine.runtime import errors
from phrasemine.runtime.errors import PhrasemineError
from phrasemine.store import models

KIND = "keywords"
ANY_LANGUAGE = "any"


@dataclass(frozen=True)
class KeywordModel:
    """What `train` learned. Pass it, or the file that `save` writes, as `model=`."""

    scorers: dict[str, Scorer]
    log: QueryLog | None = None
    source: str = ""
    needs_index: bool = False
    for_publishers: bool = False  # no parts of names or lone adjectives, whatever the labels say

    def scorer_for(self, language: str) -> Scorer:
        return self.scorers.get(language) or self.scorers[ANY_LANGUAGE]

    def save(self, path: str | os.PathLike[str]) -> None:
        """Write the model to the file `path`.

        Example:
            >>> rows = [{"text": "News of wind farms today.", "keywords": ["wind farms"]}] * 30
            >>> pm.train(rows).save("keywords.model")
        """
        about = {}
        arrays = (
            {}
            if self.log is None
            else {f"log.{name}": array for name, array in self.log._asdict().items()}
        )
        for language, scorer in self.scorers.items():
            about[language], own = scorer.stored(language)
            arrays |= own
        models.save(
            path,
            models.Stored(
                KIND,
                {
                    "scorers": about,
                    "source": self.source,
                    "needs_index": self.needs_index,
                    "for_publishers": self.for_publishers,
                },
                arrays,
            ),
        )


def _restored(stored: models.Stored) -> KeywordModel:
    _, about, arrays = stored
    scorers = {
        language: Scorer.restored(language, own, arrays)
        for language, own in about["scorers"].items()
    }
    log = QueryLog(arrays["log.keys"], arrays["log.counts"]) if "log.keys" in arrays else None
    return KeywordModel(
        scorers, log, about["source"], about["needs_index"], about["for_publishers"]
    )


@functools.cache
def _shipped() -> KeywordModel:
    return _restored(models.shipped(KIND))


def model_of(given: object) -> KeywordModel:
    if given is None or isinstance(given, KeywordModel):
        return given or _shipped()
    if not isinstance(given, str | os.PathLike):
        raise PhrasemineError("A model is a path, or what pm.train returned.")
    with errors.about(given):
        return _restored(models.load(given, KIND))
