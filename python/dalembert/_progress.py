"""How long work shows its progress."""

from __future__ import annotations

import sys
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from time import monotonic
from typing import Any, TypeAlias

Progress: TypeAlias = bool | Callable[[float], object] | None

_PATIENCE = 0.5
"""Work that takes fewer seconds than this shows no bar."""


@contextmanager
def showing(progress: Progress, label: str) -> Iterator[Callable[[float], object] | None]:
    """Give what to call with the share that is done. With `None` there is a bar if a person is watching."""
    if callable(progress):
        yield progress
        progress(1.0)
    elif progress or (progress is None and _is_watched()):
        with ExitStack() as stack:
            yield _Bar(stack, label).update
    else:
        yield None


def _is_watched() -> bool:
    return "ipykernel" in sys.modules or (sys.stderr is not None and sys.stderr.isatty())


class _Bar:
    """It appears only once the work has proved to be long, and is wiped when that ends."""

    def __init__(self, stack: ExitStack, label: str) -> None:
        self._stack, self._label, self._started = stack, label, monotonic()
        self._bar: Any = None

    def update(self, done: float) -> None:
        if self._bar is None and monotonic() - self._started > _PATIENCE:
            from tqdm import tqdm

            layout = "{l_bar}{bar}| {remaining} left"
            bar = tqdm(desc=self._label, total=1.0, initial=done, leave=False, bar_format=layout)
            self._bar = self._stack.enter_context(bar)
        if self._bar is not None:
            self._bar.update(done - self._bar.n)
