"""`uni fit` and `uni simulate` on logs of one input, u, and one output, y."""

import csv
import os
import subprocess
import time
from pathlib import Path

UNI = os.environ.get("UNI_COMMAND", "uni")


def write_log(name: str, inputs: list[float], outputs: list[float]) -> Path:
    with open(name, "w", newline="") as file:
        csv.writer(file).writerows([("u", "y"), *zip(inputs, outputs, strict=True)])
    return Path(name)


def read_column(path: Path, name: str) -> list[float]:
    with path.open(newline="") as file:
        return [float(row[name]) for row in csv.DictReader(file)]


def fit(log: Path, model: Path, *options: str) -> float:
    """Write the model, and return the seconds that the whole command took."""
    columns = ["--inputs", "u", "--outputs", "y", "--dt", "1"]
    start = time.perf_counter()
    subprocess.run([UNI, "fit", log, *columns, "-o", model, "--quiet", *options], check=True)
    return time.perf_counter() - start


def simulate(model: Path, log: Path, warmup: int) -> list[float]:
    """The free run, past its warm-up."""
    result = Path("result.csv")
    options = ["--warmup", str(warmup), "--quiet"]
    subprocess.run([UNI, "simulate", model, log, *options, "-o", result], check=True)
    return read_column(result, "y")[warmup:]
