"""A dictionary, as the text of a model."""

from __future__ import annotations

import json
import os
import sys
from collections.abc import Mapping
from fractions import Fraction
from typing import Any

import numpy as np


def text(model: Mapping[str, Any]) -> str:
    """JSON is YAML too. Each entry has a line, which errors can then quote."""
    if not isinstance(model, Mapping):
        kind = type(model).__name__
        raise TypeError(f"a model is a dictionary, not a {kind}; `dalembert.load` takes a file, and `parse` text")
    return "{\n" + ",\n".join(_section(key, value) for key, value in model.items()) + "\n}\n"


def _section(key: str, value: Any) -> str:
    if not isinstance(value, Mapping):
        return f"  {_entry(key, value)}"
    return f"  {_json(str(key))}: {{\n" + ",\n".join(f"    {_entry(*entry)}" for entry in value.items()) + "\n  }"


def _entry(key: Any, value: Any) -> str:
    return f"{_json(str(key))}: {_json(value)}"


def _json(value: Any) -> str:
    return json.dumps(value, ensure_ascii=False, default=_plain)


def _plain(value: Any) -> Any:
    if isinstance(value, np.ndarray | np.generic):
        return value.tolist()
    if isinstance(value, os.PathLike):
        return os.fspath(value)
    if isinstance(value, Mapping):
        return dict(value)
    if isinstance(value, range):
        return list(value)
    sympy = sys.modules.get("sympy")
    if isinstance(value, Fraction) or (sympy is not None and isinstance(value, sympy.Expr)):
        return str(value)
    raise TypeError(f"a model cannot hold {value!r}; give numbers, text, lists and dictionaries")
