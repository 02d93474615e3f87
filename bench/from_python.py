"""What Python adds to a step: Model.step beside a C loop over the same library and arrays."""

import statistics
import subprocess
import tempfile
import time
import timeit
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

import harness

SINGLE, BATCH, IN_PLACE = ROWS = (
    "One step of 2-30-2, from Python",
    "A batch of 4,096 steps of 2-30-2, from Python",
    "The same in place",
)
COUNT, TURNS, TURN_SECONDS = 4096, 300, 0.002
PENDULUM = Path(__file__).resolve().parents[1] / "docs/examples/systems/pendulum.ode"

# Each goes on from its last result if `to` is `from`, and otherwise copies the states first.
SIGNATURES = """
void single(void *step, void *stepper, size_t calls, double *from, double *to);
void batch(void *run, void *stepper, size_t calls, double *from, double *to, size_t count);
"""
LOOPS = """
#include <string.h>
void single(int (*step)(), void *stepper, size_t calls, double *from, double *to)
{
    while (calls--)
        step(stepper, 0.0, 0.1, memcpy(to, from, 2 * sizeof *to), NULL, NULL, NULL);
}
void batch(int (*run)(), void *stepper, size_t calls, double *from, double *to, size_t count)
{
    while (calls--) {
        if (to != from)
            memcpy(to, from, 2 * count * sizeof *to);
        run(stepper, 0.0, 0.1, (size_t)1, count, to, (size_t)2, NULL, (size_t)0, NULL);
    }
}
"""


def compare(row: str, statement: str, names: dict[str, Any], in_c: Callable[[int], None]) -> None:
    """The sides take short turns, so that a change in the machine's speed meets both."""
    timer = timeit.Timer(statement, globals=names)
    calls = 1 + int(TURN_SECONDS / (timer.timeit(100) / 100))
    python, c = [], []
    for _ in range(TURNS):
        python.append(timer.timeit(calls) / calls)
        start = time.perf_counter()
        in_c(calls)
        c.append((time.perf_counter() - start) / calls)
    excess = statistics.median(a - b for a, b in zip(python, c, strict=True))
    note = f"{1e6 * excess:.2f} µs or {excess / statistics.median(c):.1%} more than C"
    harness.report(row, harness.LIBUNI, statistics.median(python), 0.95 * (row != SINGLE), note)
    harness.report(row, "C", statistics.median(c))


def main() -> None:
    import cffi
    import numpy as np

    import libuni
    from libuni import ffi, lib

    own = cffi.FFI()
    own.cdef(SIGNATURES)
    with tempfile.TemporaryDirectory() as folder:
        command = [
            "cc",
            "-std=c11",
            "-O2",
            "-shared",
            "-fPIC",
            "-xc",
            "-",
            "-o",
            f"{folder}/loops.so",
        ]
        subprocess.run(command, input=LOOPS, text=True, check=True)
        loops = own.dlopen(f"{folder}/loops.so")

    model = libuni.learn(PENDULUM, 0.1, hidden=30, bypass=False, forward_only=True)
    stepper = model._workspace().stepper
    step, run = (ffi.addressof(lib, f"uni_stepper_{name}") for name in ("step", "run_batch"))
    states = np.random.default_rng(1).uniform(-0.5, 0.5, (COUNT, 2))
    moving = states.copy()
    start, end, own_end = (own.from_buffer("double[]", a) for a in (states, states.copy(), moving))
    names = {"model": model, "state": states[0], "states": states, "moving": moving}

    single, batch = partial(loops.single, step, stepper), partial(loops.batch, run, stepper)
    compare(SINGLE, "model.step(state)", names, lambda calls: single(calls, start, end))
    compare(BATCH, "model.step(states)", names, lambda calls: batch(calls, start, end, COUNT))
    in_place = "model.step(moving, out=moving)"
    compare(IN_PLACE, in_place, names, lambda calls: batch(calls, own_end, own_end, COUNT))


harness.use_cores(1)
if harness.available("libuni", harness.LIBUNI, *ROWS):
    main()
