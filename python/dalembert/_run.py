"""The results of one run."""

from __future__ import annotations

import json
from copy import deepcopy
from functools import cached_property
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

from . import _native
from ._messages import require
from ._questions import with_charts
from ._request import Names, Request, names
from ._simulation import Event, Simulation, events
from ._table import Table

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure

_MOST_MARKS = 300
"""More events than this would hide the curves."""


class Run(Table):
    """The rows, the events and the summary of one run, which `Model.run` makes. `run["theta"]` is a NumPy array."""

    summary: dict[str, Any]
    """What `summary.json` holds: the counts, the audit, and the `final`, `min`, `max` and `rms` of each column."""

    def __init__(self, results: _native.Results, request: Request) -> None:
        self._results: _native.Results | None = results
        self._end = Simulation(results.simulation(), request)
        model = self._end._inner.model()
        super().__init__(model.name, {name: results.column(name) for name, _ in model.units}, dict(model.units))
        self._variables = model.positions or model.states
        summary, self._text = results.summary()
        self.summary = json.loads(summary)

    @property
    def t(self) -> NDArray[np.float64]:
        """The time of each row."""
        return self["t"]

    @cached_property
    def events(self) -> list[Event]:
        """The impacts and all other events, in order."""
        assert self._results is not None, "a pickle holds its events"
        return events(self._end._inner.model(), self._results.events())

    def save(self) -> str:
        """Give the JSON of the last state. To go on from there, pass the run itself as `resume`."""
        return self._saved

    @cached_property
    def _saved(self) -> str:
        return self._end.save()

    def charts(self) -> dict[str, bytes]:
        """Draw the model's own plots and the usual charts, as PNG files by their names. A pickled run has none."""
        return dict(self._results.charts()) if self._results is not None else {}

    def plot(self, *columns: Names, x: str = "t", ax: Axes | None = None) -> Figure:
        """Draw columns with matplotlib, by default the positions. Against time, the events are marked.

        There is a panel for each unit, unless `ax` is given to draw in.
        """
        panels: dict[str, list[str]] = {}
        chosen = [name for each in columns for name in names(each)] or self._variables
        for column in chosen:
            panels.setdefault(self._units.get(column, "") if ax is None else "", []).append(column)
        curves = {column: (self[x], self[column]) for column in chosen}
        if ax is None:
            size = (7, 1.6 + 2 * len(panels))
            subplots = require("matplotlib.pyplot").subplots
            _, axes = subplots(len(panels), sharex=True, squeeze=False, figsize=size, layout="constrained")
            all_axes = list(axes[:, 0])
            all_axes[0].set_title(self._name, parse_math=False)
        else:
            all_axes = [ax]
        times = sorted({event.t for event in self.events}) if x == "t" else []
        for each, (unit, shown) in zip(all_axes, panels.items(), strict=True):
            lines = [each.plot(*curves[column], label=column)[0] for column in shown]
            each.set_ylabel(self._label(shown[0]) if len(shown) == 1 else unit)
            if len(shown) > 1:
                each.legend(handles=lines, loc="upper left", bbox_to_anchor=(1, 1), ncols=1 + len(shown) // 12)
            if 0 < len(times) <= _MOST_MARKS:
                each.vlines(times, 0, 1, transform=each.get_xaxis_transform(), color="0.85", linewidth=0.6, zorder=0)
        all_axes[-1].set_xlabel(self._label(x))
        figure: Figure = all_axes[0].figure
        return figure

    def __copy__(self) -> Run:
        twin = Run.__new__(Run)
        vars(twin).update(vars(self))
        return twin

    def __deepcopy__(self, memo: dict[int, Any]) -> Run:
        twin = self.__copy__()
        vars(twin).update({key: deepcopy(value, memo) for key, value in vars(self).items() if key != "_results"})
        return twin

    def __getstate__(self) -> dict[str, Any]:
        # The model stays behind, so that a run is quick to receive.
        return vars(self) | {"events": self.events, "_saved": self._saved, "_results": None, "_end": None}

    def __repr__(self) -> str:
        return self._text

    def _repr_html_(self) -> str:
        return with_charts(self._text, self.charts())
