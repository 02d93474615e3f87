"""CasADi on the problems of control.c, with its functions or its whole solver compiled."""

import hashlib
import json
import statistics
import subprocess
import time
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import harness

ROWS = (
    ": predictive control, mean of the warm solves",
    ": the worst of those solves",
    ": the first solve",
)
DT, TOLERANCE, INPUT_WEIGHT, REPEATS = 0.1, 1e-6, 0.1, 3
QUIET_SQP = dict.fromkeys(["print_header", "print_iteration", "print_status", "print_time"], False)

harness.use_cores(1)
if not harness.available("casadi", "CasADi", *(name + row for name in ("D", "D2") for row in ROWS)):
    raise SystemExit

import casadi as ca  # noqa: E402
import numpy as np  # noqa: E402


def pendulum(y: Any, u: Any) -> Any:
    """The right-hand side of driven-pendulum.ode."""
    return np.array([y[1], -9.81 * np.sin(y[0]) + u[0]])


def chain(y: Any, u: Any) -> Any:
    """The right-hand side of chain.ode."""
    stretch = np.diff(y[:6], prepend=0, append=0)
    pushes = np.array([u[0], 0, u[1], 0, 0, u[2]])
    return np.concatenate([y[6:], np.diff(stretch + 0.5 * stretch**3) - 0.05 * y[6:] + pushes])


def true_step(f: Callable[[Any, Any], Any], x: Any, u: Any, substeps: int = 10) -> Any:
    """The plant, by RK4."""
    h = DT / substeps
    for _ in range(substeps):
        a = f(x, u)
        b = f(x + h / 2 * a, u)
        c = f(x + h / 2 * b, u)
        x = x + h / 6 * (a + 2 * b + 2 * c + f(x + h * c, u))
    return x


class Problem:
    """Multiple shooting over the unknowns x0, u0, x1, ..., with the model that control.c saved."""

    def __init__(self, name: str) -> None:
        """Read the workload, and write its costs, gaps and bounds."""
        self.job = json.loads(Path(f"{name}.json").read_text())
        self.network = json.loads(Path(f"{name}-model.json").read_text())["members"][0]["dynamics"]
        self.n, self.size = len(self.network["outputs"]), len(self.network["inputs"])
        self.horizon, m = self.job["horizon"], self.size - self.n
        self.weights = self.stages(self.job["weights"], [INPUT_WEIGHT] * m)
        self.bounds = self.stages([np.inf] * self.n, [self.job["limit"]] * m)

    def stages(self, of_states: list[float], of_inputs: list[float]) -> Any:
        """A value for each unknown."""
        return np.concatenate([np.tile(of_states + of_inputs, self.horizon), of_states])

    def step(self, z: Any) -> Any:
        """The mean-derivative step from the columns (x, u) of z."""
        parameters, columns = np.array(self.network["parameters"]), z.shape[1]
        units = (len(parameters) - self.n) // (self.size + 1 + self.n)
        inner = parameters[: units * (self.size + 1)].reshape(units, -1)
        outer = parameters[units * (self.size + 1) :].reshape(self.n, -1)
        (centres, spreads), (offsets, gains) = (
            np.array([[scale["centre"], scale["spread"]] for scale in self.network[side]]).T
            for side in ("inputs", "outputs")
        )
        weights, outer = inner[:, :-1] / spreads, DT * gains[:, None] * outer
        hidden = ca.tanh(
            ca.DM(weights) @ z + ca.repmat(inner[:, -1] - weights @ centres, 1, columns)
        )
        shift = ca.repmat(outer[:, -1] + DT * offsets, 1, columns)
        return z[: self.n, :] + ca.DM(outer[:, :-1]) @ hidden + shift

    def program(self) -> dict[str, Any]:
        """The nonlinear program; x0 is fixed by its bounds."""
        w = ca.MX.sym("w", len(self.weights))
        z = ca.reshape(w[: -self.n], self.size, self.horizon)
        one = ca.SX.sym("z", self.size)
        stepped = ca.Function("step", [one], [self.step(one)]).map(self.horizon)(z)
        gaps = ca.horzcat(z[: self.n, 1:], w[-self.n :]) - stepped
        return {"x": w, "f": ca.dot(self.weights, w**2), "g": ca.vec(gaps)}

    def wrapped(self, solver: Any) -> Any:
        """From the state and guesses of the unknowns and of both multipliers, to their values."""
        start = ca.MX.sym("start", self.n)
        sizes = (len(self.weights), len(self.weights), self.n * self.horizon)
        guess = [ca.MX.sym("guess", size) for size in sizes]
        low, high = (ca.vertcat(start, sign * self.bounds[self.n :]) for sign in (-1, 1))
        found = solver(
            x0=guess[0], lam_x0=guess[1], lam_g0=guess[2], lbx=low, ubx=high, lbg=0, ubg=0
        )
        return ca.Function("solve", [start, *guess], [found["x"], found["lam_x"], found["lam_g"]])


def library_of(*functions: Any) -> str:
    """The functions as a shared library, which is kept for the next run."""
    generator = ca.CodeGenerator("solve.c")
    for function in functions:
        generator.add(function)
    source = generator.dump()
    library = Path(f"solve-{hashlib.sha256(source.encode()).hexdigest()[:12]}.so").resolve()
    if not library.exists():
        command = ["cc", "-O2", "-march=native", "-shared", "-fPIC", "-xc", "-", "-o", str(library)]
        subprocess.run([*command, "-lm"], input=source, text=True, check=True)
    return str(library)


def with_compiled_functions(problem: Problem, plugin: str, options: dict[str, Any]) -> Any:
    """A solver that is compiled C++ itself, on generated code for the program's derivatives."""
    draft = ca.nlpsol("solver", plugin, problem.program(), options)
    names = [name for name in draft.get_function() if name != "nlp_grad"]
    library = library_of(*(draft.get_function(name) for name in names))
    cache = {name: ca.external(name, library) for name in names}
    return problem.wrapped(
        ca.nlpsol("solver", plugin, problem.program(), options | {"cache": cache})
    )


def sqp_options(**more: Any) -> dict[str, Any]:
    """It is fastest without a line search."""
    tolerances = {"tol_pr": TOLERANCE, "tol_du": TOLERANCE}
    return {"max_iter_ls": 0, "calc_lam_p": False, **tolerances, **QUIET_SQP, **more}


def sqp_on_qrqp(problem: Problem) -> Any:
    """The best for a small plant: all of it expanded into scalar code, with the exact Hessian."""
    quiet = dict.fromkeys(["print_header", "print_iter", "print_info", "error_on_fail"], False)
    options = sqp_options(qpsol="qrqp", qpsol_options=quiet, expand=True)
    solver = problem.wrapped(ca.nlpsol("sqp", "sqpmethod", problem.program(), options))
    return ca.external("solve", library_of(solver))


def sqp_on_hpipm(problem: Problem) -> Any:
    """With the exact Hessian, which is faster here than that of Gauss-Newton."""
    stages, n = problem.horizon, problem.n
    shape = {"N": stages, "nx": [n] * (stages + 1), "nu": [problem.size - n] * stages + [0]}
    inner = {**shape, "ng": [0] * (stages + 1), "error_on_fail": False, "hpipm": {"mode": "speed"}}
    options = sqp_options(qpsol="hpipm", qpsol_options=inner)
    return with_compiled_functions(problem, "sqpmethod", options)


def fatrop(problem: Problem) -> Any:
    """Its interior-point method, started near the end of the path."""
    warm = {"print_level": 0, "tol": TOLERANCE, "mu_init": 1e-3}
    options = {"structure_detection": "auto", "equality": [True] * (problem.n * problem.horizon)}
    return with_compiled_functions(
        problem, "fatrop", options | {"fatrop": warm, "print_time": False, "calc_lam_p": False}
    )


def close_loop(
    problem: Problem, solve: Any, f: Callable[[Any, Any], Any]
) -> tuple[list[float], float]:
    """The time of each solve, through buffers so that Python adds nothing, and the cost."""
    buffer, call = solve.buffer()
    arguments = [np.zeros(solve.nnz_in(i)) for i in range(4)]
    results = [np.zeros(solve.nnz_out(i)) for i in range(3)]
    for i, argument in enumerate(arguments):
        buffer.set_arg(i, memoryview(argument))
    for i, result in enumerate(results):
        buffer.set_res(i, memoryview(result))
    job, n, size = problem.job, problem.n, problem.size
    x, cost, seconds = np.array(job["from"], float), 0.0, []
    for k in range(job["solves"]):
        x = x + np.array(job["kick"]) * (k == job["solves"] // 2)
        arguments[0][:] = arguments[1][:n] = x
        begun = time.perf_counter()
        call()
        seconds.append(time.perf_counter() - begun)
        u = results[0][n:size]
        cost += job["weights"] @ x**2 + INPUT_WEIGHT * u @ u
        x = true_step(f, x, u)
        for guess, result, stage in zip(arguments[1:], results, (size, size, n), strict=True):
            guess[:] = np.concatenate([result[stage:], result[-stage:]])
    return seconds, cost


@dataclass
class Peer:
    """A solver on one workload."""

    workload: str
    who: str
    build: Callable[[Problem], Any]
    plant: Callable[[Any, Any], Any]

    def report(self) -> None:
        """Report the times, unless the loop misses libuni's cost."""
        problem = Problem(self.workload)
        solve = self.build(problem)
        loops = [close_loop(problem, solve, self.plant) for _ in range(REPEATS)]
        cost, ours = loops[0][1], problem.job["cost"]
        if not abs(cost - ours) <= 1e-4 * ours:
            reason = f"its closed-loop cost is {cost:.6f}, not {ours:.6f}"
            harness.skip(self.workload + ROWS[0], self.who, reason)
            return
        first, *warm = (statistics.median(t) for t in zip(*(t for t, _ in loops), strict=True))
        for row, seconds in zip(ROWS, (statistics.mean(warm), max(warm), first), strict=True):
            note = f"closed-loop cost {cost:.6f}" if row == ROWS[0] else ""
            harness.report(self.workload + row, self.who, seconds, note=note)


Peer("D", "CasADi SQP, compiled", sqp_on_qrqp, pendulum).report()
Peer("D2", "CasADi SQP on HPIPM", sqp_on_hpipm, chain).report()
Peer("D2", "CasADi fatrop", fatrop, chain).report()
