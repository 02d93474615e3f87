"""What a model is: steady states, gains, poles and responses."""

from collections.abc import Callable, Mapping, Sequence
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from ._display import Summary, cell
from ._library import (
    NULL,
    Array,
    Pointer,
    address,
    choose,
    copied,
    create,
    enumerators,
    ffi,
    lib,
    listed,
    strings,
    text,
    written,
)
from ._plots import plot_step_responses
from ._tables import Names, as_names, index_of, numbers

BANDS = enumerators("band", "UNI_BAND_")


def points(values: ArrayLike, what: str) -> Array:
    return np.ascontiguousarray(numbers(values, what).ravel())


class Analysis(Summary):
    """A linearisation x' = A x + B u, y = C x + D u around an operating point.

    Poles, zeros, times and frequencies are in continuous time, in the model's unit. A `band` is
    "model", or the "lower" or "upper" edge of an ensemble's.
    """

    def __init__(
        self,
        analyse: Callable[..., int],
        subject: Pointer,
        at: Mapping[str, float],
        through: Callable[..., None],
        owner: object,
    ) -> None:
        point = len(at), strings(at), list(map(float, at.values()))
        self._call = through
        self._handle = create("analysis", analyse, subject, *point, parent=owner, through=through)
        handle = self._handle
        self.outputs = listed(lambda i: lib.uni_analysis_output(handle, i, NULL, NULL, NULL))
        self.inputs = listed(lambda i: lib.uni_analysis_input(handle, i, NULL, NULL, NULL))
        self.point: dict[str, float] = {}
        """The value of each output and input."""
        for channel, names in (
            (lib.uni_analysis_output, self.outputs),
            (lib.uni_analysis_input, self.inputs),
        ):
            for i, name in enumerate(names):
                _, self.point[name], *_ = written(channel, handle, i, kinds="double double double")
        self.is_steady = bool(lib.uni_analysis_is_steady(handle))
        kinds = {value: name for name, value in enumerators("stability", "UNI_STABILITY_").items()}
        self.stability = kinds[lib.uni_analysis_stability(handle)]
        """One of stable, integrating, undamped and unstable."""
        self.notices = text(lib.uni_analysis_notices(handle)).splitlines()

        p, m, n = len(self.outputs), len(self.inputs), lib.uni_analysis_state_count(handle)
        gains = [lib.uni_analysis_gain(handle, BANDS["model"], *each) for each in np.ndindex(p, m)]
        self.gain: Array = np.array(gains, float).reshape(p, m)
        """Static, of outputs by inputs."""
        self.dead_times: Array = np.array([lib.uni_analysis_dead_time(handle, j) for j in range(m)])
        poles, count = written(lib.uni_analysis_poles, handle, kinds="size_t")
        self.poles: NDArray[np.complex128] = copied(poles, 2 * count).view(np.complex128)
        self.A, self.B = self._matrix("a", n, n), self._matrix("b", n, m)
        self.C, self.D = self._matrix("c", p, n), self._matrix("d", p, m)
        self.input_delays: Array = self._matrix("input_delay", 1, m)[0]
        """The dead times that those matrices leave out."""
        self.dt: float = lib.uni_analysis_dt(handle)
        """Their sampling time, or 0 if x' is a derivative: control.ss(A, B, C, D, dt) takes it."""

    def _matrix(self, name: str, rows: int, columns: int) -> Array:
        kind = enumerators("matrix", "UNI_MATRIX_")[name]
        return copied(lib.uni_analysis_matrix(self._handle, kind), columns, rows).T

    def _chosen(self, names: Names | None, among: Sequence[str], what: str) -> list[int]:
        return [index_of(name, among, what) for name in as_names(among if names is None else names)]

    def _one(self, name: str | None, among: Sequence[str], what: str) -> int:
        """The name may be left out where there is no choice."""
        return index_of(among[0] if name is None and len(among) == 1 else str(name), among, what)

    def zeros(
        self, outputs: Names | None = None, inputs: Names | None = None
    ) -> NDArray[np.complex128]:
        """Those of a transfer function, or the transmission zeros between several channels."""
        rows = self._chosen(outputs, self.outputs, "output")
        columns = self._chosen(inputs, self.inputs, "input")
        zeros, count = np.empty(2 * len(self.A) + 2), ffi.new("size_t *")
        channels = len(rows), rows, len(columns), columns
        room = len(self.A) + 1, address(zeros)
        self._call(lib.uni_analysis_zeros, self._handle, *channels, *room, count)
        return zeros[: 2 * count[0]].view(np.complex128)

    def first_order(self, output: str | None = None, input: str | None = None) -> dict[str, float]:
        """The nearest K exp(-L s) / (T s + 1): "gain", "time_constant", "dead_time", ..."""
        names = enumerators("first_order_figure", "UNI_FIRST_ORDER_")
        figures = np.empty(names.pop("figures"))
        pair = self._one(output, self.outputs, "output"), self._one(input, self.inputs, "input")
        self._call(
            lib.uni_analysis_first_order, self._handle, *pair, len(figures), address(figures)
        )
        return {name: float(figures[index]) for name, index in names.items()}

    def _responses(
        self, respond: Any, usual: Any, given: ArrayLike | None, band: str, results: int
    ) -> tuple[Array, ...]:
        if given is None:
            given = copied(*written(usual, self._handle, kinds="size_t"))
        at = points(given, "the times or frequencies")
        found = np.empty((results, len(at), len(self.inputs), len(self.outputs)))
        if found.size:
            arguments = choose(band, BANDS, "band"), len(at), address(at), *map(address, found)
            self._call(respond, self._handle, *arguments)
        return at, *found.swapaxes(2, 3)

    def step_response(self, t: ArrayLike | None = None, band: str = "model") -> tuple[Array, ...]:
        """The times, and the linear response to unit steps: times by outputs by inputs."""
        return self._responses(lib.uni_analysis_step_response, lib.uni_analysis_times, t, band, 1)

    def frequency_response(
        self, frequencies: ArrayLike | None = None, band: str = "model"
    ) -> tuple[Array, ...]:
        """The angular frequencies, the gain as a ratio, and the phase in radians."""
        respond, usual = lib.uni_analysis_frequency_response, lib.uni_analysis_frequencies
        return self._responses(respond, usual, frequencies, band, 2)

    def static_curve(
        self, values: ArrayLike, input: str | None = None, band: str = "model"
    ) -> Array:
        """The steady outputs at each of one input's rising values; NaN where there are none."""
        at = points(values, "the values")
        y, index = np.empty((len(at), len(self.outputs))), self._one(input, self.inputs, "input")
        arguments = choose(band, BANDS, "band"), index, len(at), address(at), address(y), NULL
        self._call(lib.uni_analysis_static_curve, self._handle, *arguments)
        return y

    def plot(self) -> Any:
        """A Matplotlib figure of the step responses."""
        return plot_step_responses(self.outputs, self.inputs, self.step_response)

    def _summary(self) -> tuple[str, list[list[object]]]:
        point = ", ".join(f"{name} = {value:.4g}" for name, value in self.point.items())
        poles = ", ".join(cell(s if s.imag else s.real) for s in self.poles.tolist())
        words = [f"{self.stability.capitalize()} at {point}", f"Poles: {poles}", *self.notices]
        rows: list[list[object]] = [["Gain", *self.inputs]]
        rows += [[name, *gains] for name, gains in zip(self.outputs, self.gain, strict=True)]
        rows += [["Dead time", *self.dead_times]]
        return "\n".join(words), rows if self.inputs else []
