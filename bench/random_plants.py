"""Writes a corpus of random simulated plants: `random_plants.py FOLDER [COUNT [FIRST_SEED]]`.

Each has a training log, a test log with other inputs and disturbances, and in `cases.json` the
free-run error of an ARX model whose lags and delay were chosen on the training log. A plant draws
its dynamics, nonlinearity, dead time, inputs, disturbance, noise and length from its seed.
"""

import json
import sys
from collections.abc import Callable
from pathlib import Path
from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray

Array: TypeAlias = NDArray[np.float64]
Curve = Callable[[Array], Array]
WARMUP = 50
SETTLING = 200  # rows before a log begins

CURVES: list[Curve] = [
    lambda v: np.clip(v, -0.5, 0.9),
    lambda v: np.sign(v) * np.maximum(np.abs(v) - 0.4, 0),
    lambda v: np.exp(0.7 * v),
    lambda v: np.tanh(2 * v),
    lambda v: v + 0.4 * v * v,
]
KINDS = ["linear", "hammerstein", "wiener", "bilinear", "stiffening", "linear", "sandwich"]


def lagged(values: Array, pole: float) -> Array:
    result = values.copy()
    for k in range(1, len(values)):
        result[k] += pole * (result[k - 1] - values[k])
    return result


def excitation(form: int, hold: int, rows: int, draw: np.random.Generator) -> Array:
    """Random levels, a binary sequence, smooth noise or rare showers."""
    levels = np.repeat(draw.normal(size=rows), draw.integers(hold // 2 + 1, 2 * hold, rows))[:rows]
    smooth = lagged(lagged(draw.normal(size=rows), 1 - 2 / hold), 1 - 2 / hold)
    showers = draw.exponential(size=rows) * (draw.random(rows) < 0.2)
    values: Array = [levels, np.sign(levels), smooth, showers][form]
    return values / values.std()


class Plant:
    """A sum of real and ringing modes of each input, with a nonlinearity of one kind."""

    def __init__(self, seed: int) -> None:
        draw = np.random.default_rng(seed)
        self.kind = KINDS[seed % len(KINDS)]
        self.curve = CURVES[draw.integers(len(CURVES))]
        self.rows = int(np.exp(draw.uniform(np.log(300), np.log(2500))))
        inputs, outputs, modes = (
            draw.choice([1, 1, 2, 3]),
            draw.choice([1, 1, 2]),
            draw.integers(1, 4),
        )
        slowest = np.exp(draw.uniform(np.log(3), np.log(self.rows / 20)))
        rates = np.cumprod(np.r_[1 / slowest, draw.uniform(1.5, 4, modes - 1)])
        self.poles = np.exp(-rates * (1 + 1j * draw.uniform(1, 4) * (draw.random(modes) < 0.3)))
        self.gains = draw.normal(size=(modes, inputs)) * np.abs(1 - self.poles)[:, None]
        self.mixing = draw.normal(size=(outputs, modes))
        self.dead_times = draw.integers(0, 20, inputs) * (draw.random(inputs) < 0.3)
        self.forms = draw.choice([0, 0, 1, 2, 2, 3], inputs)
        self.hold = max(int(slowest * draw.uniform(0.3, 1.5)), 3)
        self.noise = float(np.exp(draw.uniform(np.log(0.01), np.log(0.15))))
        self.disturbance = draw.choice([0, 0.05, 0.15, 0.3])

    def states(self, u: Array) -> Array:
        drive = np.column_stack([np.roll(v, d) for v, d in zip(u.T, self.dead_times, strict=True)])
        drive = self.curve(drive) if self.kind in ("hammerstein", "sandwich") else drive
        x = np.zeros((len(u), len(self.poles)), complex)
        for k in range(1, len(u)):
            change = (self.poles - 1) * x[k - 1]
            if self.kind == "bilinear":
                change *= 0.65 + 0.35 * np.tanh(drive[k - 1, 0])
            if self.kind == "stiffening":
                change *= 0.3 + 0.7 * np.tanh(x[k - 1].real ** 2)
            x[k] = x[k - 1] + change + self.gains @ drive[k - 1]
        return x.real

    def log(self, seed: int) -> tuple[Array, Array]:
        draw, rows = np.random.default_rng(seed), SETTLING + self.rows
        u = np.column_stack([excitation(form, self.hold, rows, draw) for form in self.forms])
        y = self.states(u) @ self.mixing.T
        if self.kind in ("wiener", "sandwich"):
            y = self.curve(y / np.linalg.norm(self.mixing, axis=1) * 1.5)
        drift = lagged(draw.normal(size=y.shape), 0.97) * np.sqrt(1.97 / 0.03)
        y += y.std(axis=0) * (self.disturbance * drift + self.noise * draw.normal(size=y.shape))
        return u[SETTLING:], y[SETTLING:]


def regressors(u: Array, y: Array, k: int, lags: int, delay: int) -> Array:
    return np.r_[1, y[k - lags : k].ravel(), u[k - delay - lags : k - delay + 1].ravel()]


def arx_error(
    training: tuple[Array, Array], test: tuple[Array, Array], form: tuple[int, int]
) -> float:
    rows = [regressors(*training, k, *form) for k in range(WARMUP, len(training[0]))]
    weights = np.linalg.lstsq(np.array(rows), training[1][WARMUP:], rcond=1e-9)[0]
    u, y = test[0], test[1].copy()
    for k in range(WARMUP, len(u)):
        y[k] = np.clip(regressors(u, y, k, *form) @ weights, -1e6, 1e6)
    return float(np.sqrt(np.mean((y - test[1])[WARMUP:] ** 2)))


def write_case(folder: Path, seed: int) -> dict[str, object]:
    plant = Plant(seed)
    (u, y), test = plant.log(2 * seed), plant.log(2 * seed + 1)
    inputs, outputs = [f"u{i}" for i in range(u.shape[1])], [f"y{i}" for i in range(y.shape[1])]
    folder.mkdir(parents=True, exist_ok=True)
    for name, log in ("train", (u, y)), ("test", test):
        header = ",".join(inputs + outputs)
        np.savetxt(folder / f"{name}.csv", np.hstack(log), "%.6g", ",", header=header, comments="")
    cut = 2 * plant.rows // 3
    early, late = (u[:cut], y[:cut]), (u[cut - WARMUP :], y[cut - WARMUP :])
    forms = [(lags, delay) for lags in (1, 2, 4, 8, 16) for delay in (0, 4, 8, 16)]
    best = min(forms, key=lambda form: arx_error(early, late, form))
    tests = {"test": {"linear": arx_error((u, y), test, best)}}
    return {"inputs": inputs, "outputs": outputs, "dt": 1, "warmup": WARMUP, "tests": tests}


def main() -> None:
    folder = Path(sys.argv[1])
    count = int(sys.argv[2]) if len(sys.argv) > 2 else 28
    first = int(sys.argv[3]) if len(sys.argv) > 3 else 1
    names = {f"{KINDS[seed % len(KINDS)]}-{seed}": seed for seed in range(first, first + count)}
    cases = {name: write_case(folder / name, seed) for name, seed in names.items()}
    (folder / "cases.json").write_text(json.dumps(cases, indent=1))


if __name__ == "__main__":
    main()
