"""The equations of motion, as a CasADi function."""

from __future__ import annotations

import operator
from typing import Any

from . import _native
from ._messages import require, warn


def function(model: _native.Model) -> Any:
    """Replay the library's operations on CasADi's symbols."""
    casadi = require("casadi")
    steps, entries, right_side, state_rates, fixed = model.operations()
    if fixed:
        names = ", ".join(f"`{name}`" for name in fixed)
        remedy = "to have other values, give them to `Model.replace`, and make the function again"
        warn(f"the function holds only for the present values of {names}, which shape the equations\n  = {remedy}")

    def symbols(names: list[str]) -> list[Any]:
        return [casadi.SX.sym(name) for name in names]

    def column(values: list[Any]) -> Any:
        return casadi.vertcat(casadi.SX(0, 1), *values)

    t, q, v, z, p = map(symbols, (["t"], model.positions, model.rates, model.states, model.parameters))
    arguments, values = t + q + v + z + p, list[Any]()
    calls: dict[str, Any] = {name: getattr(operator, name) for name in ("neg", "add", "sub", "mul", "pow")} | {
        "div": operator.truediv,
        "select": lambda condition, a, b: casadi.if_else(condition >= 0, a, b),
    }
    for name, operands in steps:
        if name in ("number", "argument"):
            values.append(casadi.SX(operands) if name == "number" else arguments[operands])
        else:
            values.append((calls.get(name) or getattr(casadi, name))(*(values[index] for index in operands)))

    unknowns = column([values[index] for index in right_side])
    if entries:
        matrix = casadi.SX(len(right_side), len(right_side))
        for row, place, index in entries:
            matrix[row, place] = values[index]
        unknowns = casadi.solve(matrix, unknowns)
    inputs, outputs = {"t": t, "q": q, "v": v, "parameters": p}, {"a": unknowns[: len(v), :]}
    if z:
        inputs["states"], outputs["state_rates"] = z, column([values[index] for index in state_rates])
    dense = [casadi.densify(output) for output in outputs.values()]
    return casadi.Function("accelerations", list(map(column, inputs.values())), dense, list(inputs), list(outputs))
