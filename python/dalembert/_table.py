"""Named columns of one length."""

from __future__ import annotations

from collections.abc import Iterator, KeysView
from difflib import get_close_matches
from typing import TYPE_CHECKING, Any

from numpy.typing import NDArray

from ._messages import UnknownName, refusal, require

if TYPE_CHECKING:
    import pandas


class Table:
    """As in a DataFrame, `table["x"]` is a column, iterating gives the names, and the length is the number of rows."""

    def __init__(self, name: str, columns: dict[str, NDArray[Any]], units: dict[str, str]) -> None:
        self._name, self._columns, self._units = name, columns, units

    def __getitem__(self, name: str) -> NDArray[Any]:
        if name not in self._columns:
            nearest = ", ".join(f"`{it}`" for it in get_close_matches(str(name), self._columns, n=5, cutoff=0))
            raise refusal(f"`{name}` is not a column", f"the most alike are {nearest}", UnknownName)
        return self._columns[name]

    def __iter__(self) -> Iterator[str]:
        return iter(self._columns)

    def __contains__(self, name: object) -> bool:
        return name in self._columns

    def __len__(self) -> int:
        return len(next(iter(self._columns.values())))

    def keys(self) -> KeysView[str]:
        """Give the names of the columns, so that `dict(table)` works."""
        return self._columns.keys()

    @property
    def columns(self) -> list[str]:
        """The names of the columns, in order."""
        return list(self._columns)

    def to_pandas(self) -> pandas.DataFrame:
        """Make a DataFrame with the same columns."""
        frame: pandas.DataFrame = require("pandas").DataFrame(self._columns)
        return frame

    def _label(self, column: str) -> str:
        unit = self._units.get(column)
        return f"{column} ({unit})" if unit else column

    def _ipython_key_completions_(self) -> list[str]:
        return self.columns
