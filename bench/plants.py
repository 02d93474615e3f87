"""`uni fit` on simulated plants: its time, and its free-run error beside a linear model's.

Errors are against the plant without noise, on a new input, as a share of the output's spread.
Arguments are names of plants; without any, all are run.
"""

import math
import sys
from pathlib import Path

import harness
from awkward_plants import PLANTS, Log, record, spread
from fitting import fit, simulate, write_log

TEST_ROWS = 2000
WARMUP = 60


def relative_error(model: Path, test: Log) -> float:
    predicted = simulate(model, write_log("test.csv", test.inputs, test.measured), WARMUP)
    exact = test.exact[WARMUP:]
    return math.dist(predicted, exact) / math.sqrt(len(exact)) / spread(exact)


def main() -> None:
    for name in sys.argv[1:] or PLANTS:
        plant = PLANTS[name]
        training = record(plant, plant.rows, seed=1, disturbed=True)
        test = record(plant, TEST_ROWS, seed=101, disturbed=False)
        log = write_log("train.csv", training.inputs, training.measured)
        model = Path("model.json")
        fit(log, model, "--approximator", "linear")
        linear = relative_error(model, test)
        seconds = fit(log, model)
        note = f"error {relative_error(model, test):.1%}, linear {linear:.1%}, all cores"
        row = f"Identify a plant: {name}, {plant.rows:,} rows, noise {100 * plant.noise:g}%"
        harness.report(row, harness.LIBUNI, seconds, note=note)


if __name__ == "__main__":
    main()
