"""Many runs over a grid of values."""

from __future__ import annotations

import math
import os
import re
from collections.abc import Mapping
from dataclasses import dataclass
from numbers import Integral
from typing import TYPE_CHECKING, Any, TypeAlias, cast

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _native
from ._messages import refusal, require, warn
from ._request import count
from ._table import Table

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure

Rows: TypeAlias = tuple[list[tuple[str, NDArray[np.float64]]], list[str | None], str | None, list[tuple[str, str]]]
"""Some rows of a sweep: the columns, each run's error, the first failure, and the warnings by their kinds."""

_MOST_WARNINGS = 5
_CASES, _DRAWS = "the cases", "the draws"
"""The names of dimensions that no one name has."""
_RANDOM = re.compile(r"\s*(normal|uniform)\s*\(")
_ANY_VALUES = 'give a list, use numpy.linspace, or write "normal(MEAN, DEVIATION)" or "uniform(LOW, HIGH)"'


@dataclass(frozen=True)
class Grid:
    """What a sweep varies. A text is a distribution."""

    cases: list[tuple[str, NDArray[np.float64]]]
    axes: list[tuple[str, NDArray[np.float64] | str]]
    runs: int | None
    seed: int | None
    at_equilibrium: bool

    def dimensions(self) -> list[tuple[str, int]]:
        """Name and count each. The cases are one, and the random names are one in the place of their first."""
        counts = {_CASES: len(self.cases[0][1])} if self.cases else {}
        for name, values in self.axes:
            counts |= {_DRAWS: self.runs or 1} if isinstance(values, str) else {name: len(values)}
        return list(counts.items())

    def size(self) -> int:
        return math.prod(length for _, length in self.dimensions())


def grid(
    vary: Mapping[str, ArrayLike | str] | None,
    cases: list[tuple[str, NDArray[np.float64]]],
    runs: int | None,
    seed: int | None,
    at_equilibrium: bool,
) -> Grid:
    """Check that each name has a list of numbers or a distribution."""
    if not (vary is None or isinstance(vary, Mapping)) or not (vary or cases):
        raise refusal("the sweep varies nothing", 'give each name its values, as in {"k": [1, 2, 5]}')
    if seed is not None and not (isinstance(seed, Integral) and 0 <= int(seed) < 2**64):
        raise refusal(f"`seed` is {seed!r}", "give a whole number from 0 up to 2**64 - 1")
    axes: list[tuple[str, NDArray[np.float64] | str]] = [
        (name, values if isinstance(values, str) and _RANDOM.match(values) else _numbers(name, values, _ANY_VALUES))
        for name, values in (vary or {}).items()
    ]
    runs, seed = None if runs is None else count("runs", runs), None if seed is None else int(seed)
    return Grid(cases, axes, runs, seed, bool(at_equilibrium))


def case_columns(cases: Any, model: _native.Model) -> list[tuple[str, NDArray[np.float64]]]:
    """Read a file here, since the workers of an executor may not have it."""
    if isinstance(cases, str | os.PathLike):
        columns, warnings = model.read_cases(cases)
        for text in warnings:
            warn(text)
    elif hasattr(cases, "keys"):
        columns = list(cases.items())
    else:
        raise TypeError(f"`cases` is a {type(cases).__name__}; give a CSV file, a DataFrame or a dictionary of arrays")
    if not columns:
        raise refusal("the cases have no column", "give a name its value in each case")
    return [(str(name), _numbers(name, values, "give one number for each case")) for name, values in columns]


def _numbers(name: str, given: ArrayLike, remedy: str) -> NDArray[np.float64]:
    values = np.array(given, ndmin=1)
    if values.ndim != 1 or values.dtype.kind not in "fiub":
        raise refusal(f"the values of `{name}` are not a list of numbers", remedy)
    return values.astype(float)


class Sweep(Table):
    """A row for each run of `Model.sweep`, with the columns of `sweep.csv`. The last name to vary changes fastest.

    A run that failed has `status` "failed", its cause in `run.error`, and NaN for its results.
    """

    shape: tuple[int, ...]
    """How many values each name took, so `table["x"].reshape(table.shape)` is a grid.

    The cases are one dimension, the first. The random names are one too, in the place of their first.
    """

    def __init__(self, model: _native.Model, grid: Grid, chunks: list[Rows]) -> None:
        headings = [heading for heading, _ in chunks[0][0]]
        numbers = [(name, np.concatenate([chunk[0][i][1] for chunk in chunks])) for i, name in enumerate(headings)]
        errors = np.array([error or "" for chunk in chunks for error in chunk[1]], dtype=object)
        status = np.where(errors == "", "ok", "failed")
        varied = len(grid.cases) + len(grid.axes)
        columns = [*numbers[:varied], ("status", status), *numbers[varied:], ("run.error", errors)]
        units = dict(model.units)
        units |= {f"{of}({name})": unit for name, unit in units.items() for of in ("min", "max", "rms", "initial")}
        super().__init__(model.name, dict(columns), units)
        self.shape = tuple(length for _, length in grid.dimensions())
        self._is_random = grid.runs is not None
        heading = dict(zip((name for name, _ in grid.axes), headings[len(grid.cases) :], strict=False))
        listed = {name: values for name, values in grid.axes if not isinstance(values, str)}
        self._axes = [
            (heading.get(name, name), listed.get(name, np.arange(1.0, length + 1)))
            for name, length in grid.dimensions()
        ]

    def plot(self, column: str, ax: Axes | None = None) -> Figure:
        """Draw a column with matplotlib: a line if one name varies, a map if two do, a histogram if any is random."""
        values, axes = self[column].reshape(self.shape).squeeze(), [it for it in self._axes if len(it[1]) > 1]
        if len(axes) not in (1, 2) and not self._is_random:
            raise refusal(f"a sweep over {len(axes)} values has no picture", "vary one or two")
        ax = ax or require("matplotlib.pyplot").subplots(layout="constrained")[1]
        ax.set_title(self._name, parse_math=False)
        if self._is_random:
            values = values[np.isfinite(values)]
            # Values that differ only by rounding have no room for more than one bar.
            is_spread = values.size > 0 and np.ptp(values) > 1e-12 * np.abs(values).max()
            ax.hist(values, bins="rice" if is_spread else 1)
            ax.set(xlabel=self._label(column), ylabel="runs")
            return cast("Figure", ax.figure)
        order = [np.argsort(points) for _, points in axes]
        places = [points[each] for (_, points), each in zip(axes, order, strict=True)]
        if len(axes) == 1 and axes[0][0] == _CASES:
            ax.plot(places[0], values, "o")
            ax.set_ylabel(self._label(column))
        elif len(axes) == 1:
            ax.plot(places[0], values[order[0]], marker="." if len(values) <= 40 else None)
            ax.set_ylabel(self._label(column))
        else:
            mesh = ax.pcolormesh(*places, values[np.ix_(*order)].T, shading="nearest")
            ax.figure.colorbar(mesh, ax=ax, label=self._label(column))
            ax.set_ylabel(self._label(axes[1][0]))
        ax.set_xlabel("case" if axes[0][0] == _CASES else self._label(axes[0][0]))
        return cast("Figure", ax.figure)

    def __repr__(self) -> str:
        varied = " × ".join(f"{len(values)} of {name}" for name, values in self._axes)
        failed = np.count_nonzero(self["status"] == "failed")
        return f"{self._name}: {len(self)} runs ({varied}), {failed} failed\n  columns: {', '.join(self)}"


def tell(chunks: list[Rows]) -> None:
    """Issue the first few different warnings of the runs, and one that counts the failures."""
    first: dict[str, str] = {}
    for kind, text in (warning for chunk in chunks for warning in chunk[3]):
        first.setdefault(kind, text)
    for text in list(first.values())[:_MOST_WARNINGS]:
        warn(text)
    errors = [error for chunk in chunks for error in chunk[1]]
    failure = next((chunk[2] for chunk in chunks if chunk[2]), None)
    if failure:
        failed = len(errors) - errors.count(None)
        warn(f"{failed} of {len(errors)} runs failed; the first, {failure.removeprefix('warning: ')}")
