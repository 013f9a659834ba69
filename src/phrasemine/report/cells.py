"""How a table's values are written for a reader."""

from typing import Any

_BARS = "\u2581\u2582\u2583\u2584\u2585\u2586\u2587\u2588"
_MOST_BARS = 40
_SHARES = ("share", "background_share", "share_a", "share_b")


def _is_series(column: str, value: Any) -> bool:
    """A user's field may have that name too, but its lists hold text."""
    return column == "series" and isinstance(value, list) and isinstance([*value, 0][0], float)


def cell_text(column: str, value: Any) -> str:
    if value is None:
        return ""
    if _is_series(column, value):
        step = -(-len(value) // _MOST_BARS)
        highest = max(value) or 1
        peaks = (max(value[at : at + step]) for at in range(0, len(value), step))
        return "".join(_BARS[round(7 * peak / highest)] for peak in peaks)
    if isinstance(value, list):
        return "; ".join(map(str, value))
    if isinstance(value, float) and column in _SHARES and 0 <= value <= 1:
        if 0 < value < 0.001:
            return f"{value:.2%}" if value >= 0.0001 else "<0.01%"
        return f"{value:.1%}"
    if column in ("group", "period", "start", "end") or "year" in column.lower():
        return str(value)
    if isinstance(value, float):
        return f"{value:,.1f}" if abs(value) >= 10 else f"{value:.3g}"
    return f"{value:,}" if isinstance(value, int) else str(value)
