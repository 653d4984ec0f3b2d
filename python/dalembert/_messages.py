"""Errors and warnings."""

from __future__ import annotations

import importlib
import inspect
import json
import warnings
from collections.abc import Sequence
from dataclasses import dataclass
from types import ModuleType
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from ._questions import Optimum
    from ._run import Run


@dataclass(frozen=True)
class Message:
    """One thing that is wrong: its cause, what to do, and its place in a file if it has one."""

    cause: str
    remedy: str | None = None
    file: str | None = None
    line: int | None = None
    column: int | None = None


class Error(Exception):
    """The base of this package's exceptions. It reads as the command line shows it."""

    messages: Sequence[Message] = ()
    """All that was found wrong."""


class ModelError(Error, ValueError):
    """A model, a file, a name or a value was refused, and nothing has changed."""


class SimulationError(Error, RuntimeError):
    """The work was begun, and could not be finished."""

    run: Run | None = None
    """What `Model.run` gave before it failed."""
    optimum: Optimum | None = None
    """What `Model.optimize` found, if that misses a constraint."""


class UnknownName(ModelError, KeyError):
    """A name in square brackets is not there."""

    # A KeyError would show the message in quotes, on one line.
    __str__ = Exception.__str__


class ModelWarning(UserWarning):
    """The work went on, but its result may not be what was meant."""


def exception(is_input: bool, text: str, messages: str) -> Error:
    """Make the exception of one of the library's errors, whose messages are in JSON."""
    error = (ModelError if is_input else SimulationError)(text.removeprefix("error: "))
    error.messages = [
        Message(it["message"], it["remedy"], it["file"], it["line"], it["column"]) for it in json.loads(messages)
    ]
    return error


def refusal(cause: str, remedy: str, kind: type[ModelError] = ModelError) -> ModelError:
    """Make an exception that reads as the library's do."""
    error = kind(f"{cause}\n  = {remedy}")
    error.messages = [Message(cause, remedy)]
    return error


def warn(text: str) -> None:
    """Issue a warning at the line that called this package."""
    frame, level = inspect.currentframe(), 1
    while frame is not None and frame.f_globals.get("__package__") == __package__:
        frame, level = frame.f_back, level + 1
    warnings.warn(text.removeprefix("warning: "), ModelWarning, stacklevel=level)


def require(module: str) -> ModuleType:
    """Import an optional package, or say how to get it."""
    extra = module.partition(".")[0]
    try:
        return importlib.import_module(module)
    except ModuleNotFoundError as error:
        raise ModuleNotFoundError(f"this needs {extra}: pip install 'dalembert[{extra}]'", name=error.name) from error
