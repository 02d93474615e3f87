"""Known equations: from a file, from text, or as a Python function."""

import os
from collections.abc import Callable, Mapping, Sequence
from typing import Any, TypeAlias

import numpy as np

from ._callbacks import Callbacks
from ._library import (
    NULL,
    ArgumentError,
    Array,
    Path,
    Pointer,
    address,
    call,
    copied,
    create,
    encode,
    ffi,
    lib,
    listed,
    strings,
)
from ._tables import Values, as_names, inputs_for, rows_of

Range: TypeAlias = tuple[float, float]
Channels: TypeAlias = Mapping[str, Range | None] | Sequence[str] | Sequence[Range]
Function: TypeAlias = Callable[..., Any]


def as_ranges(channels: Any, letter: str) -> dict[str, Range | None]:
    if isinstance(channels, Mapping):
        return dict(channels)
    if np.ndim(channels) == 2:
        return {f"{letter}{number}": bounds for number, bounds in enumerate(channels, 1)}
    if len(ranges := dict.fromkeys(as_names(channels))) < len(as_names(channels)):
        raise ArgumentError(f"a name stands twice in {', '.join(as_names(channels))}")
    return ranges


def as_range(value: Any, name: str) -> Range:
    if np.shape(value) != (2,):
        raise ArgumentError(f"the range of {name!r} is {value!r}, and must be (low, high)")
    return float(value[0]), float(value[1])


def store(result: Any, pointer: Pointer, shape: tuple[int, ...], what: str) -> None:
    """Writes what a Python function returned into a column-major C array."""
    values = np.asarray(result, np.float64)
    if result is None or values.shape != shape and not values.size == np.prod(shape) == 1:
        got = "None" if result is None else f"the shape {values.shape}"
        raise ArgumentError(f"the {what} returned {got}, and must return the shape {shape}")
    ffi.memmove(pointer, values.tobytes("F"), values.nbytes)


class System:
    """The equations y' = f(t, y, u), and the region in which they are studied.

    `equations` is the path of an equation file, its text, or a function. `constants` gives other
    values to the `param` lines of a text, and the remaining arguments describe a function.

    A function is called as f(t, y), or as f(t, y, u) if it has inputs or parameters, which follow
    each other in u. It returns dy/dt, or NaN outside its domain. An exception ends the call that
    was under way, and is raised there.

    `states` and `inputs` map names to (low, high), or list either alone. `parameters` are inputs
    that stay constant. With `starts`, a value or a range for each state, and a `span`, the
    region is what those paths reach. `time` is the range of t, if f depends on it.
    `jacobian` takes f's arguments and returns [df/dy df/du]. If `vectorized`, f gets many points
    at once: t has a value and y and u have a column for each, as in SciPy's solve_ivp.
    """

    def __init__(
        self,
        equations: Path | Function,
        states: Channels = (),
        inputs: Channels = (),
        *,
        parameters: Mapping[str, Range] | None = None,
        constants: Mapping[str, float] | None = None,
        starts: Mapping[str, float | Range] | None = None,
        span: float | None = None,
        time: Range | None = None,
        jacobian: Function | None = None,
        vectorized: bool = False,
    ) -> None:
        self._callbacks: Callbacks | None = None
        if callable(equations):
            if constants:
                raise ArgumentError("only equations in text have constants")
            ranges = as_ranges(states, "y"), as_ranges(inputs, "u"), dict(parameters or {})
            self._from_function(equations, *ranges, vectorized)
        elif len(states) or len(inputs) or parameters or jacobian or vectorized:
            raise ArgumentError("equations in text declare their own states, inputs and parameters")
        else:
            equations = self._from_text(equations, constants or {})
        self.states = listed(lambda i: lib.uni_system_state(self._handle, i, NULL, NULL))
        self.inputs = listed(lambda i: lib.uni_system_input(self._handle, i, NULL, NULL))
        self._set_region(starts or {}, span, time)
        if jacobian:
            self._set_jacobian(jacobian)
        self._arguments = {
            "equations": equations,
            "states": states,
            "inputs": inputs,
            "parameters": parameters,
            "constants": constants,
            "starts": starts,
            "span": span,
            "time": time,
            "jacobian": jacobian,
            "vectorized": vectorized,
        }

    def _from_text(self, source: Path, constants: Mapping[str, float]) -> str:
        """Returns the text, or the whole path. Equations have several lines, and a path one."""
        if isinstance(source, str) and "\n" in source:
            encoded = source.encode()
            self._handle = create("system", lib.uni_system_from_text, encoded, len(encoded), NULL)
        else:
            self._handle = create("system", lib.uni_system_load, encode(source))
            source = os.path.abspath(source)
        if constants:
            values = list(map(float, constants.values()))
            arguments = self._handle, len(values), strings(constants), values
            self._handle = create("system", lib.uni_system_with_constants, *arguments)
        return source

    def _from_function(
        self,
        function: Function,
        states: dict[str, Range | None],
        inputs: dict[str, Range | None],
        parameters: Mapping[str, Range],
        vectorized: bool,
    ) -> None:
        if not states:
            raise ArgumentError("name the function's states, as in states={'x': (0, 1)}")
        n, m = len(states), len(inputs) + len(parameters)

        # The function gets copies, which it may change or keep.
        def evaluate(count: int, t: Pointer, y: Pointer, u: Pointer, dydt: Pointer) -> None:
            arguments = [copied(y, count, n), copied(u, count, m)] if m else [copied(y, count, n)]
            if vectorized:
                result = function(copied(t, count), *(each.T for each in arguments))
                store(result, dydt, (n, count), "right-hand side")
                return
            for i, point in enumerate(zip(*arguments, strict=True)):
                store(function(t[i], *point), dydt + i * n, (n,), "right-hand side")

        self._callbacks = Callbacks()
        self._rhs = self._callbacks.wrap("uni_batch_rhs", evaluate)
        self._handle = create("system", lib.uni_system_create_batched, n, m, self._rhs, NULL)
        for setter, channels, channel, index in (
            (lib.uni_system_set_state, states, 0, 0),
            (lib.uni_system_set_input, inputs, n, 0),
            (lib.uni_system_set_parameter, parameters, n + len(inputs), len(inputs)),
        ):
            for i, (name, bounds) in enumerate(channels.items()):
                if bounds is None:
                    call(lib.uni_system_set_name, self._handle, channel + i, encode(name))
                else:
                    call(setter, self._handle, index + i, encode(name), *as_range(bounds, name))

    def _set_region(
        self, starts: Mapping[str, float | Range], span: float | None, time: Range | None
    ) -> None:
        for name, start in starts.items():
            if name not in self.states:
                raise ArgumentError(f"{name!r} has a start, but is no state")
            bounds = as_range(start if np.ndim(start) else (start, start), name)
            call(lib.uni_system_set_start, self._handle, self.states.index(name), *bounds)
        if span is not None:
            call(lib.uni_system_set_span, self._handle, span)
        if time is not None:
            call(lib.uni_system_set_time, self._handle, *as_range(time, "t"))

    def _set_jacobian(self, jacobian: Function) -> None:
        n, m = len(self.states), len(self.inputs)

        def evaluate(t: float, y: Pointer, u: Pointer, result: Pointer) -> None:
            point = [copied(y, n), copied(u, m)] if m else [copied(y, n)]
            store(jacobian(t, *point), result, (n, n + m), "Jacobian")

        assert self._callbacks
        self._jacobian = self._callbacks.wrap("uni_rhs_jacobian", evaluate)
        call(lib.uni_system_set_jacobian, self._handle, self._jacobian)

    def _call(self, function: Callable[..., int], *arguments: Any) -> None:
        (self._callbacks.call if self._callbacks else call)(function, *arguments)

    def __call__(self, t: float, states: Values, inputs: Values = None) -> Array:
        """dy/dt at one state, or at a row for each of many. SciPy's solvers can call it."""
        y = rows_of(states, self.states, "states")
        count = len(y) if y.ndim == 2 else 1
        u = np.broadcast_to(inputs_for(inputs, self.inputs, count)[0], (count, len(self.inputs)))
        dydt = np.empty_like(y)
        if count:
            arrays = np.full(count, t, float), y, np.ascontiguousarray(u), dydt
            self._call(lib.uni_system_evaluate, self._handle, count, *map(address, arrays), NULL)
        return dydt

    def __getstate__(self) -> dict[str, Any]:
        return self._arguments

    def __setstate__(self, arguments: dict[str, Any]) -> None:
        System.__init__(self, **arguments)

    def __repr__(self) -> str:
        return f"<libuni.System of {', '.join(self.states)}; inputs: {list(self.inputs)}>"


Equations: TypeAlias = System | Path | Function
