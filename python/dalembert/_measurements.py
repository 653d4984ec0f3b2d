"""The data of a fit."""

from __future__ import annotations

import os
from collections.abc import Mapping
from typing import Any

import numpy as np

from ._messages import refusal, warn
from ._request import Path

Samples = list[tuple[str, float, list[tuple[float, float]]]]

_RENAME = "name it as in `Model.columns`; to measure anything else, add that to the model's `outputs`"


def measurements(data: Any, weights: Mapping[str, float], columns: list[str]) -> Samples | tuple[Path, list[Any]]:
    """Leave a file to the library's reader. Of a table, give each measured column's name, weight and samples."""
    for name in (name for name, weight in weights.items() if np.ndim(weight) > 0):
        raise refusal(f"the weight of `{name}` is an array", "give one number for the whole column")
    if isinstance(data, str | os.PathLike):
        return data, list(weights.items())
    if not hasattr(data, "keys"):
        raise TypeError(f"the data are a {type(data).__name__}; give a CSV file, a DataFrame or a dictionary of arrays")
    is_series = getattr(data, "ndim", None) == 1
    table = {data.name: data} if is_series else dict(data)
    if str(getattr(getattr(data, "index", None), "name", None)).lower() in ("t", "time"):
        table.setdefault(data.index.name, data.index)
    clock = next((name for name in ("t", "time", "Time", "TIME") if name in table), None)
    if clock is None:
        raise refusal("the data have no column `t`", "give the time of each row, in seconds from the model's start")
    times = _numbers(clock, table.pop(clock))

    measured = [name for name in table if name in columns]
    unknown = ", ".join(f"`{name}`" for name in table if name not in columns)
    if not measured:
        raise refusal(
            f"no column of the data is a column of the model: they have {unknown or 'only the time'}", _RENAME
        )
    if unknown:
        warn(f"the model has no column {unknown}, so the fit leaves that out\n  = {_RENAME}")
    for name in weights.keys() - measured:
        raise refusal(f"`{name}` is not a measured column", f"choose from {', '.join(measured)}")

    samples: Samples = []
    for name in (name for name in measured if weights.get(name) != 0):
        values = _numbers(name, table[name])
        if values.shape != times.shape:
            raise refusal(
                f"`{name}` has {len(values)} rows, and `{clock}` has {len(times)}", "give NaN where it has none"
            )
        filled = ~np.isnan(values)
        pairs = zip(times[filled].tolist(), values[filled].tolist(), strict=True)
        samples.append((name, weights.get(name, 1.0), list(pairs)))
    return samples


def _numbers(name: str, cells: Any) -> np.typing.NDArray[np.float64]:
    """Dates and durations would turn into counts of nanoseconds."""
    remedy = "give one number for each row, with times in seconds"
    try:
        array = np.asarray(cells)
        if array.ndim == 1 and array.dtype.kind not in "mMc":
            values = np.asarray(cells, dtype=float)
            return np.where(cells.mask, np.nan, values) if isinstance(cells, np.ma.MaskedArray) else values
    except (TypeError, ValueError) as error:
        raise refusal(f"`{name}` is not a column of numbers: {error}", remedy) from None
    raise refusal(f"`{name}` is not a column of numbers", remedy)
