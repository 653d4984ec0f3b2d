"""The page that shows a run, and its live form."""

from __future__ import annotations

from dataclasses import dataclass, field
from html import escape
from typing import ClassVar

from . import _native

_STYLE = "width: 100%; height: 720px; border: 0"


@dataclass(frozen=True)
class Page:
    """The motion of a run, with its charts, events, audit and equations. A notebook shows it in place."""

    html: str = field(repr=False)
    """What `report.html` holds. It needs no other file."""

    def _repr_html_(self) -> str:
        # A frame of its own keeps the page's script and style apart from the notebook's.
        return (
            f'<iframe title="dalembert" sandbox="allow-scripts" style="{_STYLE}" srcdoc="{escape(self.html)}"></iframe>'
        )


class Viewer:
    """Serves a model's live page on 127.0.0.1 until it is closed. `Model.view` makes it, and a notebook shows it."""

    _open: ClassVar[set[Viewer]] = set()
    """A notebook need not keep what it has shown, and the page must go on working."""

    def __init__(self, inner: _native.Viewer) -> None:
        self._inner = inner
        self._open.add(self)

    @property
    def url(self) -> str:
        """What to open in a browser."""
        return self._inner.url

    def close(self) -> None:
        """Stop serving."""
        self._inner.close()
        self._open.discard(self)

    def __enter__(self) -> Viewer:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def __repr__(self) -> str:
        return f"<Viewer at {self.url}>"

    def _repr_html_(self) -> str:
        return f'<iframe title="dalembert" allow="clipboard-write" style="{_STYLE}" src="{self.url}"></iframe>'
