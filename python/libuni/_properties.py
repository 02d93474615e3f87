"""What a model is: its handle, its channels, and what training found."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np

from ._callbacks import Callbacks
from ._library import (
    Array,
    Pointer,
    address,
    call,
    copied,
    enumerators,
    lib,
    listed,
    new_text,
    text,
    written,
)
from ._system import Range, System


@dataclass(frozen=True)
class Notice:
    """Something that training wants you to know. <uni/report.h> lists each kind's values."""

    kind: str
    channel: str | None
    values: tuple[float, ...]
    text: str


@dataclass(frozen=True)
class Fault:
    """Rows that fit() set aside, as a "spike", a "sentinel", or "frozen" or "held" readings."""

    kind: str
    channel: str
    run: int
    rows: range


class Properties:
    outputs: tuple[str, ...]
    inputs: tuple[str, ...]
    dt: float
    """The step at which the model was trained: for dates, in seconds, days or months."""
    time: str | None
    """The name of its log's time column."""
    state_count: int
    """The length of its state, which exceeds the outputs if it has lags or latent states."""

    def __init__(self, handle: Pointer, system: System | None = None) -> None:
        self._handle = handle
        self.outputs = listed(lambda index: lib.uni_model_output_name(handle, index))
        self.inputs = listed(lambda index: lib.uni_model_input_name(handle, index))
        self.dt = lib.uni_model_dt(handle)
        self.time = text(lib.uni_model_time_name(handle)) or None
        self.state_count = lib.uni_model_state_count(handle)
        # Only a model that calls the Python function lets itself be bound to it.
        bound = (
            system and system._callbacks and not lib.uni_model_bind_system(handle, system._handle)
        )
        self._system = system if bound else None
        self._callbacks: Callbacks | None = self._system._callbacks if self._system else None
        self._call: Callable[..., None] = self._callbacks.call if self._callbacks else call

    @property
    def handle(self) -> Pointer:
        """The `uni_model *`, for the functions of libuni.lib that only read a model."""
        return self._handle

    @property
    def method(self) -> str:
        return text(lib.uni_method_name(lib.uni_model_method(self._handle)))

    @property
    def description(self) -> str:
        """The structure in words, with its rules or equations where it has them."""
        return new_text(lib.uni_model_describe, self._handle).rstrip()

    @property
    def ranges(self) -> dict[str, Range]:
        """The trained range of each output and input."""
        found = {}
        for range_of, names in (
            (lib.uni_model_output_range, self.outputs),
            (lib.uni_model_input_range, self.inputs),
        ):
            for index, name in enumerate(names):
                _, low, high = written(range_of, self._handle, index, kinds="double double")
                found[name] = low, high
        return found

    @property
    def figures(self) -> dict[str, float]:
        """Those figures of training that are known, such as "expected_rmse"."""
        kinds = enumerators("figure", "UNI_FIGURE_")
        found = {name: lib.uni_model_figure(self._handle, kind) for name, kind in kinds.items()}
        return {name: value for name, value in found.items() if not math.isnan(value)}

    @property
    def stop_reason(self) -> str:
        return text(lib.uni_stop_name(lib.uni_model_stop_reason(self._handle)))

    @property
    def notices(self) -> list[Notice]:
        return [self._notice(i) for i in range(lib.uni_model_notice_count(self._handle))]

    def _notice(self, index: int) -> Notice:
        values, count = written(lib.uni_model_notice_values, self._handle, index, kinds="size_t")
        names: dict[Any, str] = dict(enumerate(self.outputs + self.inputs))
        return Notice(
            text(lib.uni_notice_kind_name(lib.uni_model_notice_kind(self._handle, index))),
            names.get(lib.uni_model_notice_channel(self._handle, index)),
            tuple(values[i] for i in range(count)),
            text(lib.uni_model_notice_text(self._handle, index)),
        )

    @property
    def faults(self) -> list[Fault]:
        found: list[Fault] = []
        while True:
            kind, channel, run, first, rows = written(
                lib.uni_model_fault, self._handle, len(found), kinds="size_t " * 4
            )
            if kind == lib.UNI_FAULT_NONE:
                return found
            name = (self.outputs + self.inputs)[channel]
            found.append(
                Fault(text(lib.uni_fault_name(kind)), name, run, range(first, first + rows))
            )

    @property
    def parameters(self) -> Array:
        """A copy of the learnt parameters, in the order of the model file."""
        count = lib.uni_model_parameter_count(self._handle)
        values = np.empty(count)
        if count:
            call(lib.uni_model_get_parameters, self._handle, count, address(values))
        return values

    @property
    def learning_curve(self) -> Array:
        """A row for each iteration: its training error and its validation error."""
        curve, count = written(lib.uni_model_learning_curve, self._handle, kinds="size_t")
        return copied(curve, count, 2)

    @property
    def _knows_errors(self) -> bool:
        """Whether it was fitted to logs, and so has intervals."""
        y = address(np.zeros(len(self.outputs)))
        return not lib.uni_model_interval(self._handle, 0.5, 1, y, y, y)
