"""Named columns of one length."""

from __future__ import annotations

from collections.abc import Iterator, KeysView, Mapping
from difflib import get_close_matches
from typing import TYPE_CHECKING, Any, TypeVar

from numpy.typing import NDArray

from ._messages import UnknownName, refusal, require

if TYPE_CHECKING:
    import pandas


_Value = TypeVar("_Value")


def look_up(values: Mapping[str, _Value], name: str, what: str) -> _Value:
    """Read one of the values, or refuse the name with those that are most like it."""
    if not isinstance(name, str):
        raise TypeError(f"{name!r} is not a name; give one name at a time")
    if name not in values:
        nearest = ", ".join(f"`{it}`" for it in get_close_matches(name, values, n=5, cutoff=0))
        raise refusal(f"`{name}` is not {what}", f"the most alike are {nearest}", UnknownName)
    return values[name]


class Table:
    """As in a DataFrame, `table["x"]` is a column, iterating gives the names, and the length is the number of rows."""

    def __init__(self, name: str, columns: dict[str, NDArray[Any]], units: dict[str, str]) -> None:
        self._name, self._columns, self._units = name, columns, units

    def __getitem__(self, name: str) -> NDArray[Any]:
        return look_up(self._columns, name, "a column")

    def __array__(self, dtype: Any = None, copy: bool | None = None) -> NDArray[Any]:
        # NumPy and pandas would take the names for the data.
        raise TypeError("a table is not one array; read a column by its name, or call `to_pandas()`")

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
