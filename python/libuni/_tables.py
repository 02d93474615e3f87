"""Arrays, mappings and frames as the rows that C takes, and results in the caller's form."""

import os
import sys
from collections.abc import Container, Mapping, Sequence
from typing import Any, TypeAlias

import numpy as np

from ._dates import is_pandas, is_temporal
from ._library import ArgumentError, Array, lib

# A pandas frame or series, a mapping of columns, a structured array, or an array of rows.
Table: TypeAlias = Any
# A number for each channel: in their order, or by their names.
Values: TypeAlias = Any
Names: TypeAlias = str | int | Sequence[str | int]


def as_names(names: Names) -> list[str]:
    return [str(names)] if isinstance(names, str | int) else [str(name) for name in names]


def is_frame(table: Table) -> bool:
    return is_pandas(table, "DataFrame", "Series")


def has_names(table: Table) -> bool:
    fields = getattr(getattr(table, "dtype", None), "names", None)
    return bool(fields) or isinstance(table, Mapping) or is_pandas(table, "DataFrame")


def columns(table: Table) -> dict[str, Any]:
    """By name, without a copy. The columns of a plain array are called 0, 1, ..."""
    if isinstance(table, str | os.PathLike):
        raise TypeError(f"{table!r} is no table; read a file with pandas.read_csv or its like")
    if is_pandas(table, "Series"):
        table = table.to_frame()
    if not has_names(table):
        rows = np.asanyarray(table)
        if rows.ndim not in (1, 2):
            raise ArgumentError(
                f"a table has rows and columns, and this has the shape {rows.shape}"
            )
        return {str(i): each for i, each in enumerate(rows.T if rows.ndim == 2 else [rows])}
    if not hasattr(table, "items"):
        return {name: table[name] for name in table.dtype.names}
    found: dict[str, Any] = {}
    for label, each in table.items():
        found[str(label)] = None if str(label) in found else each
    return found


def find(named: Mapping[str, Any], name: str) -> Any:
    if name not in named:
        raise ArgumentError(f"there is no {name!r} among {', '.join(map(repr, named))}")
    if named[name] is None:
        raise ArgumentError(f"{name!r} stands more than once, or has no value")
    return named[name]


def numbers(values: Any, what: str) -> Array:
    """Doubles, with NaN for whatever is masked or missing. Doubles are not copied."""
    if is_temporal(values) or getattr(getattr(values, "dtype", None), "kind", "") == "c":
        raise ArgumentError(f"{what} must be real numbers, and not {values.dtype}")
    try:
        if is_pandas(values, "Series") and not isinstance(values.dtype, np.dtype):
            values = values.to_numpy(float, na_value=np.nan)
        elif isinstance(values, np.ma.MaskedArray):
            values = np.ma.filled(values.astype(float), np.nan)
        return np.asarray(values, np.float64)
    except (TypeError, ValueError) as error:
        raise ArgumentError(f"{what} must be numbers: {error}") from None


def rows_of(values: Values, names: Sequence[str], what: str, ndim: int = 2) -> Array:
    """A contiguous array whose last axis is the channels: one row or, if `ndim` is 2, several.

    For a single channel that axis may be left out. What is laid out so already is not copied.
    """
    if values is None:
        if names:
            raise ArgumentError(f"give the {what}: {', '.join(names)}")
        return np.empty(0)
    if is_pandas(values, "Series") and names and all(name in values.index for name in names):
        values = values.to_dict()
    if has_names(values):
        named = columns(values)
        parts = [numbers(find(named, name), repr(name)) for name in names]
        if len({part.shape for part in parts if part.ndim}) > 1:
            raise ArgumentError(f"the {what} differ in length: {[part.size for part in parts]}")
        rows = np.stack(np.broadcast_arrays(*parts), axis=-1) if parts else np.empty(0)
    else:
        rows = numbers(values, f"the {what}")
        if len(names) == 1 and rows.ndim < ndim and rows.shape != (1,):
            rows = rows[..., None]
    if not 1 <= rows.ndim <= ndim or rows.shape[-1] != len(names):
        raise ArgumentError(
            f"the {what} have the shape {rows.shape}, and a row must have {len(names)}: "
            + (", ".join(names) or "there are none")
        )
    return np.ascontiguousarray(rows)


def row_of(values: Values, names: Sequence[str], what: str) -> Array:
    return rows_of(values, names, what, ndim=1)


def inputs_for(values: Values, names: Sequence[str], count: int) -> tuple[Array, int]:
    """One row of inputs or `count` of them, and their leading dimension."""
    rows = rows_of(values, names, "inputs")
    if rows.ndim == 2 and len(rows) != count:
        raise ArgumentError(f"there are {len(rows)} rows of inputs; give {count}, or one for all")
    return rows, len(names) * (rows.ndim == 2)


def frame(named: Mapping[str, Any], index: Any) -> Any:
    return sys.modules["pandas"].DataFrame(named, index=index)


def unused_name(name: str, taken: Container[str]) -> str:
    while name in taken:
        name += "_"
    return name


def index_of(name: str | None, names: Sequence[str], what: str) -> int:
    """None stands for all channels."""
    if name is None:
        return int(lib.UNI_ALL)
    if str(name) not in names:
        raise ArgumentError(
            f"there is no {what} {name!r}; the model has {', '.join(names) or 'none'}"
        )
    return names.index(str(name))
