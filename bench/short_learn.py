"""A short `uni learn` on many patterns, from its start to its exit, on one thread and on two. Its
time shows the work around training: drawing the patterns, splitting them and judging the model."""

import os
import statistics
import subprocess
import time
from pathlib import Path

import harness

SYSTEM = Path(__file__).resolve().parent.parent / "docs" / "examples" / "systems" / "cart-pole.ode"
OPTIONS = "--dt 0.05 --patterns 200000 --hidden 20 --max-iterations 5 --quiet -o model.json"
TURNS = 9


def learn(threads: int) -> float:
    """The time of the whole command."""
    command = [os.environ["UNI_COMMAND"], "learn", str(SYSTEM), *OPTIONS.split()]
    start = time.perf_counter()
    subprocess.check_call([*command, "--threads", str(threads)])
    return time.perf_counter() - start


if __name__ == "__main__":
    one, two = zip(*((learn(1), learn(2)) for _ in range(TURNS)), strict=True)
    row = "A short learn on 200,000 cart-pole patterns, two threads"
    harness.report(row, harness.LIBUNI, statistics.median(two), target=1.7)
    harness.report(row, "one thread", statistics.median(one))
