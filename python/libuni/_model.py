"""The model, and all that can be done with one."""

from collections.abc import Mapping, Sequence
from typing import Any

from ._analysis import Analysis
from ._callbacks import interruptibly
from ._controller import Controller
from ._dates import UNIT_NAMES
from ._display import Summary, shortened
from ._estimates import Estimates
from ._export import choose_format, precision_of, write_fmu
from ._library import (
    NULL,
    ArgumentError,
    Path,
    call,
    choose,
    create,
    encode,
    enumerators,
    lib,
    new_text,
    whole,
)
from ._logs import even_stamps
from ._observer import Observer
from ._options import make_options, set_states, train
from ._plots import plot_log, plot_path
from ._prediction import along, choose_warmup, look_ahead, one_run, past_the_end, predict, read_log
from ._stepping import Stepper, Stepping
from ._system import System
from ._tables import Table, Values, has_names, is_frame
from ._validation import Assessment, Validation

PLOTTED_STEPS = 100  # of a free run without a log


class Model(Stepping, Summary):
    """A dynamic system that was learnt or fitted. It never changes, so threads may share it.

    A log is a pandas frame, a mapping of columns or a structured array, with the model's columns by
    name and NaN for what is missing. Its rows are timed as the model's own log was, unless `time`
    names a column or `dt` gives their step. Results are a frame for a frame, or else a dictionary.
    """

    estimates: Estimates | None = None
    """From fit(..., equations=...): the constants, with their standard errors."""

    def simulate(
        self,
        data: Table | Values,
        inputs: Values = None,
        *,
        steps: int | None = None,
        warmup: int | None = None,
        ahead: int = 0,
        level: float = 0.9,
        time: str | None = None,
        dt: float | None = None,
        t: float = 0.0,
    ) -> Any:
        """Runs along a log or, with `steps`, from a start.

        Along a log, the first `warmup` rows set the state: by default up to 50, and one for a model
        of equations. The rest are a free run under the log's inputs or, with `ahead`, predicted
        from the outputs so many rows before. Each row gets the outputs; NAME_lower and NAME_upper,
        which cover the measurement with the probability `level`, if the model knows its errors; and
        `outside`, where it has left the trained region.

        From the outputs `data` at the time `t`, the result is an array of steps + 1 rows, under one
        row of `inputs` or steps + 1. A row for each of many starts gives an array of such paths,
        each under its own constant inputs. A negative `dt` runs backward.
        """
        if steps is not None:
            if warmup is not None or ahead or time:
                raise ArgumentError("warmup, ahead and time go with a log, and not with steps")
            return self._paths(
                data, whole(steps, "steps"), inputs, self.dt if dt is None else dt, t
            )
        data = one_run(data)
        is_log = has_names(data) or is_frame(data) or self.outputs[0].isdigit()
        if inputs is not None or t or not is_log:
            raise ArgumentError("give a log with the model's columns, or a start and steps=N")
        log = read_log(self, data, time, dt, measured=warmup != 0 or ahead > 0)
        result = predict(self, log, choose_warmup(self, log, warmup), ahead, 0, level)
        return along(self, data, log, result)

    def forecast(
        self,
        data: Table,
        steps: int | None = None,
        inputs: Values = None,
        *,
        level: float = 0.9,
        time: str | None = None,
        dt: float | None = None,
    ) -> Any:
        """The `steps` past the end of a log, with their dates and the columns of simulate().

        `inputs` has a row for each step, or one for all. By default the last are held.
        """
        data = one_run(data)
        log = read_log(self, data, time, dt)
        return past_the_end(self, data, log, look_ahead(self, log, steps, inputs, level))

    def validate(
        self,
        data: Table | Sequence[Table],
        *,
        warmup: int | None = None,
        ahead: int = 0,
        time: str | None = None,
        dt: float | None = None,
        runs: str | None = None,
    ) -> Validation:
        """Scores the model on logs, beside simple baselines: by free runs, or `ahead` steps."""
        log = read_log(self, data, time, dt, runs)
        arguments = (
            self._handle,
            log.handle,
            choose_warmup(self, log, warmup),
            whole(ahead, "ahead"),
        )
        handle = interruptibly(
            lambda: create("validation", lib.uni_validate, *arguments, through=self._call),
            log.rows,
            self._callbacks,
        )
        return Validation(handle, self.outputs, ahead)

    def assess(
        self, states: Table = None, equations: System | Path | None = None, **options: Any
    ) -> Assessment:
        """The error and the speed of a step on a table of states, or over the model's region.

        A model with a tolerance keeps its equations. Others need them again, and an `rtol`.
        """
        system = equations if isinstance(equations, System | None) else System(equations)
        system = system or self._system
        chosen = make_options(options, system)
        if states is not None:
            set_states(chosen, states, self.outputs, self.inputs)
        arguments = self._handle, system._handle if system else NULL
        return train("assessment", lib.uni_assess, arguments, chosen, None, system, Assessment)

    def analyse(self, at: Mapping[str, float] | None = None) -> Analysis:
        """The steady state, gains, poles and responses, where some inputs or outputs are `at`."""
        return Analysis(lib.uni_analyse, self._handle, at or {}, self._call, self)

    def stepper(
        self, start: Values, inputs: Values = None, *, t: float = 0.0, dt: float | None = None
    ) -> Stepper:
        """A trajectory to advance step by step, from outputs and inputs that had been constant."""
        return Stepper(self, start, inputs, t, self.dt if dt is None else dt)

    def observer(
        self, *, noise: float | Mapping[str, float] | None = None, drift: float | None = None
    ) -> Observer:
        """A filter. `noise` is the outputs' standard deviation, and `drift` the model's error in a
        step as a multiple of that. Both default to what fit() found."""
        return Observer(self, noise, drift)

    def controller(
        self, *, structure: str = "predictive", horizon: int = 0, **settings: Any
    ) -> Controller:
        """A controller with these settings of Controller.set(). A horizon of 0 is chosen."""
        controller = Controller(self, structure, horizon)
        controller.set(**settings)
        return controller

    def plot(
        self,
        data: Table = None,
        *,
        forecast: int | None = None,
        inputs: Values = None,
        warmup: int | None = None,
        ahead: int = 0,
        level: float = 0.9,
        time: str | None = None,
        dt: float | None = None,
    ) -> Any:
        """A Matplotlib figure of simulate() along a log, and of a `forecast` of so many steps.

        Without a log it has the step responses or, without inputs, a free run from a point in
        the trained ranges.
        """
        if data is None and self.inputs:
            return self.analyse().plot()
        if data is None:
            start = [low + 0.7 * (high - low) for low, high in self.ranges.values()]
            path = self.simulate(start, steps=PLOTTED_STEPS)
            return plot_path(self.outputs, even_stamps(len(path), self.dt), path)
        data = one_run(data)
        log = read_log(self, data, time, dt, measured=warmup != 0 or ahead > 0)
        result = predict(self, log, choose_warmup(self, log, warmup), ahead, 0, level)
        wanted = forecast is not None or inputs is not None
        beyond = look_ahead(self, log, forecast, inputs, level) if wanted else None
        times = log.plotted_times(data, (beyond or result).stamps)
        return plot_log(self, log, times, result, beyond)

    def save(self, path: Path) -> None:
        """Writes the model file, which the command and every other language read."""
        call(lib.uni_model_save, self._handle, encode(path))

    def export(
        self,
        path: Path,
        format: str | None = None,
        *,
        dt: float | None = None,
        precision: str | None = None,
        compiler: str | None = None,
        graph: str | None = None,
        ensemble: bool = False,
    ) -> None:
        """Writes "c" with its header, an "fmu" or "onnx": by default as the path ends.

        `precision` is "double" or "single", for C. `compiler` makes the FMU's binary, and "" leaves
        that out. `graph` is what ONNX computes: "step", "start" or "correct". As in the command,
        the single model that stands for an ensemble is written, unless `ensemble` asks for it all.
        """
        particular = {"precision": precision, "compiler": compiler, "graph": graph}
        format = choose_format(path, format, ["c", "fmu", "onnx"], **particular)
        subject = self._handle if ensemble else lib.uni_model_representative(self._handle), dt or 0
        if format == "c":
            call(lib.uni_export_c_in, *subject, precision_of(precision), encode(path))
        elif format == "fmu":
            write_fmu(lib.uni_export_fmu, subject, path, compiler)
        else:
            kind = choose(graph or "step", enumerators("onnx_graph", "UNI_ONNX_"), "graph")
            call(lib.uni_export_onnx, *subject, encode(path), kind)

    def __getstate__(self) -> dict[str, Any]:
        text = new_text(lib.uni_model_to_text, self._handle)
        return {"file": text, "system": self._system, "estimates": self.estimates}

    def __setstate__(self, state: dict[str, Any]) -> None:
        text = state["file"].encode()
        Model.__init__(
            self, create("model", lib.uni_model_from_text, text, len(text)), state["system"]
        )
        self.estimates = state["estimates"]

    def _summary(self) -> tuple[str, list[list[object]]]:
        unit = UNIT_NAMES.get(lib.uni_model_clock(self._handle), "")
        plural = "s" * (self.dt != 1 and len(unit) > 1)
        lines = [shortened(self.description), f"Step: {self.dt:.9g} {unit}{plural}".rstrip()]
        if self.estimates is not None:
            lines.append(repr(self.estimates))
        lines += [notice.text for notice in self.notices]
        ranges = self.ranges
        rows: list[list[object]] = [["", "", "trained from", "to"]]
        rows += [["output", name, *ranges[name]] for name in self.outputs]
        rows += [["input", name, *ranges[name]] for name in self.inputs]
        return "\n".join(lines), rows


def load(path: Path, system: System | None = None) -> Model:
    """Reads a model file. One that calls a Python function needs its `system` again."""
    handle = create("model", lib.uni_model_load, encode(path))
    if system is not None:
        call(lib.uni_model_bind_system, handle, system._handle)
    return Model(handle, system)
