"""The `set` of forward and inverse dynamics, in which a parameter may have a value for each case."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from . import _native
from ._messages import refusal
from ._request import request


def split(
    model: _native.Model, states: ArrayLike | None, values: Mapping[str, Any]
) -> tuple[_native.Model, ArrayLike | None, list[tuple[str, ArrayLike]]]:
    """Give the model, the states and the parameters to evaluate with. Only plain numbers go with the cases."""
    parameters = model.parameters
    stacked = {str(name): it for name, it in values.items() if str(name) in parameters and np.ndim(it) > 0}
    single = request({name: it for name, it in values.items() if str(name) not in stacked})
    if states is None and model.states:
        if stacked:
            cause = f"`{next(iter(stacked))}` has a value for each case, and the start of the states may depend on it"
            raise refusal(cause, "give `states`")
        start = model.start(single, False)
        states = [start.get(name) for name in model.states]
    if all(name in parameters and isinstance(value, float) for name, value in single.values):
        return model, states, [*single.values, *stacked.items()]
    if stacked and any(isinstance(value, str) for _, value in single.values):
        remedy = "give numbers, or first make a model with `replace`"
        raise refusal(f"an expression cannot follow `{next(iter(stacked))}`, which has a value for each case", remedy)
    return model.replace([], single), states, [*stacked.items()]
