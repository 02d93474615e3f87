"""The options of training, its progress, and the threads that it runs on."""

import math
import os
import sys
import threading
import time
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from typing import Any, TypeAlias, TypeVar

import numpy as np
from threadpoolctl import threadpool_limits

from ._callbacks import Callbacks
from ._library import (
    NULL,
    ArgumentError,
    Pointer,
    address,
    call,
    create,
    encode,
    ffi,
    lib,
    listed,
    own,
    text,
)
from ._system import System
from ._tables import Table, columns, has_names, rows_of

Result = TypeVar("Result")
Progress: TypeAlias = bool | Callable[[str, float, float], object] | None

OPTIONS = tuple(name.replace("-", "_") for name in listed(lib.uni_option_name))


def spell(value: object, separator: str = ",") -> str:
    """A value as the command takes it."""
    if isinstance(value, bool | np.bool_):
        return "yes" if value else "no"
    if isinstance(value, Mapping):
        return ",".join(f"{name}={spell(each, ':')}" for name, each in value.items())
    if isinstance(value, Iterable) and not isinstance(value, str):
        return separator.join(map(spell, value))
    return str(value)


def make_options(given: Mapping[str, Any], system: System | None) -> Pointer:
    """Sets them in the library's order, in which a particular option follows a general one."""
    if unknown := [name for name in given if name not in OPTIONS]:
        raise TypeError(f"there is no option {unknown[0]!r}; the options are {', '.join(OPTIONS)}")
    options = create("options", lib.uni_options_create)
    if not (system and system._callbacks):  # a Python function need not be safe on threads
        call(lib.uni_options_set_threads, options, len(os.sched_getaffinity(0)))
    for name in OPTIONS:
        if given.get(name) is not None:
            value = spell(given[name], ":" if name.endswith("range") else ",")
            call(lib.uni_options_set, options, encode(name.replace("_", "-")), encode(value))
    return options


def set_states(
    options: Pointer, table: Table, states: Sequence[str], inputs: Sequence[str]
) -> None:
    """The region to learn or assess. A plain array has the states and then the inputs."""
    timed = has_names(table) and "t" in columns(table) and "t" not in (*states, *inputs)
    rows = rows_of(table, [*states, *inputs, *["t"] * timed], "states")
    if rows.ndim != 2 or not len(rows):
        raise ArgumentError("the table of states must have a row for each of them")
    parts = np.split(rows, [len(states), len(states) + len(inputs)], axis=1)
    y, u, t = (address(np.ascontiguousarray(part)) for part in parts)
    call(lib.uni_options_set_states, options, len(states), len(inputs), len(rows), t, y, u)


class ProgressLine:
    """One line on standard error, rewritten in place. A short call shows none."""

    DELAY, INTERVAL = 0.5, 0.2  # seconds

    def __init__(self) -> None:
        self._due = time.monotonic() + self.DELAY
        self._width = 0

    def __call__(self, stage: str, fraction: float, error: float) -> None:
        if time.monotonic() >= self._due:
            self._due = time.monotonic() + self.INTERVAL
            self._show(f"{fraction:4.0%} {stage}" + f", error {error:.3g}" * math.isfinite(error))

    def _show(self, line: str, end: str = "") -> None:
        print("\r" + line.ljust(self._width), end=end, file=sys.stderr, flush=True)
        self._width = len(line)

    def clear(self) -> None:
        if self._width:
            self._show("", end="\r")


@contextmanager
def reporting(progress: Progress) -> Iterator[Callable[[str, float, float], object]]:
    if progress is None:
        progress = "ipykernel" in sys.modules or bool(sys.stderr and sys.stderr.isatty())
    if callable(progress):
        yield progress
    elif not progress:
        yield lambda stage, fraction, error: None
    else:
        line = ProgressLine()
        try:
            yield line
        finally:
            line.clear()


class SerialBlas:
    """Holds the BLAS to one thread while any training runs, as the command does.

    libuni's own threads divide the work better, and the model then does not depend on the BLAS's.
    """

    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._users = 0

    def __enter__(self) -> None:
        with self._lock:
            if self._users == 0:
                self._limits = threadpool_limits(1, user_api="blas")
            self._users += 1

    def __exit__(self, *exception: object) -> None:
        with self._lock:
            self._users -= 1
            if self._users == 0:
                self._limits.restore_original_limits()


serial_blas = SerialBlas()


def train(
    kind: str,
    function: Callable[..., int],
    arguments: Sequence[Any],
    options: Pointer,
    progress: Progress,
    system: System | None,
    finish: Callable[[Pointer], Result],
) -> Result:
    """Runs a C search that makes a `uni_KIND`, and returns what `finish` makes of that.

    Python sees Ctrl-C in the progress callback, so there always is one.
    """
    callbacks = (system and system._callbacks) or Callbacks()
    made = ffi.new(f"uni_{kind} **")
    with reporting(progress) as report, serial_blas:
        tell = callbacks.wrap("uni_progress", lambda stage, *figures: report(text(stage), *figures))
        call(lib.uni_options_set_progress, options, tell, NULL)
        try:
            callbacks.call(function, made, *arguments, options)
        except BaseException as error:
            best = own(kind, made[0], system)
            if isinstance(error, KeyboardInterrupt):
                error.model = finish(best) if best else None  # type: ignore[attr-defined]
            raise
        return finish(own(kind, made[0], system))
