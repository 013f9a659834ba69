import re

import planted
import pytest

import phrasemine as pm

HOSTILE = "</script><script>alert(1)</script>"


@pytest.fixture(scope="module")
def index():
    rows = planted.records(('late "R&D" OR delivery ' + HOSTILE, 60), others=[("great value", 50)])
    for number, row in enumerate(rows):
        row |= {"year": 2000 + number // 40, "shop": HOSTILE if number % 2 else "plain"}
    return pm.build(rows)


@pytest.mark.parametrize(
    "arguments",
    [
        ["top", "group:in"],
        ["top", "group:in", "--raw"],
        ["top", "group:in", "--explain"],
        ["top", "group:in", "--quotes", "--min-words", "3"],
        ["top", "group:in", "--by", "shop", "--against", "group:out"],
        ["compare", "group:in", "group:out"],
        ["trends", "--over", "year"],
        ["keyphrases", "group:in"],
        ["count", "delivery"],
        ["count", "delivery", "year:2001", "--by", "shop"],
        ["count", "delivery", "--by", "year", "--every", "2"],
    ],
    ids=" ".join,
)
def test_a_report_stands_alone_and_cites_its_rows(index, run, tmp_path, arguments):
    path = tmp_path / "report.html"
    assert run(arguments[0], index.path, *arguments[1:], "-o", path)[:2] == (0, "")
    page = path.read_text(encoding="utf-8")
    assert HOSTILE not in page
    assert "Plotly.newPlot" in page
    text = re.sub(r"<script.*?</script>", "", page, flags=re.DOTALL)
    assert not re.search(r'(src|href)="[^#]', text)
    assert re.search(r"<mark>[^<]*(delivery|late)[^<]*</mark>.*<cite>\[in\d+\]</cite>", text)
    assert "400 documents" in text


def test_a_notebook_gets_the_same_figures(index):
    report = index.report("top", "group:in", against="group:out", k=1)
    assert report.table.equals(index.top("group:in", against="group:out", k=1))
    assert [bars.x for bars in report.figure.data] == [(0.3,), (0.0,)]
    assert report.question == "What sets “group:in” apart from “group:out”?"
    assert report._repr_html_().startswith("<iframe sandbox")


def test_an_empty_answer_carries_its_note(index):
    assert "more than chance" in index.report("top", "shop:plain").html()


def test_each_query_of_a_count_is_drawn_at_every_group_shown():
    years = {"war": [2001, 2003, 2003, 2003, 2002, 2002], "peace": [2000, 2000, 2000, 2001, 2001]}
    index = pm.build(
        [{"text": word, "year": y} for word in years for y in years[word]], text="text"
    )
    war, peace = index.report("count", "war", "peace", by="year", k=2).figure.data
    assert index.count("war", by="year", k=9)["group"].to_list() == [2003, 2002, 2001, 2000]
    assert war.x == peace.x == (2000, 2001, 2002, 2003)
    assert (war.y, peace.y) == ((0, pytest.approx(1 / 3), 1, 1), (1, pytest.approx(2 / 3), 0, 0))


def test_a_report_of_counts_checks_its_options():
    with pytest.raises(pm.PhrasemineError, match="`by=` must be a string"):
        pm.build(texts=["tea"]).report("count", "tea", by=5)
