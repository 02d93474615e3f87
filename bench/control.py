"""CasADi's SQP on the problem of control.c, with the whole solver generated as C and compiled."""

import hashlib
import json
import statistics
import subprocess
import time
from pathlib import Path
from typing import Any

import harness

ROW = "D: predictive control, mean of 30 warm solves"
WORST_ROW = "D: the worst of those solves"
WHO = "CasADi SQP, compiled"
HORIZON, WARM_SOLVES, REPEATS = 20, 30, 9
DT, TOLERANCE, TORQUE = 0.1, 1e-6, 2.0

harness.use_cores(1)
if not harness.available("casadi", WHO, ROW, WORST_ROW):
    raise SystemExit

import casadi as ca  # noqa: E402
import numpy as np  # noqa: E402


def learnt_step() -> Any:
    """The mean-derivative step of the model that control.c saved."""
    network = json.loads(Path("model.json").read_text())["members"][0]["dynamics"]
    parameters = np.array(network["parameters"])
    inner, outer = parameters[:120].reshape(30, 4), parameters[120:].reshape(2, 31)
    (centres, spreads), (offsets, gains) = (
        np.array([[scale["centre"], scale["spread"]] for scale in network[side]]).T
        for side in ("inputs", "outputs")
    )
    x, u = ca.SX.sym("x", 2), ca.SX.sym("u")
    weights = inner[:, :3] / spreads
    hidden = ca.tanh(ca.DM(weights) @ ca.vertcat(x, u) + (inner[:, 3] - weights @ centres))
    outer = DT * gains[:, None] * outer
    shift = outer[:, 30] + DT * offsets
    return ca.Function("step", [x, u], [x + ca.DM(outer[:, :30]) @ hidden + shift])


def true_step(x: Any, torque: float, substeps: int = 50) -> Any:
    """The plant, by RK4."""

    def f(y: Any) -> Any:
        return np.array([y[1], -9.81 * np.sin(y[0]) + torque])

    h = DT / substeps
    for _ in range(substeps):
        a = f(x)
        b = f(x + h / 2 * a)
        c = f(x + h / 2 * b)
        x = x + h / 6 * (a + 2 * b + 2 * c + f(x + h * c))
    return x


def build_solver() -> Any:
    """Multiple shooting over the unknowns (u, next x) of each stage; warm in both multipliers.

    It is fastest expanded into scalar code, with the exact Hessian and no line search.
    """
    w, start = ca.MX.sym("w", 3, HORIZON), ca.MX.sym("start", 2)
    weights = np.tile([0.1, 10, 1], HORIZON)
    gaps = learnt_step().map(HORIZON)(ca.horzcat(start, w[1:, :-1]), w[0, :]) - w[1:, :]
    unknowns = ca.vec(w)
    problem = {"x": unknowns, "p": start, "f": ca.dot(weights, unknowns**2), "g": ca.vec(gaps)}
    quiet = {"print_header": False, "print_iter": False, "print_info": False}
    options = {
        "qpsol": "qrqp",
        "qpsol_options": {**quiet, "error_on_fail": False},
        "tol_pr": TOLERANCE,
        "tol_du": TOLERANCE,
        "max_iter_ls": 0,
        "calc_lam_p": False,
        "expand": True,
        **dict.fromkeys(["print_header", "print_iteration", "print_status", "print_time"], False),
    }
    solver = ca.nlpsol("sqp", "sqpmethod", problem, options)
    guess = [ca.MX.sym("guess", n) for n in (3 * HORIZON, 3 * HORIZON, 2 * HORIZON)]
    bound = np.tile([TORQUE, np.inf, np.inf], HORIZON)
    found = solver(
        x0=guess[0], lam_x0=guess[1], lam_g0=guess[2], p=start, lbx=-bound, ubx=bound, lbg=0, ubg=0
    )
    return ca.Function("solve", [start, *guess], [found["x"], found["lam_x"], found["lam_g"]])


def compiled(function: Any) -> Any:
    """The function as a shared library, which is kept for the next run."""
    generator = ca.CodeGenerator("solve.c")
    generator.add(function)
    source = generator.dump()
    library = Path(f"solve-{hashlib.sha256(source.encode()).hexdigest()[:12]}.so").resolve()
    if not library.exists():
        command = ["cc", "-O2", "-march=native", "-shared", "-fPIC", "-xc", "-", "-o", str(library)]
        subprocess.run([*command, "-lm"], input=source, text=True, check=True)
    return ca.external("solve", str(library))


def close_loop(solve: Any) -> tuple[list[float], float]:
    """The time of each warm solve, through buffers so that Python adds nothing, and the cost."""
    buffer, call = solve.buffer()
    arguments = [np.zeros(solve.nnz_in(i)) for i in range(4)]
    results = [np.zeros(solve.nnz_out(i)) for i in range(3)]
    for i, argument in enumerate(arguments):
        buffer.set_arg(i, memoryview(argument))
    for i, result in enumerate(results):
        buffer.set_res(i, memoryview(result))
    x, cost, seconds = np.array([1.4, 0.0]), 0.0, []
    for _ in range(1 + WARM_SOLVES):
        arguments[0][:] = x
        begun = time.perf_counter()
        call()
        seconds.append(time.perf_counter() - begun)
        torque = results[0][0]
        cost += 10 * x[0] ** 2 + x[1] ** 2 + 0.1 * torque**2
        x = true_step(x, torque)
        for guess, result in zip(arguments[1:], results, strict=True):
            stage = len(result) // HORIZON
            guess[:] = np.concatenate([result[stage:], result[-stage:]])
    return seconds[1:], cost


def main() -> None:
    """Report the times, unless the loop misses libuni's cost."""
    ours = float(Path("cost.txt").read_text())
    solve = compiled(build_solver())
    loops = [close_loop(solve) for _ in range(REPEATS)]
    cost = loops[0][1]
    if not abs(cost - ours) <= 1e-4 * ours:
        harness.skip(ROW, WHO, f"its closed-loop cost is {cost:.6f}, not {ours:.6f}")
        return
    solves = [statistics.median(times) for times in zip(*(t for t, _ in loops), strict=True)]
    harness.report(ROW, WHO, statistics.mean(solves), note=f"closed-loop cost {cost:.6f}")
    harness.report(WORST_ROW, WHO, max(solves))


main()
