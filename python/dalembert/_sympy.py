"""The printed equations, as SymPy's expressions."""

from __future__ import annotations

import re
from typing import Any

from ._messages import refusal, require

_WORD = re.compile(r"(?<![\w.])([A-Za-z]\w*)(\()?")
_MOST_WORDS = 100_000
"""SymPy would take minutes to build or to print more."""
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

    given = [line.split(" = ") for line in text.split("\n") if line and not line.startswith("#")]
    if inline and _longest(given) > _MOST_WORDS:
        cause = f"with its named parts written out, an equation would have over {_MOST_WORDS:,} words"
        raise refusal(cause, "give `inline=False`")
    for name, expression in given:
        # Every word is given its meaning, so none is taken for one of SymPy's own names.
        words = {word: meaning(word, bool(bracket)) for word, bracket in _WORD.findall(expression)}
        found[name] = sympy.sympify(expression, locals=words)
    return found


def _longest(given: list[list[str]]) -> int:
    """Count the words of the longest line, once it is inlined."""
    lengths: dict[str, int] = {}
    for name, expression in given:
        lengths[name] = sum(lengths.get(word, 1) for word, _ in _WORD.findall(expression))
    return max(lengths.values(), default=0)
