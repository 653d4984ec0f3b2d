"""The ways to a model."""

from __future__ import annotations

import json
import pathlib
from typing import Any

from . import _native
from ._model import Model
from ._request import Names, Path, Values, names, request


def load(path: Path, *, set: Values | None = None, without: Names = ()) -> Model:
    """Read a model file and derive it. A `ModelError` lists all that is wrong with the file.

    The values in `set` become the model's own. `without` names elements or events to leave out, or `gravity`.
    """
    return Model._of(_native.Model.load(path, names(without), request(set)))


def parse(
    text: str, *, name: str = "model", folder: Path = "", set: Values | None = None, without: Names = ()
) -> Model:
    """Derive a model from YAML text. The files that it names are looked for in `folder`. See `load`."""
    return Model._of(_native.Model.parse(name, text, folder, names(without), request(set)))


def example(name: str, *, set: Values | None = None, without: Names = ()) -> Model:
    """Derive one of the models that `gallery` lists. It writes no file. See `load`."""
    return Model._of(_native.Model.example(name, names(without), request(set)))


def gallery() -> dict[str, str]:
    """Give the name and the description of each example."""
    return _native.gallery()


def import_urdf(
    path: Path,
    *,
    limits: bool = False,
    floating: bool = False,
    collisions: bool = False,
    floor: bool = False,
    out: Path | None = None,
) -> Model:
    """Make a model of a URDF robot. A warning tells of each thing that is left out or renamed.

    `limits` makes the joints' limits into contacts, `floating` lets the root link move, `collisions` keeps the links'
    shapes, and `floor` adds a rough floor for those at z = 0. With `out`, the model is also written to that file.
    """
    text = _native.import_urdf(path, [limits, floating, collisions, floor], out)
    return parse(text, name=pathlib.Path(path).stem) if out is None else load(out)


def schema() -> dict[str, Any]:
    """Give the JSON Schema of the model format."""
    found: dict[str, Any] = json.loads(_native.schema())
    return found
