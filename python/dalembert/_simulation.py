"""A model in motion."""

from __future__ import annotations

import json
from collections.abc import Iterable
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

from . import _answers, _native
from ._messages import ModelError, UnknownName, refusal
from ._request import Names, Request, names

if TYPE_CHECKING:
    from ._model import Model


@dataclass(frozen=True)
class Event:
    """An impact, or any other row of `events.csv`. `event["x"]` reads a field, or a value of its state."""

    t: float
    kind: str
    """`impact`, `rest`, `release`, `stick`, `slip`, `slack`, `taut`, `switch` or `event`."""
    name: str
    """The contact pair, element or event."""
    impulse: float
    """The normal impulse, if there was one, and otherwise 0."""
    energy_change: float
    state: dict[str, float]
    """The positions, rates and states just after it."""

    def __getitem__(self, name: str) -> Any:
        return (vars(self) if name in vars(self) else self.state)[name]


def events(model: _native.Model, rows: Iterable[tuple[float, str, str, float, float, list[float]]]) -> list[Event]:
    variables = model.positions + model.rates + model.states
    return [Event(*row[:5], dict(zip(variables, row[5], strict=True))) for row in rows]


@dataclass(frozen=True)
class Measure:
    """A column over the continuous motion, since `Simulation.start_measuring`."""

    min: float
    max: float
    integral: float
    rms: float


class Simulation:
    """One motion of a model, which `Model.start` makes. Read it and steer it by the names in the model.

    `simulation["x"]` is the present value of a parameter or of any column. `simulation["push"] = 1.0` changes a
    parameter, a coordinate, a rate or a state from now on, and the energy that this adds is booked as work.

    A copy goes on by itself, exactly as the original would. A pickle holds the model and the saved state, so it goes
    on to within the tolerance, with a fresh audit and no measures. Use a simulation from one thread at a time.
    """

    __slots__ = ("_inner", "_request")

    def __init__(self, inner: _native.Simulation, request: Request) -> None:
        self._inner = inner
        self._request = request

    def __getitem__(self, name: str) -> float:
        try:
            return self._inner.get(name)
        except ModelError as error:
            raise refusal(error.messages[0].cause, "`Model.columns` lists the columns", UnknownName) from None

    def __contains__(self, name: object) -> bool:
        model = self._inner.model()
        return name in model.parameters or name in dict(model.units)

    def __setitem__(self, name: str, value: float | NDArray[Any]) -> None:
        if not isinstance(value, float):
            # A gain matrix times a state is an array of one number.
            given = np.asarray(value)
            if given.size != 1 or given.dtype.kind not in "fiubO":
                raise TypeError(f"`{name}` is set to {value!r}; give one real number, in SI units")
            value = float(given.item())
        self._inner.set(name, value)

    def advance_to(self, time: float) -> str | None:
        """Integrate through all events up to exactly this time, whatever the model's `duration`.

        If an event with `stop: true` comes first, it stands there, and the result is that event's name. After Ctrl-C
        it stands where it was interrupted, and can go on.
        """
        return self._inner.advance_to(time)

    @property
    def t(self) -> float:
        """The time that it has reached."""
        return self._inner.time

    time = t

    @property
    def model(self) -> Model:
        """What it is a motion of, with the values that it was started with."""
        from ._model import Model

        return Model._of(self._inner.model())

    @property
    def events(self) -> list[Event]:
        """The events of the latest `advance_to`."""
        rows = self._inner.events()
        return events(self._inner.model(), rows) if rows else []

    @property
    def columns(self) -> dict[str, float]:
        """The present value of every column. They are worked out together, so read this once if you need several."""
        return {name: value for (name, _), value in zip(self._inner.model().units, self._inner.columns(), strict=True)}

    @property
    def audit(self) -> dict[str, Any]:
        """The cost and the accuracy so far, under the keys that a run's summary has."""
        audit: dict[str, Any] = json.loads(self._inner.audit())
        return audit

    @property
    def warnings(self) -> list[str]:
        """All that it has warned of, with the present counts and times."""
        return self._inner.warnings()

    def accelerations(self) -> NDArray[np.float64]:
        """Give the time derivatives of `Model.rates`, under all forces, constraints and closed contacts."""
        return np.array(self._inner.accelerations())

    def mass_matrix(self) -> NDArray[np.float64]:
        """Give the mass matrix at the present pose, in the order of `Model.rates`."""
        rows = self._inner.mass_matrix()
        if rows is None:
            raise refusal("the mass matrix is too large to derive", "use a model with fewer coordinates")
        return np.array(rows).reshape(len(rows), len(rows))

    def start_measuring(self, columns: Names) -> None:
        """Measure these columns from now on, and forget what was measured before."""
        self._inner.start_measuring(names(columns))

    def measure(self, column: str) -> Measure:
        """Give the extremes, the integral and the root mean square of a column that is being measured."""
        return Measure(*self._inner.measure(column))

    def linearize(self, inputs: Names = (), outputs: Names = ()) -> _answers.Linearization:
        """Give the linear model about the present state. `inputs` are parameters, and `outputs` are columns."""
        return _answers.linearization(self._inner.linearize(names(inputs), names(outputs)))

    def save(self) -> str:
        """Give the JSON that `Model.resume` or `--resume` needs to go on from here."""
        return self._inner.save()

    def copy(self) -> Simulation:
        """Give a twin, on which a controller can try out what it might do."""
        return Simulation(self._inner.copy(), self._request)

    __copy__ = copy

    def __deepcopy__(self, memo: dict[int, Any]) -> Simulation:
        return self.copy()

    def __getstate__(self) -> dict[str, Any]:
        # The state holds the values, and they may have changed since they were set.
        return {"model": self.model, "request": vars(replace(self._request, values=[], saved=self.save()))}

    def __setstate__(self, state: dict[str, Any]) -> None:
        self._request = Request(**state["request"])
        self._inner = state["model"]._inner.start(self._request, False)

    def __repr__(self) -> str:
        return f"<Simulation of {self._inner.model().name} at t = {self.t:.9g}>"
