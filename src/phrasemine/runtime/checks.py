"""Checks of the values that callers pass."""

import math
from collections.abc import Iterable
from typing import Any

from phrasemine.runtime.errors import PhrasemineError


def python_value(value: Any) -> Any:
    """A NumPy or pandas value as Python's own; None for any of their missing values."""
    kind = type(value)
    if kind.__name__ in ("NAType", "NaTType"):
        return None
    if kind.__name__ == "datetime64":  # in nanoseconds it would become a number
        value = value.astype("datetime64[us]")
    if hasattr(value, "tolist"):
        value = value.tolist()
    return None if isinstance(value, float) and math.isnan(value) else value


def check_at_least(least: int, **values: int | None) -> None:
    for name, value in values.items():
        if value is None or not (hasattr(value, "__index__") and value >= least):
            raise PhrasemineError(
                f"`{name}=` must be a whole number of {least} or more, not {value!r}."
            )


def check_if_given(least: int, **values: int | None) -> None:
    """For the options that may be None."""
    check_at_least(least, **{name: value for name, value in values.items() if value is not None})


def listed(value: str | Iterable[str] | None) -> tuple[str, ...]:
    """The values of an option that takes one or several."""
    is_several = isinstance(value, Iterable) and not isinstance(value, str)
    values = map(python_value, value if is_several else [value])  # type: ignore[arg-type]
    return tuple(str(one) for one in values if one is not None)


def refuse(option: str, unfit: set[str]) -> None:
    if unfit:
        raise PhrasemineError(f"{option} does not go with `{min(unfit)}=`.")
