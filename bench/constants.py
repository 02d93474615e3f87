"""The peers of constants.c: single shooting in SciPy and in CasADi, from a guess 20% off."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any

import harness

harness.use_cores(1)
import numpy as np  # noqa: E402

Slopes = Callable[[Any, Any, Any], list[Any]]
TOLERANCE = 1e-6


def heater(x: Any, power: Any, p: Any) -> list[Any]:
    radiated = 0.9 * 5.67e-8 * 1.2e-3 * ((p[3] + 273.15) ** 4 - (x[0] + 273.15) ** 4)
    return [(p[0] * 1.2e-3 * (p[3] - x[0]) + radiated + p[1] * power) / 2, (x[0] - x[1]) / p[2]]


def lynx_and_hare(x: Any, _: Any, p: Any) -> list[Any]:
    return [(p[0] - p[1] * x[1]) * x[0], (p[3] * x[0] - p[2]) * x[1]]


@dataclass
class Job:
    """The unknowns are four constants, then two first states."""

    row: str
    log: str
    slopes: Slopes
    measured: Sequence[int]
    guess: Sequence[float]
    substeps: int


JOBS = [
    Job(
        "G: constants of a heater, 900 rows",
        "heater.csv",
        heater,
        [1],
        [12, 0.008, 24, 20, 23, 23],
        1,
    ),
    Job(
        "G: constants of the lynx and hare",
        "lynx-hare.csv",
        lynx_and_hare,
        [0, 1],
        [0.58, 0.02, 0.74, 0.033, 30, 4],
        2,
    ),
]


def columns(job: Job) -> tuple[Any, Any, Any]:
    """The stamps, the outputs and the input."""
    log = np.loadtxt(job.log, delimiter=",")
    outputs = len(job.measured)
    return log[:, 0], log[:, 1 : 1 + outputs], log[:, 1 + outputs :].sum(axis=1)


def with_scipy(job: Job) -> Callable[[], Any]:
    """MINPACK around LSODA, which is restarted wherever the input changes."""
    from scipy.integrate import odeint
    from scipy.optimize import leastsq

    t, y, u = columns(job)
    changes = [0, *(np.flatnonzero(np.diff(u[:-1])) + 1), len(t) - 1]

    def slopes(x: Any, _: float, held: float, p: list[float]) -> list[float]:
        return job.slopes(x.tolist(), held, p)

    def residuals(unknowns: Any) -> Any:
        path, p = np.empty((len(t), 2)), unknowns[:4].tolist()
        path[0] = unknowns[4:]
        for a, b in zip(changes, changes[1:], strict=False):
            path[a : b + 1] = odeint(
                slopes, path[a], t[a : b + 1], (float(u[a]), p), rtol=TOLERANCE
            )
        return (path[:, job.measured] - y).ravel()

    return lambda: leastsq(residuals, job.guess, ftol=TOLERANCE, epsfcn=1e-8)[0]


def with_casadi(job: Job, compiled: bool) -> Callable[[], Any]:
    """MINPACK around RK4 and its exact Jacobian, called through buffers."""
    import casadi
    from scipy.optimize import leastsq

    t, y, u = columns(job)
    x, held, p = casadi.SX.sym("x", 2), casadi.SX.sym("u"), casadi.SX.sym("p", 4)
    h, end = (t[1] - t[0]) / job.substeps, x
    for _ in range(job.substeps):
        stages = [casadi.vertcat(*job.slopes(end, held, p))]
        for share in (0.5, 0.5, 1):
            stages.append(casadi.vertcat(*job.slopes(end + share * h * stages[-1], held, p)))
        end = end + h / 6 * (stages[0] + 2 * stages[1] + 2 * stages[2] + stages[3])
    run = casadi.Function("step", [x, held, p], [end]).mapaccum(len(t) - 1)
    unknowns = casadi.MX.sym("unknowns", 6)
    path = casadi.horzcat(unknowns[4:], run(unknowns[4:], u[:-1], unknowns[:4]))
    errors = casadi.vec(path[list(job.measured), :] - y.T)
    options = {
        "jit": compiled,
        "compiler": "shell",
        "jit_options": {"flags": ["-O3", "-march=native"]},
    }

    def buffered(result: Any) -> Callable[[Any], Any]:
        function = casadi.Function("f", [unknowns], [casadi.densify(result)], options)
        buffer, call = (function if compiled else function.expand()).buffer()
        argument, values = np.zeros(6), np.zeros(result.shape[::-1]).squeeze()
        buffer.set_arg(0, memoryview(argument))
        buffer.set_res(0, memoryview(values))

        def evaluate(point: Any, _: Any = (function, buffer)) -> Any:
            argument[:] = point
            call()
            return values.copy()

        return evaluate

    residuals, jacobian = buffered(errors), buffered(casadi.jacobian(errors, unknowns))
    return lambda: leastsq(residuals, job.guess, Dfun=jacobian, col_deriv=True, ftol=TOLERANCE)[0]


def main() -> None:
    peers: list[tuple[str, str, Callable[[Job], Callable[[], Any]]]] = [
        ("scipy", "SciPy", with_scipy),
        ("casadi", "CasADi", partial(with_casadi, compiled=False)),
        ("casadi", "CasADi, compiled", partial(with_casadi, compiled=True)),
    ]
    for job in JOBS:
        for module, who, prepare in peers:
            if Path(job.log).exists() and harness.available(module, who, job.row):
                solve = prepare(job)
                note = f"first constant {solve()[0]:.4g}"
                harness.report(job.row, who, harness.seconds(solve), note=note)


if __name__ == "__main__":
    main()
