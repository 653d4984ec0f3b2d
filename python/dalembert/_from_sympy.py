"""SymPy's expressions, in the language of a model."""

from __future__ import annotations

import sys
from collections.abc import Container
from typing import Any

_RENAMED = {"Abs": "abs", "Max": "max", "Min": "min"}


def is_sympy(value: Any) -> bool:
    """Tell it without importing SymPy, which is optional."""
    sympy = sys.modules.get("sympy")
    return sympy is not None and isinstance(value, sympy.Basic | sympy.MatrixBase)


def text(expression: Any, tables: Container[str] | None = None) -> str:
    """Given the names of a model's `tables`, any other function of `t` alone, such as `x(t)`, is a variable."""
    sympy = sys.modules["sympy"]

    def call(name: str, *arguments: Any) -> Any:
        return sympy.Function(name)(*arguments)

    def holds(condition: Any) -> Any:
        """Give 1 where the condition holds, and 0 elsewhere."""
        if not isinstance(condition, sympy.Ge | sympy.Gt | sympy.Le | sympy.Lt):
            raise TypeError(f"a model cannot hold the condition {condition}; use one of <, <=, > and >=")
        margin = plain(condition.gts - condition.lts)
        return call("step", margin) if isinstance(condition, sympy.Ge | sympy.Le) else 1 - call("step", -margin)

    def plain(node: Any) -> Any:
        kind = type(node).__name__
        if node is sympy.E:
            return call("exp", 1)
        if node is sympy.I:
            raise TypeError(f"a model cannot hold {expression}, which is complex")
        if kind == "Derivative" and all(str(variable) == "t" for variable in node.variables):
            inner = plain(node.expr)
            for _ in node.variables:
                inner = call("der", inner)
            return inner
        if kind == "Piecewise" and node.args[-1].cond is sympy.true:
            rest = plain(node.args[-1].expr)
            for value, condition in reversed(node.args[:-1]):
                rest = holds(condition) * plain(value) + (1 - holds(condition)) * rest
            return rest
        if kind == "Heaviside":
            x, at_zero = plain(node.args[0]), node.args[1]
            return at_zero * call("step", x) + (1 - at_zero) * (1 - call("step", -x))
        parts = [plain(part) for part in node.args]
        if kind in _RENAMED:
            # Ours take two values at a time.
            while len(parts) > 2:
                parts[:2] = [call(_RENAMED[kind], *parts[:2])]
            return call(_RENAMED[kind], *parts)
        is_of_time = isinstance(node, sympy.core.function.AppliedUndef) and list(map(str, parts)) == ["t"]
        if is_of_time and tables is not None and kind not in tables:
            return sympy.Symbol(kind)
        return node.func(*parts) if parts else node

    if isinstance(expression, sympy.Rel):
        sign = "=" if isinstance(expression, sympy.Eq) else expression.rel_op
        return f"{plain(expression.lhs)} {sign} {plain(expression.rhs)}"
    return str(plain(expression))
