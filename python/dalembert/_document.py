"""A dictionary, as the text of a model."""

from __future__ import annotations

import json
import os
from collections.abc import Mapping
from fractions import Fraction
from typing import Any

import numpy as np

from . import _from_sympy


def text(model: Mapping[str, Any]) -> str:
    """JSON is YAML too. Each entry has a line, which errors can then quote."""
    if not isinstance(model, Mapping):
        kind = type(model).__name__
        raise TypeError(f"a model is a dictionary, not a {kind}; `dalembert.load` takes a file, and `parse` text")
    sections = _plain(model, [str(name) for name in model.get("tables") or ()])
    return "{\n" + ",\n".join(_section(*section) for section in sections.items()) + "\n}\n"


def _section(key: str, value: Any) -> str:
    if not isinstance(value, dict):
        return f"  {_entry(key, value)}"
    return f"  {_json(key)}: {{\n" + ",\n".join(f"    {_entry(*entry)}" for entry in value.items()) + "\n  }"


def _entry(key: str, value: Any) -> str:
    return f"{_json(key)}: {_json(value)}"


def _json(value: Any) -> str:
    return json.dumps(value, ensure_ascii=False)


def _plain(value: Any, tables: list[str]) -> Any:
    """Give the same in the types that JSON has."""
    if isinstance(value, np.floating):
        return float(value)
    if value is None or isinstance(value, str | int | float):
        return value
    if isinstance(value, np.ndarray | np.generic):
        return _plain(value.tolist(), tables)
    if isinstance(value, os.PathLike):
        return os.fspath(value)
    if isinstance(value, Mapping):
        return {str(_plain(key, tables)): _plain(entry, tables) for key, entry in value.items()}
    if isinstance(value, list | tuple | range):
        return [_plain(entry, tables) for entry in value]
    if isinstance(value, Fraction):
        return str(value)
    if not _from_sympy.is_sympy(value):
        raise TypeError(f"a model cannot hold {value!r}; give numbers, text, lists and dictionaries")
    if getattr(value, "is_Matrix", False):
        return _plain(list(value) if 1 in value.shape else value.tolist(), tables)
    return _from_sympy.text(value, tables)
