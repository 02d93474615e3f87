"""Peers on the logs that tables.c wrote; then the command's memory, and its start."""

import os
import subprocess
from functools import partial
from pathlib import Path

import harness

LOGS = {
    "short.csv": "100 MB of CSV, 6 digits",
    "full.csv": "100 MB of CSV, 17 digits",
    "dated.csv": "100 MB of CSV, ISO times",
}
ROWS = [f"{verb} {row}" for row in LOGS.values() for verb in ("Read", "Write")]
COLUMNS = 5
UNI = os.environ.get("UNI_COMMAND", "uni")
SYSTEM = Path(__file__).parents[1] / "docs" / "examples" / "systems" / "pendulum.ode"


def time_info(path: str, row: str) -> None:
    """`uni info`, with its peak of memory beside the size of the numbers."""
    peaks = []

    def run() -> None:
        child = subprocess.Popen([UNI, "info", path], stdout=subprocess.DEVNULL)
        _, status, usage = os.wait4(child.pid, 0)
        child.returncode = os.waitstatus_to_exitcode(status)
        if child.returncode:
            raise RuntimeError(f"uni info {path} failed")
        peaks.append(usage.ru_maxrss * 1024)

    seconds = harness.seconds(run)
    with open(path, "rb") as file:
        numbers = 8 * COLUMNS * (sum(1 for _ in file) - 1)
    speed = os.path.getsize(path) / seconds / 1e6
    note = f"{speed:.0f} MB/s, {max(peaks) / numbers:.2f} times the memory of the numbers"
    harness.report(f"uni info on {row}", harness.LIBUNI, seconds, note=note)


def time_start() -> None:
    learn = [UNI, "learn", str(SYSTEM), "--dt", "0.1", "--quiet", "-o", "small.json"]
    if subprocess.run(learn, check=False).returncode:
        return
    simulate = [UNI, "simulate", "small.json", "--from", "0.5,0", "--steps", "100"]
    seconds = harness.seconds(partial(subprocess.check_output, simulate))
    harness.report("uni simulate, 100 steps, start to end", harness.LIBUNI, seconds)


def time_polars(path: str, row: str) -> None:
    import polars

    read = partial(polars.read_csv, path, try_parse_dates=True)
    harness.report(f"Read {row}", "Polars", harness.seconds(read))
    harness.report(f"Write {row}", "Polars", harness.seconds(partial(read().write_csv, "peer.csv")))


def time_pandas(path: str, row: str) -> None:
    import pandas

    dates = ["t"] if "dated" in path else None
    read = partial(pandas.read_csv, path, parse_dates=dates)
    harness.report(f"Read {row}", "pandas", harness.seconds(read))


def main() -> None:
    time_start()
    harness.use_cores(1)
    os.environ["POLARS_MAX_THREADS"] = "1"
    for path, row in LOGS.items():
        time_info(path, row)  # before any peer has made this process large
    for module, who, measure in (
        ("polars", "Polars", time_polars),
        ("pandas", "pandas", time_pandas),
    ):
        if harness.available(module, who, *ROWS):
            for path, row in LOGS.items():
                measure(path, row)
    for path in [*LOGS, "peer.csv"]:
        Path(path).unlink(missing_ok=True)


if __name__ == "__main__":
    main()
