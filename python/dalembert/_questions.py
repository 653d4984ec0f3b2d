"""The questions that take derivatives of runs, and their answers."""

from __future__ import annotations

import base64
import html
import json
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

from . import _native
from ._answers import Named, Printed
from ._messages import Message, SimulationError, refusal
from ._progress import Progress, showing
from ._request import Amount, Names, Path, Request, count, names
from ._simulation import Simulation
from ._table import Table, look_up

Range: TypeAlias = Mapping[str, tuple[float, float, int]]
Bounded: TypeAlias = Names | Mapping[str, tuple[Amount | None, Amount | None] | None]


@dataclass(frozen=True, repr=False, eq=False)
class Drawn(Printed):
    """An answer that has pictures, which a notebook shows."""

    _figures: _native.Figures | None = field(kw_only=True)

    def charts(self) -> dict[str, bytes]:
        """Draw its pictures, as PNG files by their names. A copy or a pickle has none."""
        return dict(self._figures.charts()) if self._figures is not None else {}

    def __getstate__(self) -> dict[str, Any]:
        return vars(self) | {"_figures": None}

    def _repr_html_(self) -> str:
        return with_charts(self._text, self.charts())


def with_charts(text: str, charts: Mapping[str, bytes]) -> str:
    images = (
        f'<img alt="{html.escape(name)}" style="width: 50em; max-width: 100%" '
        f'src="data:image/png;base64,{base64.b64encode(png).decode()}">'
        for name, png in charts.items()
    )
    return f"<pre>{html.escape(text)}</pre><div>{''.join(images)}</div>"


@dataclass(frozen=True, repr=False, eq=False)
class Gradient(Drawn):
    """Some measures of a run, and their derivatives. `gradient["y"]["h"]` is that of `y` by `h`."""

    values: dict[str, float]
    gradient: dict[str, dict[str, float]]

    def __getitem__(self, measure: str) -> dict[str, float]:
        return look_up(self.gradient, measure, "one of the measures")

    @property
    def jacobian(self) -> NDArray[np.float64]:
        """The derivatives, with a row for each measure and a column for each name."""
        return np.array([list(row.values()) for row in self.gradient.values()])


@dataclass(frozen=True, repr=False, eq=False)
class Orbit(Drawn, Named):
    """A periodic motion. `orbit["x"]` is a column just after the section, or at the start of the period."""

    period: float
    state: dict[str, float]
    multipliers: NDArray[np.complex128]
    """What a period multiplies small disturbances by, descending in size."""
    stable: bool
    samples: Table
    """Every column, at several hundred times over one period."""
    simulation: Simulation
    """The model on the orbit, at time 0."""

    def _values(self) -> dict[str, float]:
        return self.state


@dataclass(frozen=True)
class BranchPoint:
    """A rest pose or an orbit, at one value of the parameter. `point["x"]` is the value of a column there."""

    value: float
    branch: int
    columns: dict[str, float]
    stable: bool | None
    """None at a bifurcation."""
    kind: str | None
    """At a bifurcation: `fold`, `branch`, `hopf`, `period_doubling`, `torus` or `grazing`."""
    period: float | None
    multipliers: NDArray[np.complex128]

    def __getitem__(self, name: str) -> float:
        return look_up(self.columns, name, "a column")


@dataclass(frozen=True, repr=False, eq=False)
class Branches(Drawn):
    """Rest poses or orbits as a parameter changes, in order along each branch, and where their stability changes."""

    points: list[BranchPoint]
    bifurcations: list[BranchPoint]


@dataclass(frozen=True, repr=False, eq=False)
class Lyapunov(Drawn):
    """The mean rates at which small disturbances grow over a run."""

    exponents: NDArray[np.float64]
    """In 1/s, descending."""


@dataclass(frozen=True)
class Requirement:
    """A constraint, with the values of its two sides in the run that checked the result."""

    constraint: str
    left: float
    right: float
    met: bool


@dataclass(frozen=True, repr=False, eq=False)
class Optimum(Drawn, Named):
    """The best values found. `optimum["k"]` is one of them."""

    parameters: dict[str, float]
    """It can be given as `set`."""
    controls: dict[str, NDArray[np.float64]]
    """Each control's value at each of the `times`."""
    times: NDArray[np.float64]
    objective: float
    constraints: list[Requirement]
    converged: bool
    """Whether no small change that keeps the constraints does better."""
    history: NDArray[np.float64]
    """A row for each iteration: the objective, and the most that any constraint was missed by."""

    def _values(self) -> dict[str, float]:
        return self.parameters


@dataclass(frozen=True)
class Inquiry:
    """A model with a request, and what is to be shown of the work."""

    model: _native.Model
    request: Request
    out: Path | None
    progress: Progress

    def _ask(self, label: str, question: Any) -> tuple[dict[str, Any], dict[str, Any], Any, list[list[float]]]:
        """Give the JSON, the keywords of any answer, and its simulation and rows if it has them."""
        with showing(self.progress, label) as show:
            (document, text), figures, simulation, rows = _native.ask(self.model, self.request, question, show)
        if self.out is not None:
            figures.write(self.out)
        return json.loads(document), {"_text": text, "_figures": figures}, simulation, rows

    def gradient(self, of: Names, by: Names) -> Gradient:
        found, common, *_ = self._ask("gradient", (names(of), names(by)))
        return Gradient(found["values"], found["gradient"], **common)

    def lyapunov(self) -> Lyapunov:
        found, common, *_ = self._ask("lyapunov", None)
        return Lyapunov(np.array(found["exponents"], dtype=float), **common)

    def orbit(self, recurrence: Any) -> Orbit:
        found, common, start, rows = self._ask("orbit", (recurrence, None))
        units = dict(start.model().units)
        samples = Table(self.model.name, dict(zip(units, np.array(rows).T, strict=True)), units)
        multipliers, simulation = _complex(found["multipliers"]), Simulation(start, self.request)
        return Orbit(found["period"], found["state"], multipliers, found["stable"], samples, simulation, **common)

    def branches(self, vary: Range, recurrence: Any = None) -> Branches:
        ranges = list(vary.items()) if isinstance(vary, Mapping) else []
        if len(ranges) != 1 or not isinstance(ranges[0][1], tuple) or len(ranges[0][1]) != 3:
            raise refusal("`vary` is not one range", 'give its ends and its count in a tuple, as in {"k": (1, 9, 17)}')
        name, (first, last, many) = ranges[0]
        axis = (name, float(first), float(last), count("the count", many))
        found, common, *_ = self._ask("branches", axis if recurrence is None else (recurrence, axis))
        return Branches([*map(_point, found["points"])], [*map(_point, found["bifurcations"])], **common)

    def optimum(
        self, objective: tuple[bool, str], free: Bounded, controls: tuple[Bounded, int], such_that: Names
    ) -> Optimum:
        aims = (*objective, _bounded(free), (_bounded(controls[0]), count("knots", controls[1])), names(such_that))
        found, common, _, history = self._ask("optimize", aims)
        optimum = Optimum(
            parameters=found["parameters"],
            controls={name: np.array(values) for name, values in found.get("controls", {}).items()},
            times=np.array(found.get("times", []), dtype=float),
            objective=found["objective"],
            constraints=[Requirement(**each) for each in found["constraints"]],
            converged=found["converged"],
            history=np.array(history),
            **common,
        )
        for missed in (each.constraint for each in optimum.constraints if not each.met):
            cause = f"the best values found miss the constraint `{missed}`"
            remedy = "widen the bounds or loosen it; the search is local, so other first values may do, with `set`"
            error = SimulationError(f"{cause}\n  = {remedy}")
            error.messages, error.optimum = [Message(cause, remedy)], optimum
            raise error
        return optimum


def recurrence(section: str | None, returns: int, period: Amount | None, ignore: Names) -> Any:
    """Give what makes a motion periodic, as the compiled module takes it."""
    if (section is None) == (period is None) or (section is None and returns != 1):
        raise refusal("an orbit needs a `section`, with any `returns`, or else a `period`", "give one of the two")
    return (None if section is None else (section, count("returns", returns)), str(period), names(ignore))


def _bounded(given: Bounded) -> list[str]:
    if not isinstance(given, Mapping):
        return names(given)
    texts = []
    for name, bounds in given.items():
        if bounds is not None and np.array(bounds, dtype=object).shape != (2,):
            raise refusal(
                f"the bounds of `{name}` are {bounds}", "give the least and the greatest; a first value goes in `set`"
            )
        texts.append(
            f"{name}="
            + ":".join(
                "" if bound is None else str(bound) for bound in (bounds if bounds is not None else (None, None))
            )
        )
    return texts


def _complex(pairs: list[list[float]]) -> NDArray[np.complex128]:
    return np.array([complex(*pair) for pair in pairs], dtype=complex)


def _point(found: dict[str, Any]) -> BranchPoint:
    columns, multipliers = found.get("columns") or found["state"], _complex(found.get("multipliers", []))
    stable, kind, period = (found.get(key) for key in ("stable", "kind", "period"))
    return BranchPoint(found["value"], found.get("branch", 0), columns, stable, kind, period, multipliers)
