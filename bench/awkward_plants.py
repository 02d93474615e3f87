"""Simulated plants with the habits that trouble identification, and noisy logs of them."""

import math
import random
from collections.abc import Callable
from dataclasses import dataclass

State = list[float]
SUBSTEPS = 8


@dataclass(frozen=True)
class Plant:
    """x' = slope(x, u) and y = output(x), sampled once per unit of time."""

    start: State
    slope: Callable[[State, float], State]
    output: Callable[[State], float]
    rows: int
    hold: int  # the mean number of rows for which the input keeps a level
    noise: float = 0.03  # of the output's standard deviation
    dead_time: int = 0
    lag: float = 0  # the input follows its levels with this time constant
    disturbance: float = 0  # an unmeasured addition to the input
    control: Callable[[State, float], float] = lambda _, level: level  # the input for a level


def clamp(value: float, low: float, high: float) -> float:
    return min(max(value, low), high)


def overflow(x: State, u: float) -> State:
    upper, lower = (math.sqrt(max(level, 0)) for level in x)
    filling = 0.03 * (0.75 + 0.55 * u) - 0.03 * upper
    spill = max(filling, 0) if x[0] >= 1 else 0
    rising = 0.03 * upper + 0.5 * spill - 0.031 * lower
    return [filling - spill, min(rising, 0) if x[1] >= 1 else rising]


def hysteresis(x: State, u: float) -> State:
    """Bouc and Wen's oscillator."""
    speed, force = x[1], x[2]
    return [
        speed,
        0.1 * (u - 0.5 * x[0] - force) - 0.1 * speed,
        speed - 1.2 * abs(speed) * force - 0.6 * speed * abs(force),
    ]


def reactor(x: State, u: float) -> State:
    rate = 0.0072 * (1 - x[0]) * math.exp(x[1] / (1 + x[1] / 20))
    return [rate - 0.1 * x[0], 6 * rate - 0.16 * x[1] + 0.06 * u]


PLANTS = {
    "overflow": Plant([0.5, 0.5], overflow, lambda x: x[1], 1000, 40, noise=0.01, lag=10),
    "saturation": Plant(
        [0, 0],
        lambda x, u: [x[1], 0.09 * (clamp(u, -0.4, 0.6) - x[0]) - 0.15 * x[1]],
        lambda x: x[0],
        300,
        6,
        noise=0.1,
    ),
    "rectifier": Plant(
        [0, 0, 0],
        lambda x, u: [x[1], 0.3 * (x[2] - x[0]) - 0.1 * x[1], 0.1 * (u + 0.2 - x[2])],
        lambda x: abs(x[0]),
        600,
        8,
    ),
    "friction": Plant(
        [0, 0],
        lambda x, u: [x[1], 0.05 * (u - x[1] - 0.3 * math.tanh(20 * x[1]))],
        lambda x: x[0],
        3000,
        25,
        noise=0.002,
    ),
    "friction under feedback": Plant(
        [0, 0],
        lambda x, u: [x[1], 0.02 * (u - x[1] - 0.5 * math.tanh(20 * x[1]))],
        lambda x: x[0],
        6000,
        150,
        noise=0.0001,
        lag=60,
        disturbance=0.01,
        control=lambda x, level: 2 * (60 * level - x[0]) - 15 * x[1],
    ),
    "hysteresis": Plant([0, 0, 0], hysteresis, lambda x: x[0], 2000, 10, lag=3),
    "dead time": Plant(
        [0, 0],
        lambda x, u: [(u + 0.4 * u * u - x[0]) / 8, (x[0] - x[1]) / 4],
        lambda x: x[1],
        1500,
        15,
        noise=0.05,
        dead_time=45,
    ),
    "marginal": Plant(
        [0, 0],
        lambda x, u: [x[1], 0.01 * u - 0.16 * math.sin(x[0]) - 0.008 * x[1]],
        lambda x: x[0],
        1500,
        4,
    ),
    "disturbed": Plant([0.1, 0.5], reactor, lambda x: x[1], 1200, 20, disturbance=0.15),
}


@dataclass
class Log:
    inputs: list[float]
    exact: list[float]
    measured: list[float]


def advance(plant: Plant, x: State, u: float) -> State:
    """One row, by the midpoint rule."""
    h = 1 / SUBSTEPS
    for _ in range(SUBSTEPS):
        middle = [a + h / 2 * b for a, b in zip(x, plant.slope(x, u), strict=True)]
        x = [a + h * b for a, b in zip(x, plant.slope(middle, u), strict=True)]
    return x


def spread(values: list[float]) -> float:
    mean = sum(values) / len(values)
    return math.sqrt(sum((value - mean) ** 2 for value in values) / len(values))


def record(plant: Plant, rows: int, seed: int, disturbed: bool) -> Log:
    draw = random.Random(seed)
    inputs, exact = [], []
    x, level, u, drift = plant.start, 0.0, 0.0, 0.0
    for row in range(rows):
        level = draw.uniform(-1, 1) if draw.random() * plant.hold < 1 else level
        u += (level - u) / (1 + plant.lag)
        drift = 0.95 * drift + 0.31 * disturbed * draw.gauss(0, plant.disturbance)
        inputs.append(plant.control(x, u))
        exact.append(plant.output(x))
        x = advance(plant, x, drift + inputs[max(row - plant.dead_time, 0)])
    noise = plant.noise * spread(exact)
    return Log(inputs, exact, [y + draw.gauss(0, noise) for y in exact])
