"""Single steps, batches and trajectories."""

import threading
import time
from collections.abc import Callable
from typing import Any

import numpy as np

from ._callbacks import interruptibly
from ._dates import is_pandas
from ._library import (
    DOUBLES,
    NULL,
    ArgumentError,
    Array,
    DivergedError,
    Flags,
    Pointer,
    address,
    call,
    check,
    create,
    ffi,
    lib,
    whole,
)
from ._properties import Properties
from ._system import System
from ._tables import Values, frame, inputs_for, row_of, rows_of

# A batch of more steps than this is cut into parts, between which Ctrl-C is seen. They grow until
# each takes PART_SECONDS.
PART_STEPS, PART_SECONDS = 8192, 0.05

FLOAT, ndarray, from_buffer = np.dtype(np.float64), np.ndarray, ffi.from_buffer
PLAIN = list, tuple, float, int
run_one, run_batch = lib.uni_stepper_run, lib.uni_stepper_run_batch


def new_stepper(model: Pointer) -> Pointer:
    return create("stepper", lib.uni_stepper_create, model, parent=model)


class Workspace:
    """What one thread needs to step a model. A single state passes through fixed buffers."""

    __slots__ = "stepper", "threads", "y", "u", "next", "pointers"

    def __init__(self, model: Properties) -> None:
        self.stepper, self.threads = new_stepper(model._handle), 1
        path = np.empty((2, len(model.outputs)))
        self.y, self.u = np.empty(len(model.outputs)), np.empty(len(model.inputs))
        self.next = path[1]
        self.pointers = address(self.y), address(self.u), address(path)

    def use_threads(self, threads: int) -> Pointer:
        if threads != self.threads:
            call(lib.uni_stepper_set_threads, self.stepper, whole(threads, "threads"))
            self.threads = threads
        return self.stepper


def writable(array: Any, dtype: type, shape: tuple[int, ...], name: str) -> Any:
    suits = isinstance(array, np.ndarray) and array.dtype == dtype and array.shape == shape
    if not (suits and array.flags.carray):
        raise ArgumentError(
            f"{name} must be a writable, C-contiguous array of {np.dtype(dtype)} with shape {shape}"
        )
    return array


def flag_address(flags: Flags | None) -> Pointer:
    return NULL if flags is None else from_buffer("unsigned char[]", flags)


class Stepping(Properties):
    def __init__(self, handle: Pointer, system: System | None = None) -> None:
        super().__init__(handle, system)
        self._local = threading.local()
        self._shapes = (len(self.outputs),), (len(self.inputs),)
        self._is_plain = self.state_count == len(self.outputs) and not self._callbacks

    def _workspace(self) -> Workspace:
        if not hasattr(self._local, "workspace"):
            self._local.workspace = Workspace(self)
        workspace: Workspace = self._local.workspace
        return workspace

    def step(
        self,
        states: Values,
        inputs: Values = None,
        *,
        dt: float | None = None,
        t: float = 0.0,
        steps: int = 1,
        out: Array | None = None,
        outside: Flags | None = None,
        threads: int = 1,
    ) -> Any:
        """The next state of one state, or of a row for each of many. A frame gives a frame.

        `inputs` has a row for each state or one for all, held over the `steps` of `dt`, which is
        negative to go backward. The result is written into `out` if that is given, and nothing is
        copied if it is `states` itself. `outside`, an array of booleans, gets a flag for each state
        that is outside the trained region. Any number of Python threads may step one model.
        """
        if dt is None:
            dt = self.dt
        if type(states) is not ndarray and isinstance(states, PLAIN):
            states = np.array(states, FLOAT, ndmin=1)
        if inputs is not None and isinstance(inputs, PLAIN):
            inputs = np.array(inputs, FLOAT, ndmin=1)
        # Python's own work can cost more than the step, so plain arrays take a short way.
        if type(states) is ndarray and outside is None and steps == 1 and self._is_plain:
            try:
                space = self._local.workspace
            except AttributeError:
                space = self._workspace()
            state_shape, input_shape = self._shapes
            shape = states.shape
            if inputs is None:
                one_input = each_input = not self.inputs
            elif type(inputs) is ndarray and inputs.dtype is FLOAT:
                one_input = inputs.shape == input_shape
                each_input = not one_input and inputs.shape == shape[:1] + input_shape
            else:
                one_input = each_input = False

            if states.dtype is not FLOAT:
                pass
            elif shape == state_shape and one_input and out is None:
                space.y[...] = states
                if inputs is not None:
                    space.u[...] = inputs
                y0, u, path = space.pointers
                if status := run_one(space.stepper, t, dt, 1, y0, u, 0, path, NULL):
                    check(status)
                return space.next.copy()
            elif (
                shape[1:] == state_shape
                and (one_input or each_input)
                and 0 < shape[0] <= PART_STEPS
                and threads == space.threads
                and (out is None or out is states and states.flags.carray)
            ):
                y = states.copy() if out is None else out
                u = NULL if inputs is None else from_buffer(DOUBLES, np.ascontiguousarray(inputs))
                rows, ldu = from_buffer(DOUBLES, y), input_shape[0] * each_input
                if status := run_batch(
                    space.stepper, t, dt, 1, shape[0], rows, shape[1], u, ldu, NULL
                ):
                    check(status)
                return y
        return self._step(states, inputs, dt, t, whole(steps, "steps"), out, outside, threads)

    def _step(
        self,
        states: Values,
        inputs: Values,
        dt: float,
        t: float,
        steps: int,
        out: Array | None,
        outside: Flags | None,
        threads: int,
    ) -> Any:
        if self.state_count != len(self.outputs):
            raise ArgumentError(
                f"the model remembers more than its outputs, in a state of {self.state_count} "
                "values; use model.stepper(), which keeps that state, or model.simulate()"
            )
        given = rows_of(states, self.outputs, "states")
        count, width = given.size // len(self.outputs), len(self.outputs)
        if inputs is None and is_pandas(states, "DataFrame"):
            inputs = states
        u, ldu = inputs_for(inputs, self.inputs, count)
        if outside is not None:
            outside = writable(outside, np.bool_, (count,), "outside")
        if out is None:
            out = given.copy()
        elif writable(out, np.float64, given.shape, "out") is not given:
            u = u.copy() if np.may_share_memory(u, out) else u
            out[...] = given
        y = out.reshape(count, width)
        stepper = self._workspace().use_threads(threads)

        def advance(part: slice) -> None:
            arrays = address(y[part]), width, address(u[part] if ldu else u), ldu
            flags = flag_address(None if outside is None else outside[part])
            self._call(run_batch, stepper, t, dt, steps, len(y[part]), *arrays, flags)

        in_parts(advance, count, max(PART_STEPS // max(steps, 1), 256) * threads)
        if is_pandas(states, "DataFrame"):
            return frame(dict(zip(self.outputs, y.T, strict=True)), states.index)
        return out

    def _paths(self, start: Values, steps: int, inputs: Values, dt: float, t: float) -> Array:
        y0 = rows_of(start, self.outputs, "starting values")
        paths = np.empty((*y0.shape[:-1], steps + 1, len(self.outputs)))
        u, ldu = inputs_for(inputs, self.inputs, len(y0) if y0.ndim == 2 else steps + 1)

        def run() -> None:
            stepper = new_stepper(self._handle)
            rest = address(u), ldu, address(paths), NULL
            if y0.ndim == 1:
                self._call(run_one, stepper, t, dt, steps, address(y0), *rest)
            elif len(y0):
                starts = len(y0), address(y0), y0.shape[1]
                self._call(lib.uni_stepper_run_paths, stepper, t, dt, steps, *starts, *rest)

        interruptibly(run, paths.size, self._callbacks)
        return paths


def in_parts(advance: Callable[[slice], None], count: int, size: int) -> None:
    """As in one call, the rows that do not diverge all advance."""
    first, diverged = 0, None
    while first < count:
        began = time.monotonic()
        try:
            advance(slice(first, first + size))
        except DivergedError as error:
            where = f"among rows {first} to {min(first + size, count) - 1}, " * (size < count)
            diverged = diverged or DivergedError(f"{where}{error}")
        first += size
        size *= 4 if time.monotonic() - began < PART_SECONDS / 4 else 1
    if diverged:
        raise diverged


class Stepper:
    """One trajectory of any model, a step at a time. It keeps the whole state, and the time."""

    def __init__(
        self, model: Properties, start: Values, inputs: Values, t: float, dt: float
    ) -> None:
        self._model, self._handle, self._dt = model, new_stepper(model._handle), dt
        self.t = t
        self._x, self._flag = np.empty(model.state_count), ffi.new("unsigned char *")
        self._y = row_of(start, model.outputs, "starting values").copy()
        self._u = row_of(inputs, model.inputs, "inputs").copy()
        self._pointers = x, u, y = address(self._x), address(self._u), address(self._y)
        model._call(lib.uni_stepper_start, self._handle, t, dt, y, u, x)

    @property
    def state(self) -> Array:
        """The model's state x itself, which may be changed in place."""
        return self._x

    @property
    def outside(self) -> bool:
        """Whether the latest step began outside the trained region."""
        return bool(self._flag[0])

    def step(self, inputs: Values = None) -> Array:
        """Holds the inputs for one step, and returns the outputs at its end."""
        model, (x, u, y) = self._model, self._pointers
        is_row = type(inputs) is ndarray and inputs.shape == self._u.shape and inputs.dtype is FLOAT
        self._u[...] = inputs if is_row else row_of(inputs, model.inputs, "inputs")
        model._call(lib.uni_stepper_step, self._handle, self.t, self._dt, x, u, NULL, self._flag)
        self.t += self._dt
        model._call(lib.uni_stepper_output, self._handle, self.t, x, u, y)
        return self._y.copy()
