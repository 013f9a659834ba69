import json
import math
from collections import Counter

import oracle
import planted
import pytest

import phrasemine as pm


def uses_in(records):
    uses = sum((oracle.uses(record["text"]) for record in records), start=Counter())
    return uses, sum(count for phrase, count in uses.items() if " " not in phrase)


def signed_g2(a, b, n, m):
    return math.copysign(oracle.g2(a, b, n, m), a / n - b / m)


PAIRS = {
    "blrt": lambda xy, x, y, n: signed_g2(xy, y - xy, x, n - x),
    "pmi": lambda xy, x, y, n: math.log2((xy / n) / (x / n * y / n)),
    "npmi": lambda xy, x, y, n: math.log((xy / n) / (x / n * y / n)) / -math.log(xy / n),
    "t": lambda xy, x, y, n: (xy / n - x / n * y / n) / math.sqrt(xy / n / n),
    "dice": lambda xy, x, y, n: 2 * xy / (x + y),
    "scp": lambda xy, x, y, n: (xy / x) * (xy / y),
}


def expected(phrase, foreground, background, method, variant):
    (uses, n) = foreground
    (others, m) = background
    words = phrase.split()
    p = uses[phrase] / n
    p1 = math.prod(uses[word] / n for word in words)
    q1 = math.prod((others[word] + 0.5) / (m + 1) for word in words)
    informativeness = {
        "ngram": p * math.log(p / (0.9 * others[phrase] / m + 0.1 * q1)),
        "unigram": p1 * math.log(p1 / q1),
        "combined": p * math.log(p / q1) - p * math.log(p / p1),
        None: signed_g2(uses[phrase], others[phrase], n, m),
    }[variant]
    if method == "kl":
        return p * math.log(p / p1) + informativeness, p * math.log(p / p1), informativeness
    splits = [(" ".join(words[:-1]), words[-1]), (words[0], " ".join(words[1:]))]
    phraseness = min(PAIRS[method](uses[phrase], uses[x], uses[y], n) for x, y in splits)
    return phraseness + informativeness * (method == "blrt"), phraseness, informativeness


RECORDS = oracle.random_records(7, 150, n_words=25)
INSIDE = [record for record in RECORDS if record["group"] == "a"]
OUTSIDE = [record for record in RECORDS if record["group"] != "a"]


@pytest.mark.parametrize(
    ("method", "variant"),
    [("kl", "ngram"), ("kl", "unigram"), ("kl", "combined"), ("blrt", None)]
    + [(method, "ngram") for method in ("pmi", "npmi", "t", "dice", "scp")],
)
def test_every_score_equals_a_slow_calculation(method, variant):
    sides = (uses_in(INSIDE), uses_in(OUTSIDE))
    options = {"method": method, "variant": variant}
    every = {p: expected(p, *sides, method, variant) for p in sides[0][0] if " " in p}
    # The other index's dictionary lacks its rare phrases, which must be counted all the same.
    other = pm.build(OUTSIDE, min_docs=8)
    for table in (
        pm.build(RECORDS, min_docs=1).keyphrases("group:a", raw=True, **options),
        pm.build(INSIDE, min_docs=1).keyphrases(background=other.path, raw=True, **options),
    ):
        for phrase, *figures in table.select(table.columns[:4]).rows():
            assert figures == pytest.approx(every[phrase])
        best = sorted((figures[0] for figures in every.values()), reverse=True)[:20]
        assert table["score"].to_list() == pytest.approx(best)


def test_the_list_is_whole_and_free_of_signatures():
    name = "Royal Society for the Prevention of Cruelty to Animals"
    rows = planted.records(("electric motor", 60), (name, 20), ("of the", 90))
    rows[:80] = [row | {"text": row["text"] + "\n--\nAnn Leeds"} for row in rows[:80]]
    index = pm.build(rows)
    for background in ("rest", "general"):
        table = index.keyphrases("group:in", background=background, k=2)
        assert set(table["phrase"]) == {"electric motor", name}
        assert table["score"].equals(table["phraseness"] + table["informativeness"])


def test_general_frequencies_favour_the_unusual():
    index = planted.index(("last year", 50), ("torque converter", 50))
    assert index.keyphrases(k=2)["phrase"].to_list() == ["torque converter", "last year"]


def test_the_combiner_learns_what_the_labels_prefer(tmp_path):
    """Phrases of both groups hold together as well, but say nothing about the slice."""
    own = [(f"own{letter} thing{letter}", 12) for letter in "abcdef"]
    common = [(f"common{letter} stuff{letter}", 60) for letter in "abcdef"]
    index = planted.index(*own, *common, others=common)
    labels = [{"phrase": text, "label": "own" in text} for text, _ in own[:4] + common[:4]]
    (tmp_path / "labels.jsonl").write_text("\n".join(map(json.dumps, labels)))
    assert index.keyphrases("group:in", method="blrt", raw=True)["phrase"][0].startswith("common")
    table = index.keyphrases("group:in", method="blrt", labels=tmp_path / "labels.jsonl", k=6)
    assert set(table["phrase"]) == {text for text, _ in own}
    assert table["score"].is_between(0.5, 1).all()
    with pytest.raises(pm.PhrasemineError, match="both good and bad"):
        index.keyphrases(labels={"owna thinga": True})
