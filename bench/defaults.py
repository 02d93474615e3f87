"""`uni learn` with its defaults on two threads, on every equation file: its time, beside the ten
seconds that it may take, and how much closer than plain Euler the model is."""

import json
import os
import re
import subprocess
import time
from pathlib import Path

import harness

HERE = Path(__file__).resolve().parent
FOLDERS = [HERE.parent / "docs" / "examples" / "systems", HERE / "systems"]
ALLOWED_SECONDS = 10


def learn(path: Path) -> None:
    """Learn the system at the step that its file suggests."""
    step = re.findall(r"--dt (\S+)", path.read_text())[0]
    command = [os.environ["UNI_COMMAND"], "learn", str(path), "--dt", step, "-o", "model.json"]
    start = time.perf_counter()
    summary = json.loads(subprocess.check_output([*command, "--threads", "2", "--json"]))
    seconds = time.perf_counter() - start
    closer = [
        f"{summary[key]['times_closer'] or float('inf'):.2g} {way}"
        for way in ("forward", "backward")
        if summary.get(key := f"{way}_comparison")
    ]
    kind = f"{summary['method']} with {summary['approximator']}, {summary['parameters']} parameters"
    note = f"{kind}; times closer than Euler: {', '.join(closer)}"
    row = f"Learn {path.stem} with the defaults, two threads"
    harness.report(row, harness.LIBUNI, seconds, target=1, note=note)
    harness.report(row, "allowance", ALLOWED_SECONDS)


if __name__ == "__main__":
    for folder in FOLDERS:
        for system in sorted(folder.glob("*.ode")):
            learn(system)
