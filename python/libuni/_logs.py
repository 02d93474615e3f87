"""Tables as the runs of a uni_data."""

import warnings
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise
from typing import Any

import numpy as np

from ._dates import Calendar, as_times, is_pandas, is_temporal, read_times
from ._library import (
    NULL,
    ArgumentError,
    Array,
    Pointer,
    address,
    call,
    check,
    copied,
    create,
    encode,
    lib,
    written,
)
from ._tables import Table, columns, find, has_names, is_frame, numbers

BLOCK_ROWS = 1 << 14  # passed at a time, so that no second copy of a long log is made
INDEX_NAME = "time"  # of an index that has none
# In steps, as in the command: how far stamps are moved onto a grid to fit a model, and to run one.
FITTING_JITTER, RUNNING_JITTER = 0.03, 0.1


@dataclass
class Timing:
    """When the rows were taken: by the column or index `time`, or else `dt` apart."""

    time: str | None
    dt: float
    jitter: float
    clock: int | None = None  # until the first run has set it


def even_stamps(count: int, dt: float) -> Array:
    return np.arange(count, dtype=np.float64) * float(dt)


def spacing(stamps: Array) -> tuple[float, int, int]:
    """The usual step, the gaps, and the other steps that differ from it."""
    status, step, gaps, uneven = written(
        lib.uni_stamps_spacing, len(stamps), address(stamps), kinds="double size_t size_t"
    )
    check(status)
    return step, gaps, uneven


def as_tables(data: Table | Sequence[Table]) -> list[Table]:
    """A list of tables is several runs, and a list of numbers or of rows is one."""
    several = isinstance(data, list | tuple) and all(
        has_names(each) or is_frame(each) or np.ndim(each) == 2 for each in data
    )
    if several and not data:
        raise ArgumentError("there is no run")
    return list(data) if several else [data]


def time_column(table: Table, name: str) -> Any:
    named = columns(table)
    if name not in named and is_frame(table):
        if name in table.index.names:
            return table.index.get_level_values(name)
        if is_temporal(table.index):
            return table.index
    return find(named, name)


def dated_index(table: Table) -> tuple[Array, Calendar] | None:
    """The stamps of a frame's index, if that holds rising times."""
    if not (is_frame(table) and is_temporal(table.index) and len(table) > 1):
        return None
    if not (table.index.is_monotonic_increasing and table.index.is_unique):
        return None
    return read_times(table.index, INDEX_NAME, None)


class Log:
    """The chosen columns of some tables. `stamps` and `calendar` are those of the last."""

    def __init__(self, outputs: Sequence[str], inputs: Sequence[str], timing: Timing) -> None:
        self.outputs, self.inputs, self.timing = outputs, inputs, timing
        self.handle: Pointer = create("data", lib.uni_data_create, len(outputs), len(inputs))
        self.rows = 0
        if twice := [name for name, n in Counter([*outputs, *inputs]).items() if n > 1]:
            raise ArgumentError(f"the column {twice[0]!r} is named twice")
        if not timing.time and not 0 < timing.dt < np.inf:
            raise ArgumentError(f"dt is {timing.dt}; the step between rows must be positive")
        for index, name in enumerate(outputs):
            call(lib.uni_data_set_output_name, self.handle, index, encode(name))
        for index, name in enumerate(inputs):
            call(lib.uni_data_set_input_name, self.handle, index, encode(name))

    def add(self, table: Table, runs: str | None = None, measured: bool = True) -> None:
        """A run, or one wherever the column `runs` changes. Unless `measured`, outputs may lack."""
        named, timing = columns(table), self.timing
        names = [n for n in self.outputs if measured or n in named] + list(self.inputs)
        values = {name: numbers(find(named, name), f"the column {name!r}") for name in names}
        if timing.time:
            times = time_column(table, timing.time)
            self.stamps, self.calendar = read_times(times, timing.time, timing.clock)
            timing.clock = self.calendar.clock
            call(lib.uni_data_set_clock, self.handle, timing.clock, encode(timing.time))
        else:
            rows = len(table) if is_frame(table) else np.size(next(iter(values.values()), ()))
            self.stamps, self.calendar = even_stamps(rows, timing.dt), Calendar()
        for name, column in values.items():
            if column.shape != self.stamps.shape:
                raise ArgumentError(
                    f"the column {name!r} has the shape {column.shape}, and the log has "
                    f"{len(self.stamps)} rows"
                )
        if not len(self.stamps):
            raise ArgumentError("the log has no rows")
        missing = np.broadcast_to(np.nan, self.stamps.shape)
        channels = [values.get(name, missing) for name in (*self.outputs, *self.inputs)]
        for first, end in pairwise(self._run_starts(table, runs)):
            self._add_run(self.stamps[first:end], [column[first:end] for column in channels])

    def _run_starts(self, table: Table, runs: str | None) -> list[int]:
        if runs is None:
            return [0, len(self.stamps)]
        by_index = is_frame(table) and runs in table.index.names
        labels = table.index.get_level_values(runs) if by_index else find(columns(table), runs)
        labels = np.asarray(labels)
        if labels.shape != self.stamps.shape or (labels != labels).any():
            raise ArgumentError(f"the column {runs!r} must name the run of every row")
        return [0, *map(int, np.flatnonzero(labels[1:] != labels[:-1]) + 1), len(labels)]

    def _add_run(self, stamps: Array, channels: list[Array]) -> None:
        if not self.timing.time:
            stamps = even_stamps(len(stamps), self.timing.dt)
        elif spacing(stamps)[2] and self.timing.jitter:
            arguments = len(stamps), address(stamps), self.timing.jitter
            check(next(written(lib.uni_stamps_even_out, *arguments, kinds="double")))
        for first in range(0, len(stamps), BLOCK_ROWS):
            block = slice(first, first + BLOCK_ROWS)
            rows = np.column_stack([column[block] for column in channels])
            self.append(stamps[block], rows, continues=first > 0)

    def append(self, stamps: Array, rows: Array, continues: bool = True) -> None:
        """Rows of the outputs and then the inputs."""
        add = lib.uni_data_continue_run if continues else lib.uni_data_add_stamped_run
        y, width = address(rows), rows.shape[1]
        u = y + len(self.outputs) if self.inputs else NULL
        call(add, self.handle, len(rows), address(stamps), y, width, u, width)
        self.rows += len(rows)

    def recorded(self) -> dict[str, Array]:
        """Each channel of the first run."""
        values, rows = written(lib.uni_data_run_values, self.handle, 0, kinds="size_t")
        names = [*self.outputs, *self.inputs]
        return dict(zip(names, copied(values, rows, 1 + len(names)).T[1:], strict=True))

    def unused_step(self, table: Table) -> float:
        """The usual step of an index of times that `dt` has overruled; otherwise 0."""
        if self.timing.time:
            return 0
        if not (dated := dated_index(table)):
            if is_frame(table) and dated_index(table.iloc[::-1]):
                raise ArgumentError("the index runs back in time; sort the rows with sort_index()")
            return 0
        step, gaps, _ = spacing(dated[0])
        if gaps:
            warnings.warn(
                f"the index has {gaps} gaps, but its rows are taken as dt apart; to step across "
                "gaps, fit without dt",
                stacklevel=4,
            )
        return step

    def later_labels(self, table: Table, stamps: Array) -> Any:
        """What the rows at these stamps, past the end of the table, are called."""
        if self.timing.time:
            return self.calendar.times(stamps)
        steps = np.rint((stamps - self.stamps[-1]) / self.timing.dt)
        if dated := dated_index(table):
            return dated[1].times(dated[0][-1] + steps * spacing(dated[0])[0])
        if is_frame(table) and is_pandas(table.index, "RangeIndex"):
            return table.index[-1] + steps.astype(int) * table.index.step
        return stamps

    def plotted_times(self, table: Table, stamps: Array) -> Any:
        """NumPy's numbers or local dates for the table's rows, and for any stamps past them."""
        dated = None if self.timing.time else dated_index(table)
        if dated:
            later = self.later_labels(table, stamps[len(self.stamps) :])
            parts = [table.index, later]
        else:
            parts = [self.calendar.times(stamps)]
        times = np.concatenate([as_times(each, "", Calendar()) for each in parts])
        return times / np.timedelta64(1, "s") if times.dtype.kind == "m" else times
