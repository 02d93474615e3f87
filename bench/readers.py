"""`uni info` on MATLAB files beside SciPy, and on equation files beside Python's compiler. Only
the command has these readers, so its start is timed too, and the peers' start is not."""

import os
import subprocess
from functools import partial
from pathlib import Path

import harness

UNI = os.environ["UNI_COMMAND"]
COLUMNS = "abcde"


def time_info(row: str, path: str) -> None:
    read = partial(subprocess.check_output, [UNI, "info", path])
    harness.report(row, harness.LIBUNI, harness.seconds(read))


def time_matlab(rows: int, compressed: bool) -> None:
    row = f"uni info on a {'compressed ' * compressed}MAT file of {rows:,} rows"
    if not harness.available("scipy", "SciPy", row):
        return
    import numpy as np
    import scipy.io

    values = np.random.default_rng(1).normal(size=(len(COLUMNS), rows)).round(5)
    scipy.io.savemat("log.mat", dict(zip(COLUMNS, values, strict=True)), do_compression=compressed)
    if subprocess.run([UNI, "info", "log.mat"], capture_output=True, check=False).returncode:
        harness.skip(row, harness.LIBUNI, "the command was built without matio")
        return
    time_info(row, "log.mat")
    harness.report(row, "SciPy", harness.seconds(partial(scipy.io.loadmat, "log.mat")))
    Path("log.mat").unlink()


def time_equations(states: int) -> None:
    row = f"uni info on an equation file of {states:,} states"
    laws = [
        f"0.5*sin(y{i}) + exp(-y{(i + 1) % states}**2)*(y{(i + 2) % states} - {i + 1}*y{i})"
        for i in range(states)
    ]
    Path("system.ode").write_text(
        "".join(f"state y{i} in [-1, 1]\ny{i}' = {law}\n" for i, law in enumerate(laws))
    )
    time_info(row, "system.ode")
    source = "".join(f"y{i} = (-1, 1)\nd{i} = {law}\n" for i, law in enumerate(laws))
    harness.report(row, "Python's compile", harness.seconds(partial(compile, source, "", "exec")))


if __name__ == "__main__":
    harness.use_cores(1)
    for length in (1000, 2_000_000):
        time_matlab(length, compressed=False)
        time_matlab(length, compressed=True)
    time_equations(3)
    time_equations(1000)
