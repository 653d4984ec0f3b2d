"""The answers to questions about a model. Each prints as its command does."""

from __future__ import annotations

import json
from abc import ABC, abstractmethod
from collections.abc import Iterator, KeysView
from dataclasses import dataclass, field
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _native
from ._messages import refusal, require, warn
from ._table import look_up

Answer: TypeAlias = tuple[str, str]
"""A command's JSON, and its text."""


@dataclass(frozen=True, repr=False, eq=False)
class Printed:
    """An answer that shows its command's text."""

    _text: str = field(kw_only=True)

    def __repr__(self) -> str:
        return self._text


@dataclass(frozen=True, repr=False, eq=False)
class Named(Printed, ABC):
    """An answer whose numbers are read by their names, as a dictionary's are."""

    @abstractmethod
    def _values(self) -> dict[str, float]: ...

    def __getitem__(self, name: str) -> float:
        return look_up(self._values(), name, "in this answer")

    def __iter__(self) -> Iterator[str]:
        return iter(self._values())

    def keys(self) -> KeysView[str]:
        """Give the names, so that `dict(answer)` works."""
        return self._values().keys()


@dataclass(frozen=True, repr=False, eq=False)
class Exported(Printed):
    """What a Functional Mock-up Unit offers."""

    model_exchange: bool
    """Whether it offers that, besides co-simulation."""
    platforms: list[str]
    inputs: list[str]
    outputs: list[str]


def exported(answer: Answer) -> Exported:
    found = json.loads(answer[0])
    return Exported(found["model_exchange"], found["platforms"], found["inputs"], found["outputs"], _text=answer[1])


@dataclass(frozen=True, repr=False, eq=False)
class Check(Printed):
    """How many of each thing a model has, and how freely its constraints let it move at its start."""

    model: str
    coordinates: int
    constraints: int
    contacts: int
    states: int
    events: int
    parameters: int
    degrees_of_freedom: int
    redundant_constraints: int
    redundant_in: list[str]
    notes: list[str]


def check(answer: Answer) -> Check:
    return Check(**json.loads(answer[0]), _text=answer[1])


@dataclass(frozen=True, repr=False, eq=False)
class Evaluation(Printed):
    """A model at its start. The matrix and the accelerations are in the order of `Model.rates`."""

    mass_matrix: NDArray[np.float64]
    accelerations: NDArray[np.float64]
    columns: dict[str, float]


def evaluation(answer: Answer) -> Evaluation:
    found = json.loads(answer[0])
    mass = _matrix(found["mass_matrix"], found["rates"], found["rates"])
    return Evaluation(mass, np.array(found["accelerations"], dtype=float), found["columns"], _text=answer[1])


@dataclass(frozen=True, repr=False, eq=False)
class Fit(Named):
    """The values that best match some measurements. `fit["k"]` is one of them."""

    parameters: dict[str, float]
    """The best value of each free name. It can be given as `set`."""
    standard_errors: dict[str, float | None]
    """None where the data do not determine one."""
    rms: float
    """The root mean square of model less data, unweighted."""
    converged: bool
    """Whether a minimum was reached."""

    def _values(self) -> dict[str, float]:
        return self.parameters


def fit(answer: Answer) -> Fit:
    found = json.loads(answer[0])
    return Fit(found["parameters"], found["standard_errors"], found["rms"], found["status"] == "ok", _text=answer[1])


@dataclass(frozen=True)
class Share:
    """One coordinate's or state's part in a mode, relative to the largest."""

    name: str
    amplitude: float
    phase_degrees: float


@dataclass(frozen=True)
class Mode:
    """A real eigenvalue other than zero, or a complex pair. It has a frequency only if it oscillates."""

    eigenvalue: complex
    frequency_hz: float | None
    damping_ratio: float
    shape: list[Share]


@dataclass(frozen=True, repr=False, eq=False)
class Linearization(Printed):
    """dx/dt = A·x + B·u and y = C·x + D·u, for small departures from a state.

    An input that places something also acts by its rate and its acceleration, whose terms are added to both sums.
    """

    states: list[str]
    """The names of x: the independent positions, the independent rates, and then the model's `states`."""
    inputs: list[str]
    """The parameters that are u."""
    outputs: list[str]
    """The columns that are y."""
    A: NDArray[np.float64]
    B: NDArray[np.float64]
    C: NDArray[np.float64]
    D: NDArray[np.float64]
    B_rate: NDArray[np.float64]
    B_acceleration: NDArray[np.float64]
    D_rate: NDArray[np.float64]
    D_acceleration: NDArray[np.float64]
    eigenvalues: NDArray[np.complex128]
    """Those of A, ascending in size."""
    frequencies_hz: NDArray[np.float64]
    """Those of the complex pairs, ascending."""
    modes: list[Mode]
    _document: str = field(kw_only=True)

    def frequency_response(self, frequencies_hz: ArrayLike) -> NDArray[np.complex128]:
        """Give the ratio of each output to each input at each frequency, with its indices in that order."""
        try:
            frequencies = np.asarray(frequencies_hz, dtype=float)
        except (TypeError, ValueError) as error:
            raise refusal("the frequencies are not numbers", "give a number or an array, in Hz") from error
        found = json.loads(_native.frequency_response(self._document, frequencies.ravel().tolist()))
        pairs = np.array(found["values"], dtype=float).reshape(*self.D.shape, *frequencies.shape, 2)
        return np.asarray(pairs[..., 0] + 1j * pairs[..., 1], dtype=np.complex128)

    def to_control(self) -> Any:
        """Make a `StateSpace` of python-control. If no outputs were asked for, its outputs are its states.

        That package allows no dot in the name of a signal, so `coil.force` becomes `coil_force`. It has no place
        for the inputs' rates and accelerations, so there is a warning if those act.
        """
        if any(it.any() for it in (self.B_rate, self.B_acceleration, self.D_rate, self.D_acceleration)):
            warn(
                "a `StateSpace` leaves out the rates and the accelerations of the inputs, which act here\n"
                "  = use `frequency_response`, or make the input a state of the model and drive its acceleration"
            )
        c, d = (self.C, self.D) if self.outputs else (np.eye(len(self.states)), np.zeros_like(self.B))
        signals = {"states": self.states, "inputs": self.inputs, "outputs": self.outputs or self.states}
        names = {kind: _without_dots(names) for kind, names in signals.items()}
        return require("control").ss(self.A, self.B, c, d, **names)


def linearization(answer: Answer) -> Linearization:
    found = json.loads(answer[0])
    x, u, y = found["states"], found["inputs"], found["outputs"]
    return Linearization(
        states=x,
        inputs=u,
        outputs=y,
        A=_matrix(found["A"], x, x),
        B=_matrix(found["B"], x, u),
        C=_matrix(found["C"], y, x),
        D=_matrix(found["D"], y, u),
        B_rate=_matrix(found["B_rate"], x, u),
        B_acceleration=_matrix(found["B_acceleration"], x, u),
        D_rate=_matrix(found["D_rate"], y, u),
        D_acceleration=_matrix(found["D_acceleration"], y, u),
        eigenvalues=np.array([complex(*pair) for pair in found["eigenvalues"]], dtype=complex),
        frequencies_hz=np.array(found["frequencies_hz"], dtype=float),
        modes=[
            Mode(complex(*it["eigenvalue"]), it["frequency_hz"], it["damping_ratio"], [Share(**s) for s in it["shape"]])
            for it in found["modes"]
        ],
        _text=answer[1],
        _document=answer[0],
    )


def _matrix(entries: list[list[float]], rows: list[str], columns: list[str]) -> NDArray[np.float64]:
    """A matrix with no rows must still have its columns."""
    return np.array(entries, dtype=float).reshape(len(rows), len(columns))


def _without_dots(names: list[str]) -> list[str]:
    """Names that would then be the same get more underscores."""
    plain: list[str] = []
    for name in names:
        changed = name.replace(".", "_")
        while changed in plain or (changed != name and changed in names):
            changed += "_"
        plain.append(changed)
    return plain
