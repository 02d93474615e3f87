"""How good a model is: on a log beside simple baselines, or on states beside a classical solver."""

from collections.abc import Sequence

from ._display import Summary
from ._library import Pointer, choose, enumerators, lib, text
from ._tables import index_of

FORECASTERS = enumerators("forecaster", "UNI_FORECASTER_")
REACHES = enumerators("reach", "UNI_REACH_")
MEASURES = enumerators("measure", "UNI_MEASURE_")


class Validation(Summary):
    """Scores on a log. Unless another is named, they are for the use that `ahead` chose."""

    def __init__(self, handle: Pointer, outputs: Sequence[str], ahead: int) -> None:
        self._handle, self._outputs = handle, outputs
        self._reach = "ahead" if ahead else "free_run"
        self.verdict = text(lib.uni_validation_verdict(handle)).rstrip()
        self.has_skill = bool(lib.uni_validation_has_skill(handle))
        """Whether the model beats every baseline."""
        self.coverage: float = lib.uni_validation_coverage(handle)
        """The share of measurements inside the 90% interval."""
        self.outside_share: float = lib.uni_validation_outside_share(handle)
        self.rmse = {name: self.score(output=name) for name in outputs}
        self.fit_percent = {name: self.score("fit_percent", output=name) for name in outputs}
        self.whiteness: dict[str, float] = {
            name: lib.uni_validation_whiteness(handle, i) for i, name in enumerate(outputs)
        }
        """The p-value of the Ljung-Box test of the one-step residuals."""

    def score(
        self,
        measure: str = "rmse",
        *,
        output: str | None = None,
        forecaster: str = "model",
        reach: str | None = None,
    ) -> float:
        """The "rmse", "fit_percent" or "nash_sutcliffe" of one output or of all.

        `forecaster` is "model", "persistence", "seasonal" or "linear", and `reach` is "one_step",
        "ahead" or "free_run".
        """
        return float(
            lib.uni_validation_score(
                self._handle,
                choose(forecaster, FORECASTERS, "forecaster"),
                choose(reach or self._reach, REACHES, "reach"),
                choose(measure, MEASURES, "measure"),
                index_of(output, self._outputs, "output"),
            )
        )

    def _summary(self) -> tuple[str, list[list[object]]]:
        ahead = f"{lib.uni_validation_ahead(self._handle)} steps"
        rows: list[list[object]] = [["RMSE", "", "one step", ahead, "free run"]]
        for name in self._outputs:
            for each in FORECASTERS:
                scores = [self.score(output=name, forecaster=each, reach=r) for r in REACHES]
                if any(score == score for score in scores):
                    rows.append([name, each, *scores])
        return self.verdict, rows


class Assessment(Summary):
    """The errors and the time of a step on many states. <uni/tolerance.h> defines the figures."""

    def __init__(self, handle: Pointer) -> None:
        self.is_met = bool(lib.uni_assessment_is_met(handle))
        self.rtol: float = lib.uni_assessment_relative_tolerance(handle)
        self.count: int = lib.uni_assessment_count(handle)
        kinds = enumerators("step_figure", "UNI_STEP_")
        self.figures: dict[str, dict[str, float]] = {
            who: {name: lib.uni_assessment_figure(handle, of, kind) for name, kind in kinds.items()}
            for who, of in enumerators("assessed", "UNI_ASSESSED_").items()
        }
        """For the "model", the best "classical" method and "euler": "rms_error", "seconds", ..."""

    def _summary(self) -> tuple[str, list[list[object]]]:
        verb = "meets" if self.is_met else "misses"
        rows: list[list[object]] = [["", *self.figures]]
        rows += [
            [name, *(of[name] for of in self.figures.values())] for name in self.figures["model"]
        ]
        return f"On {self.count} states, the model {verb} a tolerance of {self.rtol:g}.", rows
