"""The printed equations, as SymPy's expressions."""

from __future__ import annotations

import re
from typing import Any

from ._messages import require

_WORD = re.compile(r"(?<![\w.])([A-Za-z]\w*)(\()?")
_SMOOTH = ("sin", "cos", "tan", "asin", "acos", "atan", "atan2", "sinh", "cosh", "tanh", "exp", "log", "sqrt")


def lines(text: str, inline: bool) -> dict[str, Any]:
    """Read each `name = expression`. With `inline`, the name of an earlier line gives way to its expression."""
    sympy = require("sympy")
    functions = {name: getattr(sympy, name) for name in (*_SMOOTH, "sign")} | {
        "abs": sympy.Abs,
        "min": sympy.Min,
        "max": sympy.Max,
        "step": lambda x: sympy.Heaviside(x, 1),
        "select": lambda condition, a, b: sympy.Piecewise((a, condition >= 0), (b, True)),
    }
    found: dict[str, Any] = {}

    def meaning(word: str, is_called: bool) -> Any:
        if is_called:
            return functions.get(word) or sympy.Function(word)
        return sympy.pi if word == "pi" else found[word] if inline and word in found else sympy.Symbol(word)

    for line in text.split("\n"):
        if line and not line.startswith("#"):
            name, expression = line.split(" = ")
            # Every word is given its meaning, so none is taken for one of SymPy's own names.
            words = {word: meaning(word, bool(bracket)) for word, bracket in _WORD.findall(expression)}
            found[name] = sympy.sympify(expression, locals=words)
    return found
