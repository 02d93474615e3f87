"""The constants of known equations, as estimated from logs."""

import math
from collections.abc import Iterator, Mapping
from contextlib import suppress
from typing import NamedTuple

import numpy as np

from ._display import Summary
from ._library import (
    NULL,
    Array,
    Pointer,
    UnsupportedError,
    enumerators,
    lib,
    listed,
    new_text,
    text,
)


class Estimate(NamedTuple):
    value: float
    standard_error: float
    """It allows for residuals that are correlated in time."""
    is_determined: bool
    """False if the log leaves it open, alone or in a combination."""
    is_at_bound: bool


class Estimates(Summary, Mapping[str, Estimate]):
    """Each constant by its name."""

    def __init__(self, handle: Pointer) -> None:
        names = listed(lambda index: lib.uni_estimates_name(handle, index))
        self._estimates = {
            name: Estimate(
                lib.uni_estimates_value(handle, i),
                lib.uni_estimates_standard_error(handle, i),
                bool(lib.uni_estimates_is_determined(handle, i)),
                bool(lib.uni_estimates_bound(handle, i)),
            )
            for i, name in enumerate(names)
        }
        shape = len(names), len(names)
        pairs = [lib.uni_estimates_correlation(handle, *pair) for pair in np.ndindex(shape)]
        self.correlations: Array = np.array(pairs, float).reshape(shape)
        states = dict(enumerate(listed(lambda i: lib.uni_estimates_state_name(handle, i))))
        self.first_states: list[dict[str, float]] = [
            {
                name: lib.uni_estimates_first_state(handle, run, i, NULL)
                for i, name in states.items()
            }
            for run in range(lib.uni_estimates_run_count(handle))
        ]
        """Of each run."""
        formulas = {
            name: text(lib.uni_estimates_remainder(handle, i)) for i, name in states.items()
        }
        self.remainder = {name: formula for name, formula in formulas.items() if formula}
        """What was added to the derivative of each state."""
        kinds = enumerators("estimates_figure", "UNI_ESTIMATES_")
        figures = {name: lib.uni_estimates_get_figure(handle, kind) for name, kind in kinds.items()}
        self.figures: dict[str, float] = {k: v for k, v in figures.items() if not math.isnan(v)}
        self.notices = text(lib.uni_estimates_notices(handle)).splitlines()
        self.equations: str | None = None
        """The equation file with the estimates in it; None for a Python function."""
        with suppress(UnsupportedError):
            self.equations = new_text(lib.uni_estimates_to_equations, handle)

    def __getitem__(self, name: str) -> Estimate:
        return self._estimates[name]

    def __iter__(self) -> Iterator[str]:
        return iter(self._estimates)

    def __len__(self) -> int:
        return len(self._estimates)

    def _summary(self) -> tuple[str, list[list[object]]]:
        added = [f"{name}' gains {formula}" for name, formula in self.remainder.items()]
        rows: list[list[object]] = [["", "estimate", "standard error"]]
        rows += [[name, each.value, each.standard_error] for name, each in self.items()]
        return "\n".join(added + self.notices), rows
