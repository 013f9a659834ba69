import re

import oracle
import polars as pl
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import phrasemine as pm

COLUMNS = ("id", "title", "text", "country name", "rating", "date", "tags")
ROWS = [
    (
        "a",
        "Cheap rooms",
        "The US hotel has battery life",
        "Costa Rica",
        8,
        "2020-03-01",
        ["x", "y"],
    ),
    ("b", "Life", "Tell us: batteries, life and cheap stays", "Cuba", 3.5, "2020-04-30", ["y"]),
    ("c", None, "state-of-the-art hotel, not at all cheap", "costa rica", 10, "2021-03-15", []),
    ("d", "Art", "state of the art", None, None, None, None),
]


@pytest.fixture(scope="module")
def index():
    return pm.build(pl.DataFrame(ROWS, COLUMNS, orient="row", strict=False))


def ids(index, query):
    return "".join(index.fields(query, field="id")["value"])


@pytest.mark.parametrize(
    ("query", "expected"),
    {
        "cheap life": "ab",
        '"battery life"': "a",
        "“battery life”": "a",
        '"batteries life"': "",
        '"batteries, life"': "b",
        '"state of the art"': "cd",
        "batter*": "ab",
        '"batter* life"': "a",
        "hotel OR art AND NOT cheap": "acd",
        "(hotel OR art) NOT cheap": "d",
        "NOT NOT hotel": "ac",
        "not cheap": "c",
        "=US": "a",
        "=us": "b",
        '="The US"': "a",
        "cheap NEAR hotel": "c",
        "cheap NEAR/4 hotel": "c",
        "cheap NEAR/3 hotel": "",
        '(batter* OR "the art") NEAR/1 (life OR hotel)': "abc",
        "art NEAR art": "",
        "cheap NEAR/sentence hotel": "c",
        "title:life": "b",
        "title:*": "abd",
        "text:(cheap NOT hotel)": "b",
        'country_name:"COSTA RICA"': "ac",
        '"country name":="costa rica"': "c",
        "country_name:costa": "",
        "Country_Name:*rica": "ac",
        "NOT country_name:*": "d",
        "rating:>=8": "ac",
        "rating:>8": "c",
        "rating:<8": "b",
        "rating:3.5": "b",
        "rating:[3.5 TO 8]": "ab",
        "rating:{3.5 TO *]": "ac",
        "date:2020": "ab",
        "date:2020-03": "a",
        "date:>2020-03": "bc",
        "date:<=2020-04": "ab",
        "date:[2020-04 TO 2021-03-15]": "bc",
        "tags:y": "ab",
        "tags:(x AND y)": "a",
        "id:C": "c",
        "*": "abcd",
    }.items(),
)
def test_query(index, query, expected):
    assert ids(index, query) == expected


@pytest.mark.parametrize(
    ("query", "message"),
    {
        "hotel AND": "More must follow. At character 10",
        "(hotel": "never closed",
        'a "hotel': 'This " is never closed. At character 3',
        "hotel)": "closes nothing. At character 6",
        "OR hotel": "OR cannot stand here",
        "a ratng:3": "Did you mean 'rating'? Choose from: title, text, id, country name",
        "rating:high": "takes a number",
        "date:2020-13": "takes a date",
        "tags:>3": "only numbers and dates compare",
        "rating:[1 5]": "A range is written",
        "*tery": "may only end a word",
        "ba*ry": "may only end a word",
        "(a b) NEAR c": "Only words",
        "hotel -cheap": "write NOT before",
        "rating>=8": "A field is written",
        "a && b": "AND and OR",
        '"a b"~3': "A distance",
        "'front desk'": "double quotes",
        "rating:>= 8": "must follow at once",
        "???": "holds no word",
        " ": "The query is empty",
        "NOT " * 60 + "a": "nest up to 50",
        "a " * 60_000: "up to 100,000 characters",
    }.items(),
    ids=lambda value: value[:20],
)
def test_a_wrong_query_says_what_and_where(index, query, message):
    with pytest.raises(pm.PhrasemineError, match=re.escape(message)):
        index.count(query)


def test_a_value_that_matches_nothing_gets_the_nearest(index, caplog):
    assert index.count("country_name:cubs") == 0
    assert "The nearest: 'Cuba'" in caplog.text


def test_long_integers_match_exactly():
    index = pm.build([{"text": "a", "user": 1234567890123456789 + n} for n in range(3)])
    assert index.count("user:1234567890123456790") == 1


def test_ids_and_expressions_serve_as_queries(index):
    assert ids(index, ["d", "a"]) == "ad"
    assert ids(index, pl.col("rating") > 5) == "ac"
    assert ids(index, pl.col("text").str.contains("-of-")) == "c"
    with pytest.raises(pm.PhrasemineError, match="No document has the id 'z'"):
        index.count(["a", "z"])


def test_fields_and_counts_by_group(index):
    assert index.fields("cheap", field="tags").rows() == [("tags", "y", 2), ("tags", "x", 1)]
    table = index.count("life", "rating:>5", by="tags", within="cheap")
    assert table.select("query", "group", "docs", "group_docs", "share", "uses").rows() == [
        ("life", "x", 1, 1, 1.0, 1),
        ("life", "y", 2, 2, 1.0, 3),
        ("rating:>5", "x", 1, 1, 1.0, None),
        ("rating:>5", "y", 1, 2, 0.5, None),
    ]
    assert table["uses_per_10k"][1] == pytest.approx(3 / 16 * 10_000)


WORDS = oracle.made_up_words(12)
RECORDS = oracle.random_records(5, 150, n_words=12, longest=25)
PHRASES = st.lists(st.sampled_from(WORDS), min_size=1, max_size=3).map(" ".join)


def holding(test):
    return {record["id"] for record in RECORDS if test(record["text"])}


def phrase_query(phrase):
    return f'"{phrase}"', holding(lambda text: phrase in oracle.uses(text))


def near_query(one, other, distance):
    def test(text):
        words = list(enumerate(word for run in oracle.runs(text) for word in run))
        pairs = ((i, j) for i, v in words for j, w in words if v == one and w.startswith(other))
        return any(0 < abs(i - j) <= distance for i, j in pairs)

    return f"{one} NEAR/{distance} {other}*", holding(test)


@given(
    st.lists(
        st.lists(st.lists(st.sampled_from(["Tea", "Milk", "Jam"]), min_size=1), min_size=1),
        min_size=1,
    )
)
@settings(max_examples=25)
def test_near_sentence_equals_a_scan(documents):
    texts = [" ".join(f"{', '.join(words)}!" for words in sentences) for sentences in documents]
    index = pm.build([{"id": at, "text": text} for at, text in enumerate(texts)], language="en")
    for other, least in (("Milk", 1), ("Tea", 2)):
        expected = [
            str(at)
            for at, sentences in enumerate(documents)
            if any("Tea" in words and words.count(other) >= least for words in sentences)
        ]
        assert index.export(f"tea NEAR/sentence {other}")["id"].to_list() == expected


def combined(parts):
    return st.one_of(
        st.builds(lambda a, b: (f"({a[0]} AND {b[0]})", a[1] & b[1]), parts, parts),
        st.builds(lambda a, b: (f"({a[0]} OR {b[0]})", a[1] | b[1]), parts, parts),
        st.builds(lambda a: (f"NOT {a[0]}", holding(lambda _: True) - a[1]), parts),
    )


@pytest.fixture(scope="module")
def sharded():
    return pm.build(RECORDS, memory=40_000)


NEARS = st.builds(near_query, st.sampled_from(WORDS), st.sampled_from("bdkmpz"), st.integers(1, 9))


@settings(max_examples=200)
@given(st.recursive(PHRASES.map(phrase_query) | NEARS, combined, max_leaves=4))
def test_random_queries_equal_a_scan(sharded, case):
    query, expected = case
    assert sharded.info()["shards"] > 3
    assert set(sharded.fields(query, field="id", k=999)["value"]) == expected


def test_a_date_range_may_end_in_the_last_year(index):
    assert ids(index, "date:[2020-4 TO 9999]") == "bc"
    with pytest.raises(pm.PhrasemineError, match="takes a date"):
        index.count("date:2021-02-30")


def test_ids_may_come_from_an_iterator(index):
    assert index.count(iter("abc"), by="tags")["docs"].to_list() == [1, 2]
    assert list(index.report("compare", iter("ab"), iter("cd"), raw=True)._answer.sizes) == [
        "ids a, b",
        "ids c, d",
    ]


def test_lists_of_ids_that_start_alike_stay_apart(index):
    table = index.count(list("abcd"), list("abca"))
    assert table.select("query", "docs").rows() == [
        ("ids a, b, c, ...", 4),
        ("ids a, b, c, ... (2)", 3),
    ]
