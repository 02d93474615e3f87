"""The state of a plant, estimated from its measurements as they arrive."""

from collections.abc import Mapping
from typing import Any

import numpy as np

from ._dates import is_pandas, read_times
from ._library import ArgumentError, Array, address, call, copied, create, lib, whole
from ._prediction import one_run, read_log
from ._properties import Properties
from ._tables import Table, Values, index_of, inputs_for, row_of


def stamp_of(model: Properties, t: Any, latest: float | None) -> float:
    """A number or a date on the model's clock. None is a step after the latest."""
    clock = lib.uni_model_clock(model._handle)
    if t is None:
        if latest is None and clock:
            raise ArgumentError("the model follows the calendar, so give the first date as t")
        return 0.0 if latest is None else latest + model.dt
    if isinstance(t, float | int) and not clock:
        return t
    if is_pandas(t, "Timestamp", "Period", "Timedelta") or getattr(t, "tzinfo", None):
        import pandas

        return float(read_times(pandas.Index([t]), "t", clock)[0][0])
    return float(read_times([t], "t", clock)[0][0])


class Observer:
    """An extended Kalman filter. It serves one thread at a time."""

    def __init__(
        self, model: Properties, noise: float | Mapping[str, float] | None, drift: float | None
    ) -> None:
        self._model = model
        self._handle = create("observer", lib.uni_observer_create, model._handle, parent=model)
        self._latest: float | None = None
        levels: Mapping[Any, Any] = noise if isinstance(noise, Mapping) else {None: noise}
        for name, level in levels.items():
            if level is not None:
                index = index_of(name, model.outputs, "output")
                call(lib.uni_observer_set_noise, self._handle, index, level)
        if drift is not None:
            call(lib.uni_observer_set_drift, self._handle, drift)

    def update(self, outputs: Values, inputs: Values = None, *, t: Any = None) -> Array:
        """Takes one row of a log, and returns the filtered outputs. NaN marks a missing value.

        `t` is a number or a date: by default one step after the last. A row of a frame, or a
        mapping, may hold the inputs too.
        """
        model = self._model
        if inputs is None and (isinstance(outputs, Mapping) or is_pandas(outputs, "Series")):
            inputs = outputs if model.inputs else None
        y, u = row_of(outputs, model.outputs, "outputs"), row_of(inputs, model.inputs, "inputs")
        stamp = stamp_of(model, t, self._latest)
        model._call(lib.uni_observer_update, self._handle, stamp, address(y), address(u))
        self._latest = stamp
        return copied(lib.uni_observer_outputs(self._handle), len(model.outputs))

    def warm_up(self, data: Table, *, time: str | None = None, dt: float | None = None) -> None:
        """Starts afresh from a log, which finds latent states more surely than updates do."""
        log = read_log(self._model, one_run(data), time, dt)
        self._latest = None
        self._model._call(lib.uni_observer_warm_up, self._handle, log.handle, 0)
        self._latest = float(log.stamps[-1])

    def forecast(self, steps: int, inputs: Values = None) -> Array:
        """A row of outputs for each step, under a row of inputs for each, one, or the last."""
        model, y = self._model, np.empty((whole(steps, "steps"), len(self._model.outputs)))
        u, ldu = (None, 0) if inputs is None else inputs_for(inputs, model.inputs, steps)
        if steps:
            model._call(lib.uni_observer_forecast, self._handle, steps, address(u), ldu, address(y))
        return y

    def reset(self) -> None:
        lib.uni_observer_reset(self._handle)
        self._latest = None

    @property
    def state(self) -> Array | None:
        """The estimate of the model's state; None before the first update."""
        state = lib.uni_observer_state(self._handle)
        return copied(state, self._model.state_count) if state else None

    @property
    def covariance(self) -> Array:
        states = self._model.state_count
        covariance = np.empty((states, states))
        call(lib.uni_observer_covariance, self._handle, states, address(covariance))
        return covariance
