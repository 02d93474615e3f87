"""Making a model: from equations, from logs, or from both."""

import math
import warnings
from collections.abc import Mapping, Sequence
from datetime import timedelta
from functools import partial
from typing import Any

import numpy as np

from ._analysis import Analysis
from ._dates import SECOND, is_temporal
from ._estimates import Estimates
from ._library import ArgumentError, Pointer, call, create, lib, strings, whole
from ._logs import FITTING_JITTER, INDEX_NAME, Log, Timing, as_tables
from ._model import Model
from ._options import Progress, make_options, set_states, train
from ._system import Channels, Equations, System, as_ranges
from ._tables import Names, Table, as_names, columns, has_names, is_frame

FEWEST_STATES = 100  # in a table that describes a region; fewer pairs are ranges


def as_system(equations: Equations) -> System:
    return equations if isinstance(equations, System) else System(equations)


def is_region(states: Table) -> bool:
    """Whether it is a table of states, and not their names or their ranges."""
    if isinstance(states, Mapping):
        return any(np.size(each) > 2 for each in states.values())
    if has_names(states):
        return True
    return np.ndim(states) == 2 and (np.shape(states)[1] != 2 or len(states) >= FEWEST_STATES)


def warn_of_misses(model: Model, target: float | None) -> None:
    figures, handle = model.figures, model._handle
    reached = figures.get("validation_mse", math.nan)
    if target is not None and not reached <= target:
        warnings.warn(f"the validation error of {reached:.3g} misses {target:g}", stacklevel=3)
    elif not lib.uni_model_is_usable(handle) and not lib.uni_model_relative_tolerance(handle):
        worst = figures["worst_error"]
        warnings.warn(
            f"the model is of no use: a step errs by {worst:.1%} of a range", stacklevel=3
        )


def learn(
    equations: Equations,
    dt: float,
    *,
    states: Channels | Table = (),
    inputs: Channels = (),
    vectorized: bool = False,
    progress: Progress = None,
    **options: Any,
) -> Model:
    """Learns a step of `dt` of known equations: a file, its text, a function or a System.

    A function needs its `states` and any `inputs`, as for a System. `states` may instead be a table
    of the states and inputs at which steps start, as a host has dumped them: the model then covers
    those, to the tolerance `rtol`.

    `options` are those of `uni learn`, as in hidden=[30, 20], rtol=1e-3 or atol={"T": 1e-3}.
    `progress` is True, False or a function of the stage, the fraction done and the best error,
    which stops the search by returning True. By default, a terminal or a notebook gets a line.
    Ctrl-C raises KeyboardInterrupt, whose `model` is the best so far, or None.
    """
    region = states if is_region(states) else None
    if region is not None and callable(equations) and not isinstance(equations, System):
        region, others = columns(region), {*as_ranges(inputs, "u"), "t"}
        states = [name for name in region if name not in others]
    if isinstance(equations, System) or not callable(equations):
        if len(inputs) or vectorized or region is None and len(states):
            raise ArgumentError("these equations declare their own states and inputs")
        system = as_system(equations)
    else:
        system = System(equations, states, inputs, vectorized=vectorized)
    chosen = make_options(options, system)
    if region is not None:
        set_states(chosen, region, system.states, system.inputs)
    finish = partial(Model, system=system)
    model = train("model", lib.uni_learn, (system._handle, dt), chosen, progress, system, finish)
    warn_of_misses(model, options.get("target_mse"))
    return model


def discretise(
    equations: Equations,
    dt: float,
    *,
    method: str = "rk4",
    substeps: int = 0,
    outputs: Names | None = None,
) -> Model:
    """A model with nothing learnt: the equations in an explicit `method`.

    It takes `substeps` in each step: by default, enough for an error near 1e-4 of each range.
    `outputs` names the states or `output` lines that are measured; by default all states are.
    """
    system = as_system(equations)
    chosen = make_options({"method": method}, system)
    arguments = system._handle, dt, whole(substeps, "substeps"), chosen
    handle = create("model", lib.uni_model_from_system, *arguments, through=system._call)
    if outputs is not None:
        names = strings(as_names(outputs))
        arguments = lib.uni_model_with_outputs, handle, len(names), names
        handle = create("model", *arguments, through=system._call)
    return Model(handle, system)


def analyse(equations: Equations, at: Mapping[str, float] | None = None) -> Analysis:
    """Model.analyse() for equations."""
    system = as_system(equations)
    return Analysis(lib.uni_analyse_system, system._handle, at or {}, system._call, system)


def read_logs(
    data: Table | Sequence[Table],
    outputs: Names | None,
    inputs: Names,
    timing: Timing,
    runs: str | None,
) -> Log:
    tables, inputs = as_tables(data), as_names(inputs)
    if outputs is None:
        outputs = [name for name in columns(tables[0]) if name not in (*inputs, timing.time, runs)]
    log = Log(as_names(outputs), inputs, timing)
    for table in tables:
        log.add(table, runs)
        call(lib.uni_data_set_unused_step, log.handle, log.unused_step(table))
    return log


def fit(
    data: Table | Sequence[Table],
    *,
    outputs: Names | None = None,
    inputs: Names = (),
    dt: float | timedelta | None = None,
    time: str | int | None = None,
    runs: str | None = None,
    equations: Equations | None = None,
    remainder: bool | Names = False,
    progress: Progress = None,
    **options: Any,
) -> Model:
    """Identifies a plant from a log, or from a list of them.

    A log is a pandas frame or series, a mapping of columns, or an array, with NaN for what is
    missing. `outputs` are by default all its other columns. Its rows are `dt` apart, or are timed
    by the column `time`, or else by an index of dates. A run ends where the column `runs` changes.

    With `equations`, their parameters are estimated, and are the model's `estimates`. `remainder`
    adds learnt terms to all of their derivatives, or to those that it names.

    `options` are those of `uni fit`, as in ahead=12 or effort=3. See learn() for `progress`.
    """
    first = as_tables(data)[0]
    if time is not None and dt is not None:
        raise ArgumentError("give either time or dt, not both")
    if isinstance(dt, timedelta | np.timedelta64):
        dt = float(np.timedelta64(dt) / SECOND)
    if time is None and dt is None:
        if not (is_frame(first) and is_temporal(first.index)):
            raise ArgumentError("say when the rows were taken: with time, dt, or an index of dates")
        time = first.index.name or INDEX_NAME
    if equations is None and remainder:
        raise ArgumentError("a remainder needs equations")
    system = None if equations is None else as_system(equations)
    chosen = make_options(options, system)
    takes_uneven = (
        system or options.get("step_range") or options.get("method") not in (None, "narmax")
    )
    timing = Timing(
        None if time is None else str(time), dt or 0, 0 if takes_uneven else FITTING_JITTER
    )
    log = read_logs(data, outputs, inputs, timing, runs)
    if system is None:
        return train("model", lib.uni_fit, (log.handle,), chosen, progress, None, Model)

    def finish(estimates: Pointer) -> Model:
        arguments = lib.uni_model_from_estimates, estimates, log.handle
        model = Model(create("model", *arguments, through=system._call), system)
        model.estimates = Estimates(estimates)
        return model

    estimate, arguments = lib.uni_estimate_constants, [system._handle, log.handle]
    if remainder:
        names = [] if remainder is True else as_names(remainder)
        estimate, arguments = lib.uni_estimate_remainder, [*arguments, len(names), strings(names)]
    return train("estimates", estimate, arguments, chosen, progress, system, finish)
