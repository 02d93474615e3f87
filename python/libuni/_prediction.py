"""A model along a log, and past its end."""

import sys
from dataclasses import dataclass
from typing import Any

import numpy as np

from ._callbacks import interruptibly
from ._dates import is_temporal, read_times
from ._library import ArgumentError, Array, Flags, call, copied, create, ffi, lib, whole
from ._logs import INDEX_NAME, RUNNING_JITTER, Log, Timing, as_tables, time_column
from ._properties import Properties
from ._tables import (
    Table,
    Values,
    columns,
    frame,
    has_names,
    inputs_for,
    is_frame,
    rows_of,
    unused_name,
)

USUAL_WARMUP = 50  # rows, or a tenth of a short log


def read_log(
    model: Properties,
    data: Table,
    time: str | None,
    dt: float | None,
    runs: str | None = None,
    measured: bool = True,
) -> Log:
    """The model's columns, timed as its own log was unless `time` or `dt` says otherwise."""
    if time is not None and dt is not None:
        raise ArgumentError("give either time or dt, not both")
    tables, clock = as_tables(data), lib.uni_model_clock(model._handle)
    if time is None and dt is None:
        # The time of equations is called t.
        has_t = "t" in columns(tables[0]) and "t" not in model.outputs + model.inputs
        time = model.time or ("t" if has_t and not model._knows_errors else None)
        time = time or (INDEX_NAME if clock else None)
    if clock and not time:
        raise ArgumentError("the model follows the calendar, so it needs dates in place of dt")
    jitter = 0 if lib.uni_model_takes_uneven_steps(model._handle) else RUNNING_JITTER
    timing = Timing(time, model.dt if dt is None else dt, jitter, clock if model.time else None)
    log = Log(model.outputs, model.inputs, timing)
    fitted_at = lib.uni_model_unused_step(model._handle)
    for table in tables:
        if measured and model._knows_errors and columns(table).keys().isdisjoint(model.outputs):
            raise ArgumentError(
                f"the log has none of the outputs {', '.join(model.outputs)}; to simulate from its "
                "inputs alone, give warmup=0"
            )
        log.add(table, runs, measured)
        step = log.unused_step(table)
        if dt is None and step and fitted_at and abs(step / fitted_at - 1) > RUNNING_JITTER:
            raise ArgumentError(
                f"the index has a step of {step:.9g}, and the model was fitted with "
                f"dt={model.dt:.9g} on one of {fitted_at:.9g}; give the step between rows as dt"
            )
    return log


def one_run(data: Table) -> Table:
    if len(tables := as_tables(data)) > 1:
        raise ArgumentError(f"there are {len(tables)} runs; give one at a time")
    return tables[0]


def choose_warmup(model: Properties, log: Log, warmup: int | None) -> int:
    if warmup is not None:
        return whole(warmup, "warmup")
    if model.state_count == len(model.outputs) and not model._knows_errors:
        return 1
    rows = log.rows // lib.uni_data_run_count(log.handle)
    return int(max(min(USUAL_WARMUP, 1 + rows // 10), lib.uni_model_least_warmup(model._handle)))


@dataclass
class Prediction:
    """Each has a row for each stamp. Only a model of logs has bounds."""

    stamps: Array
    outputs: Array
    lower: Array | None
    upper: Array | None
    outside: Flags

    def named(self, model: Properties, first: int = 0) -> dict[str, Any]:
        """The columns that the command writes."""
        found: dict[str, Any] = {}
        for suffix, values in ("", self.outputs), ("_lower", self.lower), ("_upper", self.upper):
            if values is not None:
                for name, column in zip(model.outputs, values[first:].T, strict=True):
                    found[unused_name(name + suffix, found)] = column
        found[unused_name("outside", found)] = self.outside[first:]
        return found


def predict(
    model: Properties, log: Log, warmup: int, ahead: int, beyond: int, level: float
) -> Prediction:
    handle = create("predictor", lib.uni_predictor_create, model._handle, parent=model._handle)
    call(lib.uni_predictor_set_warmup, handle, warmup)
    call(lib.uni_predictor_set_ahead, handle, whole(ahead, "ahead"))
    call(lib.uni_predictor_set_beyond, handle, beyond)
    call(lib.uni_predictor_set_level, handle, level)
    interruptibly(
        lambda: model._call(lib.uni_predictor_run, handle, log.handle, 0),
        log.rows * max(ahead, 1) + beyond,
        model._callbacks,
    )
    rows, width = lib.uni_predictor_rows(handle), len(model.outputs)
    lower, upper = lib.uni_predictor_lower(handle), lib.uni_predictor_upper(handle)
    return Prediction(
        copied(lib.uni_predictor_times(handle), rows),
        copied(lib.uni_predictor_outputs(handle), rows, width),
        copied(lower, rows, width) if lower else None,
        copied(upper, rows, width) if upper else None,
        np.frombuffer(ffi.buffer(lib.uni_predictor_outside(handle), rows), np.uint8) > 0,
    )


def along(model: Properties, table: Table, log: Log, result: Prediction) -> Any:
    """The results beside the table's own times: a frame for a frame, or else a dictionary."""
    named, time = columns(table), log.timing.time
    found = {time: named[time]} if time and time in named else {}
    found = {name: getattr(each, "array", each) for name, each in found.items()}
    found |= result.named(model)
    return frame(found, table.index) if is_frame(table) else found


def plan_ahead(model: Properties, log: Log, steps: int | None, inputs: Values) -> int:
    """Adds rows for the inputs to come, and returns how many the predictor is to add itself."""
    time = log.timing.time
    if inputs is None:
        if steps is None:
            raise ArgumentError("give the steps to forecast, or the inputs to come")
        return whole(steps, "steps")
    if steps is None and is_frame(inputs):
        steps = len(inputs)
    if steps is None:
        planned = rows_of(inputs, model.inputs, "inputs")
        if planned.ndim == 1:
            raise ArgumentError("give the steps for which these inputs are held")
        steps = len(planned)
    u, _ = inputs_for(inputs, model.inputs, whole(steps, "steps"))
    has_times = has_names(inputs) and time in columns(inputs)
    if time and (has_times or is_frame(inputs) and is_temporal(inputs.index)):
        stamps, _ = read_times(time_column(inputs, time), time, log.timing.clock)
        if len(stamps) != steps:
            raise ArgumentError(f"the inputs have {len(stamps)} times, for {steps} steps")
    else:
        stamps = log.stamps[-1] + np.arange(1.0, steps + 1) * (model.dt if time else log.timing.dt)
    rows = np.full((steps, len(model.outputs) + len(model.inputs)), np.nan)
    rows[:, len(model.outputs) :] = u
    if steps:
        log.append(stamps, rows)
    return 0


def look_ahead(
    model: Properties, log: Log, steps: int | None, inputs: Values, level: float
) -> Prediction:
    beyond = plan_ahead(model, log, steps, inputs)
    return predict(model, log, len(log.stamps), 0, beyond, level)


def past_the_end(model: Properties, table: Table, log: Log, result: Prediction) -> Any:
    first = len(log.stamps)
    labels = log.later_labels(table, result.stamps[first:])
    if not is_frame(table):
        name = log.timing.time or unused_name("t", model.outputs)
        return {name: labels} | result.named(model, first)
    time = log.timing.time
    name = time if time in columns(table) else table.index.name
    return frame(result.named(model, first), sys.modules["pandas"].Index(labels, name=name))
