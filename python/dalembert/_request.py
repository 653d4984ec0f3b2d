"""Keyword arguments, as the compiled module takes them."""

from __future__ import annotations

import numbers
import os
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, Literal, Protocol, SupportsFloat, TypeAlias, TypedDict, runtime_checkable

import numpy as np
from numpy.typing import NDArray

from . import _from_sympy, _native
from ._messages import refusal

Path: TypeAlias = str | os.PathLike[str]
Amount: TypeAlias = float | str
Values: TypeAlias = Mapping[str, Amount | Sequence[Amount] | NDArray[Any]]
Names: TypeAlias = str | Iterable[str]


@runtime_checkable
class Saves(Protocol):
    """A simulation, which another can go on from."""

    def save(self) -> str: ...


class Settings(TypedDict, total=False):
    """The keywords that every way of running a model takes. What is left out stays as the model has it.

    A time or a tolerance may be an expression of parameters, such as `"2*pi*sqrt(l/g)"`.
    """

    duration: Amount | None
    """The time at which a run ends."""
    sample: Amount | None
    """The time between rows."""
    tolerance: Amount | None
    """The accuracy asked for, from 1e-14 to 1e-2."""
    method: Literal["auto", "explicit", "implicit", "stepping"] | None
    """How to integrate."""
    step: Amount | None
    """The fixed step of the method `stepping`."""
    max_steps: float | None
    """The number of steps after which a run fails."""
    max_events: float | None
    """The number of events after which a run fails."""
    resume: Path | Saves | None
    """A run, a simulation, or a saved state or its file, to go on from in place of the model's start."""


@dataclass(frozen=True)
class Request:
    """All that differs from the model. It is plain data, so it can go to another process."""

    values: list[tuple[str, Amount]] = field(default_factory=list)
    duration: Amount | None = None
    sample: Amount | None = None
    tolerance: Amount | None = None
    step: Amount | None = None
    method: str | None = None
    max_steps: int | None = None
    max_events: int | None = None
    saved: str | None = None


def request(values: Values | None = None, settings: Mapping[str, Any] | None = None) -> Request:
    """Check the types of `set` and of the settings."""
    if not isinstance(values, Mapping | None):
        raise TypeError(f"`set` is a {type(values).__name__}; give a dictionary, such as {{'m': 2}}")
    given: dict[str, Any] = {"values": [(str(name), _value(name, it)) for name, it in (values or {}).items()]}
    for key, value in (settings or {}).items():
        if key not in Settings.__optional_keys__:
            known = ", ".join(Settings.__annotations__)
            raise TypeError(f"unexpected keyword `{key}`; the settings are {known}, and the model's values go in `set`")
        if value is None:
            continue
        if key == "resume":
            given["saved"] = _saved(value)
        elif key in ("max_steps", "max_events"):
            given[key] = count(key, value)
        else:
            given[key] = _amount(key, value)
    return Request(**given)


def names(given: Names) -> list[str]:
    """Take a lone name as a list of one, and not as its letters."""
    return [given] if isinstance(given, str) else list(given)


def count(name: str, value: float) -> int:
    """Take a whole number above 0, which may be written as 1e9."""
    if not (isinstance(value, numbers.Real) and 1 <= value < 2**63 and value == int(value)):
        raise refusal(f"`{name}` is {value!r}", "give a whole number above 0")
    return int(value)


def _saved(state: Path | Saves) -> str:
    if isinstance(state, Saves):
        return state.save()
    return state if isinstance(state, str) and state.startswith("{") else _native.read_state(state)


def _value(name: str, value: Any) -> Amount:
    if np.ndim(value) == 1:
        return f"[{', '.join(str(_amount(name, part)) for part in value)}]"
    return _amount(name, value)


def _amount(name: str, value: Any) -> Amount:
    if isinstance(value, str):
        return value
    if _from_sympy.is_sympy(value) and value.free_symbols:
        return _from_sympy.text(value)
    is_complex = isinstance(value, numbers.Complex) and not isinstance(value, numbers.Real)
    if np.ndim(value) > 0 or is_complex or not isinstance(value, SupportsFloat):
        raise TypeError(f"`{name}` is {value!r}; give a real number, or an expression as text")
    return float(value)
