"""Many runs over a grid of values."""

from __future__ import annotations

import math
from collections.abc import Mapping
from typing import TYPE_CHECKING, TypeAlias, cast

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _native
from ._messages import refusal, require, warn
from ._table import Table

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure

Grid: TypeAlias = list[tuple[str, NDArray[np.float64]]]
Rows: TypeAlias = tuple[list[tuple[str, NDArray[np.float64]]], list[str | None], str | None, list[tuple[str, str]]]
"""Some rows of a sweep: the columns, each run's error, the first failure, and the warnings by their kinds."""

_MOST_WARNINGS = 5


def grid(vary: Mapping[str, ArrayLike]) -> Grid:
    """Check that each name has a list of numbers."""
    if not isinstance(vary, Mapping) or not vary:
        raise refusal("the sweep varies nothing", 'give each name its values, as in {"k": [1, 2, 5]}')
    axes = [(name, np.array(values, ndmin=1)) for name, values in vary.items()]
    for name, values in axes:
        if values.ndim != 1 or values.dtype.kind not in "fiub":
            raise refusal(f"the values of `{name}` are not a list of numbers", "give a list, or use numpy.linspace")
    return [(name, values.astype(float)) for name, values in axes]


def size(axes: Grid) -> int:
    return math.prod(len(values) for _, values in axes)


class Sweep(Table):
    """A row for each run of `Model.sweep`, with the columns of `sweep.csv`. The last name to vary changes fastest.

    A run that failed has `status` "failed", its cause in `run.error`, and NaN for its results.
    """

    shape: tuple[int, ...]
    """How many values each name took, so `table["x"].reshape(table.shape)` is a grid."""

    def __init__(self, model: _native.Model, axes: Grid, chunks: list[Rows]) -> None:
        headings = [heading for heading, _ in chunks[0][0]]
        numbers = [(name, np.concatenate([chunk[0][i][1] for chunk in chunks])) for i, name in enumerate(headings)]
        errors = np.array([error or "" for chunk in chunks for error in chunk[1]], dtype=object)
        status = np.where(errors == "", "ok", "failed")
        columns = [*numbers[: len(axes)], ("status", status), *numbers[len(axes) :], ("run.error", errors)]
        units = dict(model.units)
        units |= {f"{of}({name})": unit for name, unit in units.items() for of in ("min", "max", "rms", "initial")}
        super().__init__(model.name, dict(columns), units)
        self._axes = [(heading, values) for heading, (_, values) in zip(headings, axes, strict=False)]
        self.shape = tuple(len(values) for _, values in axes)

    def plot(self, column: str, ax: Axes | None = None) -> Figure:
        """Draw a column with matplotlib: as a line if one name varies, and as a map if two do."""
        values, axes = self[column].reshape(self.shape).squeeze(), [it for it in self._axes if len(it[1]) > 1]
        if len(axes) not in (1, 2):
            raise refusal(f"a sweep over {len(axes)} values has no picture", "vary one or two")
        ax = ax or require("matplotlib.pyplot").subplots(layout="constrained")[1]
        order = [np.argsort(points) for _, points in axes]
        places = [points[each] for (_, points), each in zip(axes, order, strict=True)]
        if len(axes) == 1:
            ax.plot(places[0], values[order[0]], marker="." if len(values) <= 40 else None)
            ax.set_ylabel(self._label(column))
        else:
            mesh = ax.pcolormesh(*places, values[np.ix_(*order)].T, shading="nearest")
            ax.figure.colorbar(mesh, ax=ax, label=self._label(column))
            ax.set_ylabel(self._label(axes[1][0]))
        ax.set_xlabel(self._label(axes[0][0]))
        ax.set_title(self._name, parse_math=False)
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
