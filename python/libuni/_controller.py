"""Predictive, internal-model and adaptive control: a measurement in, an input out."""

import math
import warnings
from collections.abc import Mapping
from typing import Any

import numpy as np

from ._export import choose_format, precision_of, write_fmu
from ._library import (
    NULL,
    ArgumentError,
    Array,
    Error,
    Path,
    address,
    call,
    choose,
    copied,
    create,
    encode,
    enumerators,
    ffi,
    lib,
    text,
    whole,
)
from ._observer import stamp_of
from ._properties import Properties
from ._tables import Values, index_of, numbers, row_of, rows_of

ALERTS = enumerators("alert", "UNI_ALERT_")

# Each is uni_controller_set_NAME, with the kind of channel that it takes.
SETTINGS = {
    "zone": "output",
    "input_price": "input",
    "measured": "output",
    "output_weight": "output",
    "input_weight": "input",
    "move_weight": "input",
    "terminal_cost": None,
    "terminal_weight": "output",
    "input_limits": "input",
    "rate_limits": "input",
    "output_limits": "output",
    "state_limits": "state",
    "filter": None,
    "noise": "output",
    "max_iterations": None,
    "tolerance": None,
}


class Controller:
    """Plans the next inputs at each step, and hands out the first. It serves one thread at a time.

    `structure` is "predictive", "internal_model" or "adaptive".
    """

    def __init__(self, model: Properties, structure: str, horizon: int) -> None:
        self._model = model
        kind = choose(structure, enumerators("control", "UNI_CONTROL_"), "structure")
        arguments = model._handle, kind, whole(horizon, "horizon")
        self._handle = create(
            "controller", lib.uni_controller_create, *arguments, parent=model, through=model._call
        )
        self.horizon: int = lib.uni_controller_horizon(self._handle)
        self._states: int = lib.uni_model_state_count(lib.uni_model_representative(model._handle))
        self._latest: float | None = None
        self._alerts = ffi.new("unsigned *")

    def set(self, **settings: Any) -> None:
        """Changes settings, between any two steps. <uni/control.h> has their defaults.

        `setpoint` has a value for each output, or for those that it names. `reference` has such a
        row for each step to come. `disturbance` maps measured inputs to a value or a forecast.

        These are a value for all channels, or a mapping by name: `zone`, `input_limits`,
        `rate_limits`, `output_limits` and `state_limits` as (low, high), where None is no limit;
        `output_weight`, `move_weight`, `terminal_weight`, `input_price`, `noise` and `measured`;
        `input_weight`, or (weight, target).
        `terminal_cost`, `filter`, `max_iterations` and `tolerance` are numbers.
        """
        model = self._model
        for name in sorted(settings, key=lambda name: name not in SETTINGS):
            value = settings[name]
            if name in SETTINGS:
                self._set(name, value)
            elif name in ("setpoint", "reference"):
                self._follow(value, name)
            elif name == "disturbance":
                for channel, given in value.items():
                    values = numbers(() if given is None else given, name).flatten()
                    arguments = (
                        index_of(channel, model.inputs, "input"),
                        len(values),
                        address(values),
                    )
                    call(lib.uni_controller_set_disturbance, self._handle, *arguments)
            else:
                known = ", ".join(["setpoint", "reference", "disturbance", *SETTINGS])
                raise TypeError(f"there is no setting {name!r}; the settings are {known}")

    def _follow(self, value: Values, name: str) -> None:
        model = self._model
        if isinstance(value, Mapping):
            for output in value:
                index_of(output, model.outputs, "output")
            value = dict.fromkeys(model.outputs, math.nan) | dict(value)
        if name == "setpoint":
            y = row_of(value, model.outputs, "set-points")
            model._call(lib.uni_controller_set_setpoint, self._handle, address(y))
        else:
            y = np.atleast_2d(rows_of(value, model.outputs, "references"))
            model._call(
                lib.uni_controller_set_reference, self._handle, len(y), address(y), y.shape[1]
            )

    def _set(self, name: str, value: Any) -> None:
        model, kind, setter = (
            self._model,
            SETTINGS[name],
            getattr(lib, f"uni_controller_set_{name}"),
        )
        if kind is None:
            model._call(setter, self._handle, value)
            return
        states = [str(index) for index in range(self._states)]
        names = {"output": model.outputs, "input": model.inputs}.get(kind, states)
        for channel, each in (value if isinstance(value, Mapping) else {None: value}).items():
            values = list(each) if np.ndim(each) else [each]
            if name.endswith(("limits", "zone")) and len(values) == 2:
                ends = zip(values, (-math.inf, math.inf), strict=True)
                values = [end if given is None else given for given, end in ends]
            elif name == "input_weight" and len(values) == 1:
                values.append(math.nan)
            if len(values) != len(ffi.typeof(setter).args) - 2:
                raise ArgumentError(f"{name} is {each!r}; see Controller.set for its form")
            model._call(setter, self._handle, index_of(channel, names, kind), *values)

    def step(self, outputs: Values, *, t: Any = None) -> Array:
        """Takes the measured outputs, and returns the inputs to hold until the next step.

        They are finite and within the hard limits even if no plan was found: `alerts` then has
        "failed". `t` is a number or a date, by default one step after the last.
        """
        model, u = self._model, np.empty(len(self._model.inputs))
        y, stamp = row_of(outputs, model.outputs, "outputs"), stamp_of(model, t, self._latest)
        self._alerts[0] = 0
        try:
            arguments = stamp, address(y), address(u), self._alerts
            model._call(lib.uni_controller_step, self._handle, *arguments)
        except Error as error:
            if isinstance(error, ArgumentError) or not self._alerts[0] & ALERTS["failed"]:
                raise
            warnings.warn(f"the controller follows its previous plan: {error}", stacklevel=2)
        self._latest = stamp
        return u

    @property
    def alerts(self) -> dict[str, str]:
        """What went wrong in the latest step, such as "unreachable", with its cause in words."""
        raised = {name: bit for name, bit in ALERTS.items() if self._alerts[0] & bit}
        return {
            name: text(lib.uni_controller_explain(self._handle, b)) for name, b in raised.items()
        }

    @property
    def plan(self) -> tuple[Array, Array]:
        """A row of inputs for each step of the horizon, and the outputs expected after each."""
        u, y = (np.empty((self.horizon, len(n))) for n in (self._model.inputs, self._model.outputs))
        call(lib.uni_controller_latest_plan, self._handle, address(u), address(y))
        return u, y

    @property
    def state(self) -> Array | None:
        """The estimate that the latest step planned from. One that is set holds at the next."""
        state = lib.uni_controller_state(self._handle)
        return copied(state, self._states) if state else None

    @state.setter
    def state(self, values: Values) -> None:
        x = numbers(values, "the state").flatten()
        self._model._call(lib.uni_controller_set_state, self._handle, len(x), address(x))

    def export(
        self,
        path: Path,
        format: str | None = None,
        *,
        precision: str | None = None,
        compiler: str | None = None,
    ) -> None:
        """Writes the controller and its observer, as they are set now: as "c" or an "fmu".

        See Model.export() for the arguments.
        """
        format = choose_format(path, format, ["c", "fmu"], precision=precision, compiler=compiler)
        if format == "c":
            arguments = self._handle, precision_of(precision), encode(path), NULL
            call(lib.uni_export_controller_c, *arguments)
        else:
            write_fmu(lib.uni_export_controller_fmu, [self._handle], path, compiler)

    def reset(self, inputs: Values = None) -> None:
        """Forgets the state and the plan, and takes over from these inputs."""
        u = NULL if inputs is None else address(row_of(inputs, self._model.inputs, "inputs"))
        self._model._call(lib.uni_controller_reset, self._handle, u)
        self._latest = None
