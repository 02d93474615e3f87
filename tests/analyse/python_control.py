"""Sets `uni analyse` beside python-control, which it needs: python_control.py UNI [COUNT]

Random linear systems go in as equation files, and as models fitted to logs that they made. Each
line gives the largest difference, relative to the largest value of its kind.
"""

import json
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import Any

import control
import numpy as np
from scipy.io import loadmat


def equations(system: Any) -> str:
    lines = [f"state x{i}" for i in range(system.nstates)]
    lines += [f"input u{j} in [-1, 1]" for j in range(system.ninputs)]
    for i, (a, b) in enumerate(zip(system.A.tolist(), system.B.tolist(), strict=True)):
        terms = [f"({v!r})*x{k}" for k, v in enumerate(a)]
        terms += [f"({v!r})*u{k}" for k, v in enumerate(b)]
        lines.append(f"x{i}' = " + " + ".join(terms))
    return "\n".join(lines) + "\n"


def distance(ours: Any, theirs: Any) -> float:
    return float(np.max(np.abs(np.asarray(ours) - theirs)) / np.max(np.abs(theirs)))


def root_distance(ours: list[list[float]], theirs: Any, dt: float) -> float:
    """Of sampled roots, those at z = 0 are delays, which `uni analyse` leaves out."""
    roots = np.array([complex(*root) for root in ours])
    if dt:
        roots, theirs = np.exp(roots * dt), theirs[np.abs(theirs) > 1e-4]
        roots = roots[np.abs(roots) > 1e-4]
    if len(roots) != len(theirs):
        return np.inf
    return max((float(np.min(np.abs(roots - r)) / max(abs(r), 1)) for r in theirs), default=0)


def differences(found: dict[str, Any], system: Any) -> dict[str, float]:
    def curves(key: str) -> Any:
        return np.reshape(
            [c[key] for c in found["channels"]], (system.noutputs, system.ninputs, -1)
        )

    times = np.array(found["times"], float)
    stride = round(times[1] / system.dt) if system.dt else 1
    every = np.linspace(0, times[-1], (len(times) - 1) * stride + 1)
    step = control.step_response(system, every, squeeze=False).outputs[:, :, ::stride]
    response = control.frequency_response(system, found["frequencies"], squeeze=False).complex
    return {
        "poles": root_distance(found["poles"], system.poles(), system.dt),
        "zeros": root_distance(found["zeros"], system.zeros(), system.dt),
        "gains": distance(found["gain"], np.atleast_2d(system.dcgain())),
        "step responses": distance(curves("step"), step),
        "frequency responses": distance(
            curves("magnitude") * np.exp(1j * curves("phase")), response
        ),
    }


def run(*words: object) -> Any:
    command = [*map(str, words), "--json", "--threads", "1"]
    return json.loads(subprocess.run(command, check=True, stdout=subprocess.PIPE).stdout)


def of_equations(uni: str, folder: Path, draw: np.random.Generator) -> dict[str, float]:
    states = int(draw.integers(3, 13))
    inputs = int(draw.integers(1, 4))
    a = draw.normal(size=(states, states)) - draw.uniform(0, 4) * np.eye(states)
    system = control.ss(a, draw.normal(size=(states, inputs)), np.eye(states)[:inputs], 0)
    (folder / "plant.ode").write_text(equations(system))
    outputs = ",".join(f"x{i}" for i in range(inputs))
    return differences(run(uni, "analyse", folder / "plant.ode", "--outputs", outputs), system)


def of_model(uni: str, folder: Path, draw: np.random.Generator) -> dict[str, float]:
    plant = control.tf([draw.normal(), 1], np.poly(-draw.uniform(0.1, 1, 2))).sample(0.5)
    u = np.repeat(draw.uniform(-1, 1, 40), 10)
    y = control.forced_response(plant, U=np.roll(u, 3)).outputs + draw.normal(0, 0.01, len(u))
    np.savetxt(folder / "log.csv", np.c_[u, y], delimiter=",", header="u,y", comments="")
    model, matrices = folder / "model.json", folder / "linear.mat"
    run(uni, "fit", folder / "log.csv", "--inputs=u", "--outputs=y", "--dt=0.5",
        "--approximator=linear", "-o", model)  # fmt: skip
    found = run(uni, "analyse", model, "--matrices", matrices)
    m = loadmat(matrices)
    return differences(found, control.ss(m["A"], m["B"], m["C"], m["D"], m["dt"].item()))


def main() -> None:
    uni, count = sys.argv[1], int(sys.argv[2]) if len(sys.argv) > 2 else 40
    draw = np.random.default_rng(1)
    with tempfile.TemporaryDirectory() as folder:
        for title, case, cases in (
            ("equations", of_equations, count),
            ("models", of_model, count // 8),
        ):
            results = [case(uni, Path(folder), draw) for _ in range(cases)]
            for kind in results[0]:
                print(f"{cases} {title}, {kind}: {max(result[kind] for result in results):.1e}")


if __name__ == "__main__":
    main()
