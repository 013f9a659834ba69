"""The chart that fits each kind of answer."""

import dataclasses
import html
import math
from collections.abc import Iterable, Sequence

import plotly.graph_objects as go
import polars as pl
from plotly.colors import qualitative
from plotly.subplots import make_subplots

from phrasemine.analyses.answer import Answer
from phrasemine.stats.metrics import RECALL_LEVELS

BLUE = "#2563a8"
ORANGE = "#c8651b"
GREY = "#b4bcc6"
_PALETTE = (BLUE, ORANGE, "#2f8a5b", "#8a4fa3", "#b23a48", "#6b7280")
_LEGEND_ABOVE = {"orientation": "h", "yref": "container", "y": 1, "yanchor": "top", "x": 0}
_RATE = "uses per 10,000 words"
_MOST_BARS = 40
_MOST_PANELS = 30
_PANEL_BARS = 6
_LABEL_CHARACTERS = 42


def _labels(values: Iterable[object], most: int = _LABEL_CHARACTERS) -> list[str]:
    """Plotly reads tags in a label, so they are escaped."""
    texts = (
        text if len(text) <= most else text[: most - 1] + "\u2026" for text in map(str, values)
    )
    return [html.escape(text, quote=False) for text in texts]


def _add_bars(
    figure: go.Figure,
    labels: list[str],
    series: Sequence[tuple[str, pl.Series, str]],
    legend: bool = True,
    **cell: int,
) -> None:
    """Rows are placed by number, since two may have the same label."""
    for name, values, colour in series:
        bars = go.Bar(x=values.to_list(), y=list(range(len(labels))), orientation="h")
        bars.update(name=_labels([name], 70)[0], marker_color=colour, showlegend=legend)
        figure.add_trace(bars.update(hovertext=labels, hovertemplate="%{hovertext}: %{x}"), **cell)
    ticks = {"tickvals": list(range(len(labels))), "ticktext": labels, "showgrid": False}
    ticks["ticklabelstandoff"] = 6
    figure.update_yaxes(autorange="reversed", zeroline=False, **ticks, **cell)


def _bars(labels: pl.Series, series: list[tuple[str, pl.Series, str]], title: str) -> go.Figure:
    figure = go.Figure()
    shown = [(name, values[:_MOST_BARS], c) for name, values, c in series]
    _add_bars(figure, _labels(labels[:_MOST_BARS]), shown)
    figure.update_xaxes(title=title, tickformat="~%" if title.startswith("share") else None)
    return figure.update_layout(height=130 + 26 * min(len(labels), _MOST_BARS))


def _shares(table: pl.DataFrame, sizes: dict[str, int]) -> list[tuple[str, pl.Series, str]]:
    """A raw list has only counts."""
    if "uses_per_10k" in table:
        inside, outside = table["uses_per_10k"], table["background_uses_per_10k"]
        return [("slice", inside, BLUE), ("background", outside, GREY)]
    if "share" in table:
        return [("slice", table["share"], BLUE), ("background", table["background_share"], GREY)]
    if "group_docs" in table:
        return [("group", table["docs"] / table["group_docs"], BLUE)]
    outside = table["background_docs"] / max(sizes["background"], 1)
    return [("slice", table["docs"] / sizes["slice"], BLUE), ("background", outside, GREY)]


def _panels(titles: list[str], columns: int, height: int, gap: float) -> go.Figure:
    rows = math.ceil(len(titles) / columns)
    spacing = {"vertical_spacing": 62 / (rows * height), "horizontal_spacing": gap}
    figure = make_subplots(rows, columns, subplot_titles=titles, **spacing)
    return figure.update_annotations(font_size=13).update_layout(height=rows * height + 70)


def _groups(answer: Answer, table: pl.DataFrame) -> go.Figure:
    groups = table.partition_by("group", maintain_order=True)
    largest = sorted(groups, key=lambda rows: -rows["group_docs"][0])[:_MOST_PANELS]
    figure = _panels(_labels(rows["group"][0] for rows in largest), 3, 200, 0.17)
    for place, rows in enumerate(part.head(_PANEL_BARS) for part in largest):
        labels = _labels(rows["phrase"], 22)
        series = _shares(rows, answer.sizes)
        series[0] = ("group", *series[0][1:])
        _add_bars(figure, labels, series, place == 0, row=place // 3 + 1, col=place % 3 + 1)
    tick_format = None if "uses_per_10k" in table else "~%"
    return figure.update_xaxes(tickformat=tick_format, matches="x", nticks=4)


def top(answer: Answer) -> go.Figure:
    table = answer.table
    table = table.filter(pl.col("left_out").is_null()) if "left_out" in table else table
    if "group" in table and len(table):
        return _groups(answer, table)
    title = _RATE if "uses_per_10k" in table else "share of documents"
    return _bars(table["phrase"], _shares(table, answer.sizes), title)


def themes(answer: Answer) -> go.Figure:
    if "id" in answer.table:
        counts = answer.table["theme"].drop_nulls().value_counts(sort=True)
        return _bars(counts["theme"], [("documents", counts["count"], BLUE)], "documents")
    table = answer.table.rename({"theme": "phrase"})
    return top(dataclasses.replace(answer, table=table))


def compare(answer: Answer) -> go.Figure:
    table = answer.table
    (a, b) = answer.sizes.items()
    if "uses_a" in table:
        series = [(a[0], table["uses_per_10k_a"], BLUE), (b[0], table["uses_per_10k_b"], ORANGE)]
        return _bars(table["phrase"], series, _RATE)
    series = [(a[0], table["docs_a"] / a[1], BLUE), (b[0], table["docs_b"] / b[1], ORANGE)]
    return _bars(table["phrase"], series, "share of documents")


def keyphrases(answer: Answer) -> go.Figure:
    table = answer.table
    if ((table["score"] - table["phraseness"] - table["informativeness"]).abs() > 1e-9).any():
        return _bars(table["phrase"], [("score", table["score"], BLUE)], "score")
    parts = [
        ("phraseness", table["phraseness"], BLUE),
        ("informativeness", table["informativeness"], ORANGE),
    ]
    return _bars(table["phrase"], parts, "score").update_layout(barmode="relative")


def _mark_periods(figure: go.Figure, periods: list[str], gaps: int) -> None:
    marked = periods[:: max(1, (len(periods) - 1) // gaps)]
    starts = [label.partition(" to ")[0] for label in marked]
    figure.update_xaxes(type="category", tickvals=marked, ticktext=starts, tickangle=0)


def trends(answer: Answer) -> go.Figure:
    table = answer.table.head(_MOST_PANELS).sort(
        pl.col("trend") != "rise", pl.col("trend") != "fall", maintain_order=True
    )
    colours = {"rise": BLUE, "fall": ORANGE, "burst": _PALETTE[3]}
    figure = _panels(_labels(table["phrase"], 30), 4, 150, 0.06)
    seen = set()
    periods = _labels(answer.periods)
    for place, (trend, series) in enumerate(table.select("trend", "series").rows()):
        bars = go.Bar(x=periods, y=series, name=trend, marker_color=colours[trend])
        figure.add_trace(bars.update(showlegend=trend not in seen), place // 4 + 1, place % 4 + 1)
        seen.add(trend)
    _mark_periods(figure, periods, 2)
    is_share = answer.chosen["unit"].startswith("share")
    return figure.update_yaxes(tickformat="~%" if is_share else None, nticks=4)


def count(answer: Answer) -> go.Figure:
    table = answer.table
    if table["group"].null_count():
        return _bars(table["query"], [("documents", table["share"], BLUE)], "share of documents")
    assert answer.drawn
    queries = answer.drawn().partition_by("query", maintain_order=True)
    series = [(rows["query"][0], rows["share"], _PALETTE[n % 6]) for n, rows in enumerate(queries)]
    groups = queries[0]["group"]
    if "every" not in answer.chosen and not groups.dtype.is_numeric():
        order = series[0][1].arg_sort(descending=True)
        ordered = [(name, values.gather(order), c) for name, values, c in series]
        return _bars(groups.gather(order), ordered, "share of documents")
    steps = groups.to_list() if groups.dtype.is_numeric() else _labels(groups)
    lines = [
        go.Scatter(x=steps, y=values.to_list(), name=_labels([name])[0], line_color=colour)
        for name, values, colour in series
    ]
    figure = go.Figure(lines).update_layout(height=420, showlegend=True)
    if not groups.dtype.is_numeric():
        _mark_periods(figure, steps, 10)
    return figure.update_yaxes(title="share of documents", tickformat="~%", rangemode="tozero")


def evaluate(answer: Answer) -> go.Figure:
    curve = go.Scatter(
        x=RECALL_LEVELS.tolist(), y=answer.table["series"][0].to_list(), line_color=BLUE
    )
    figure = go.Figure(curve).update_layout(height=420).update_xaxes(title="recall")
    return figure.update_yaxes(title="precision, interpolated", range=[0, 1.02])


def classify(answer: Answer) -> go.Figure:
    assert answer.drawn
    if "docs" not in (table := answer.drawn()):
        given = table["label"].explode() if table["label"].dtype == pl.List else table["label"]
        tally = given.drop_nulls().value_counts(sort=True)
        return _bars(tally["label"], [("documents", tally["count"], BLUE)], "documents")
    largest = (
        table.group_by("actual")
        .agg(pl.sum("docs"))
        .top_k(_MOST_PANELS, by=["docs", "actual"])["actual"]
        .sort()
        .to_list()
    )
    cells = {(actual, label): docs for actual, label, docs in table.rows()}
    counts = [[cells.get((actual, label), 0) for label in largest] for actual in largest]
    shares = [[count / max(sum(row), 1) for count in row] for row in counts]
    names = _labels(largest, 28)
    figure = go.Figure(
        go.Heatmap(
            z=shares,
            text=[[count or "" for count in row] for row in counts],
            texttemplate="%{text}",
            colorscale=["white", BLUE],
            showscale=False,
            hoverinfo="skip",
            zmin=0,
        )
    )
    ticks = {
        "tickvals": list(range(len(names))),
        "ticktext": names,
        "showgrid": False,
        "zeroline": False,
    }
    figure.update_xaxes(title="label given", **ticks).update_yaxes(
        title="actual label", autorange="reversed", **ticks
    )
    return figure.update_layout(height=260 + 26 * len(names))


def cluster(answer: Answer) -> go.Figure:
    assert answer.drawn
    table = answer.drawn()
    figure = go.Figure()
    names = {number: str(number) for number in table["cluster"].drop_nulls()}
    if "phrases" in answer.table:
        names = {
            number: _labels([f"{number}: {', '.join(phrases[:2])}"])[0]
            for number, phrases in answer.table.select("cluster", "phrases").rows()
        }
    if "id" in table:
        for (number,), own in table.sort("cluster").group_by("cluster", maintain_order=True):
            dots = {
                "mode": "markers",
                "marker": {
                    "size": 6,
                    "opacity": 0.7,
                    "color": qualitative.Dark24[(number - 1) % 24],
                },
            }
            figure.add_scatter(
                x=own["x"].to_list(),
                y=own["y"].to_list(),
                hovertext=_labels(own["id"]),
                name=names[number],
                hoverinfo="text+name",
                **dots,
            )
            figure.add_annotation(
                x=own["x"].median(),
                y=own["y"].median(),
                text=f"<b>{number}</b>",
                showarrow=False,
                bgcolor="white",
            )
        figure.update_xaxes(visible=False).update_yaxes(visible=False)
        return figure.update_layout(height=620, legend={"orientation": "v", "x": 1, "y": 0.9})
    for x, y in table.filter(pl.col("cluster").is_null()).select("x", "y").rows():
        figure.add_scatter(
            x=x, y=y, mode="lines", line_color=BLUE, showlegend=False, hoverinfo="skip"
        )
    places = table.drop_nulls("cluster")
    figure.update_yaxes(
        tickvals=places["y"].list.first().to_list(),
        ticktext=[names[number] for number in places["cluster"]],
        showgrid=False,
    )
    return figure.update_xaxes(title="distance").update_layout(height=140 + 28 * len(places))


CHARTS = {
    chart.__name__: chart
    for chart in (themes, top, compare, trends, keyphrases, count, evaluate, classify, cluster)
}


def figure_of(command: str, answer: Answer) -> go.Figure:
    figure = CHARTS[command](answer) if len(answer.table) else go.Figure()
    return figure.update_layout(
        template="plotly_white",
        font={"family": "system-ui, sans-serif", "size": 12, "color": "#1f2933"},
        margin={"l": 10, "r": 20, "t": 64, "b": 10},
        legend=figure.layout.legend if figure.layout.legend.x else _LEGEND_ABOVE,
        bargap=0.25,
    )
