"""The words that stand for the two poles."""

from typing import NamedTuple

from phrasemine.lang.languages import NAMES
from phrasemine.query.places import Spans, union
from phrasemine.query.slices import phrase_spans
from phrasemine.runtime import notes
from phrasemine.runtime.errors import PhrasemineError
from phrasemine.store.snapshot import Snapshot

_BUILT_IN = {
    "de": (
        "gut* toll* super hervorragend* perfekt* empfehlenswert",
        "schlecht* enttäusch* leider mangelhaft* schrecklich* furchtbar*",
    ),
    "es": (
        "excelente* genial* perfect* maravill* encant* buen*",
        "malo mala* pésim* horrible* terrible* decepci* peor*",
    ),
    "fr": (
        "excellent* parfait* super génial* agréable* formidable*",
        "mauvais* déçu* décevant* horrible* nul nulle pire",
    ),
    "it": (
        "ottim* eccellent* perfett* fantastic* bellissim*",
        "pessim* delus* deludent* terribil* peggior*",
    ),
    "pt": ("excelente* ótim* perfeit* maravilhos* adorei", "ruim péssim* horrível decepcion* pior"),
    "ru": ("отличн* прекрасн* хорош* замечательн*", "плох* ужасн* разочаров* отвратительн*"),
    "zh": ("不错 很好 满意 喜欢 推荐", "差 失望 垃圾 糟糕 不好"),
}


class Seeds(NamedTuple):
    positive: tuple[str, ...]
    negative: tuple[str, ...]

    def uses(self, snapshot: Snapshot) -> tuple[Spans, Spans]:
        if not self.positive or not self.negative:
            raise PhrasemineError("Give seeds for both poles, with `positive=` and `negative=`.")
        if both := {seed.casefold() for seed in self.positive} & {
            seed.casefold() for seed in self.negative
        }:
            raise PhrasemineError(f"{min(both)!r} is a seed of both poles.")
        poles = []
        for pole, seeds in self._asdict().items():
            found = {seed: phrase_spans(snapshot, seed) for seed in seeds}
            unused = [seed for seed, spans in found.items() if not len(spans.starts)]
            if len(unused) == len(found):
                raise PhrasemineError(
                    f"No document has a {pole} seed: {', '.join(unused)}. Give others with "
                    f"--{pole}."
                )
            if unused:
                notes.inform(f"No document has these seeds: {', '.join(unused)}.")
            poles.append(union(list(found.values())))
        return poles[0], poles[1]


def seeds_for(language: str) -> Seeds:
    """For reviews, in a language other than English."""
    if language not in _BUILT_IN:
        raise PhrasemineError(
            f"There are no built-in seeds for {NAMES[language].title()}. Give a few words of each "
            "pole with `positive=` and `negative=`."
        )
    return Seeds(*(tuple(words.split()) for words in _BUILT_IN[language]))
