"""Statuses as exceptions, and handles, strings and arrays as Python has them."""

import os
from collections.abc import Callable, Iterable, Iterator
from itertools import count, takewhile
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

from ._native import ffi as ffi
from ._native import lib as lib

Array: TypeAlias = NDArray[np.float64]
Flags: TypeAlias = NDArray[np.bool_]
Path: TypeAlias = str | os.PathLike[str]
Pointer: TypeAlias = Any

NULL = ffi.NULL
DOUBLES = ffi.typeof("double[]")


class Error(Exception):
    """A call into libuni failed. The message names the cause."""


class ArgumentError(Error, ValueError):
    """A value, size or combination is wrong."""


class OutOfMemoryError(Error, MemoryError):
    """Memory ran out, or the job would not fit in it."""


class FileError(Error, OSError):
    """A file could not be read or written."""


class FormatError(Error, ValueError):
    """A model file is damaged or too new, or equations are wrong."""


class CallbackError(Error):
    """A right-hand side is not bound, or gave a value that is not finite."""


class DivergedError(Error, ArithmeticError):
    """A state stopped being finite."""


class NumericError(Error, ArithmeticError):
    """A factorisation or an iteration broke down."""


class UnsupportedError(Error):
    """This build or this kind of model cannot do it."""


class CancelledError(Error):
    """The progress function cancelled the call before there was a model."""


ERRORS: dict[int, type[Error]] = {
    lib.UNI_ERR_ARGUMENT: ArgumentError,
    lib.UNI_ERR_MEMORY: OutOfMemoryError,
    lib.UNI_ERR_IO: FileError,
    lib.UNI_ERR_FORMAT: FormatError,
    lib.UNI_ERR_CALLBACK: CallbackError,
    lib.UNI_ERR_DIVERGED: DivergedError,
    lib.UNI_ERR_NUMERIC: NumericError,
    lib.UNI_ERR_UNSUPPORTED: UnsupportedError,
    lib.UNI_ERR_CANCELLED: CancelledError,
}


def check(status: int) -> None:
    if status:
        raise ERRORS.get(status, Error)(text(lib.uni_last_error()))


def call(function: Callable[..., int], *arguments: Any) -> None:
    check(function(*arguments))


def own(kind: str, pointer: Pointer, parent: object = None) -> Pointer:
    """A handle that frees itself, and keeps the object that it depends on alive until then."""
    free = getattr(lib, f"uni_{kind}_free")
    return ffi.gc(pointer, lambda handle, parent=parent: free(handle))


def create(
    kind: str,
    constructor: Callable[..., int],
    *arguments: Any,
    parent: object = None,
    through: Callable[..., None] = call,
) -> Pointer:
    """Calls a function that writes a new `uni_KIND` through its first argument."""
    made = ffi.new(f"uni_{kind} **")
    try:
        through(constructor, made, *arguments)
    finally:
        handle = own(kind, made[0], parent)
    return handle


def text(pointer: Pointer) -> str:
    return str(ffi.string(pointer), "utf-8", "replace") if pointer else ""


def new_text(function: Callable[..., int], *arguments: Any) -> str:
    """The string that a function allocates."""
    made = ffi.new("char **")
    call(function, made, *arguments)
    return text(ffi.gc(made[0], lib.uni_text_free))


def encode(string: Path) -> bytes:
    encoded = string.encode(errors="surrogateescape") if isinstance(string, str) else string
    encoded = os.fsencode(encoded)
    if b"\0" in encoded:
        raise ArgumentError(f"{string!r} holds a null character")
    return encoded


def strings(names: Iterable[str]) -> list[Pointer]:
    """What a parameter `const char *const *` takes."""
    return [ffi.new("char[]", encode(name)) for name in names]


def listed(name_at: Callable[[int], Pointer]) -> tuple[str, ...]:
    """The strings of a C function that gives NULL past the last index."""
    return tuple(map(text, takewhile(bool, map(name_at, count()))))


def enumerators(kind: str, prefix: str) -> dict[str, int]:
    """The values of a C enumeration, by their names in lower case and without the prefix."""
    values = ffi.typeof(f"uni_{kind}").relements.items()
    return {n.removeprefix(prefix).lower(): v for n, v in sorted(values, key=lambda e: e[1])}


def choose(word: str, choices: dict[str, int], what: str) -> int:
    if (key := word.replace("-", "_")) not in choices:
        raise ArgumentError(f"the {what} {word!r} is unknown; choose from {', '.join(choices)}")
    return choices[key]


def whole(value: int, what: str) -> int:
    """A count, which a size_t can hold."""
    if not isinstance(value, int | np.integer) or not 0 <= value < 2**63:
        raise ArgumentError(f"{what} is {value!r}; it must be a whole number, 0 or more")
    return int(value)


def address(array: Array | None) -> Pointer:
    """The memory of a contiguous array of doubles."""
    return NULL if array is None or not array.size else ffi.from_buffer(DOUBLES, array)


def copied(pointer: Pointer, *shape: int) -> Array:
    """A copy of doubles that C owns. A column-major matrix arrives with a row for each column."""
    values = np.empty(shape)
    if values.size:
        ffi.memmove(values, pointer, values.nbytes)
    return values


def written(function: Callable[..., Any], *arguments: Any, kinds: str) -> Iterator[Any]:
    """The result of a C function, and then the scalars that its last parameters point to."""
    results = [ffi.new(f"{kind} *") for kind in kinds.split()]
    yield function(*arguments, *results)
    yield from (result[0] for result in results)
