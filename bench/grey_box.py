"""The cascaded tanks, by their equations: the error of a free run on the test record.

The records are in the folder that UNI_DATA names. The published grey-box model errs by 0.19 V.
"""

import math
import os
import sys
from pathlib import Path

import harness
from fitting import fit, read_column, simulate

EQUATIONS = Path(__file__).resolve().parent / "systems" / "cascaded-tanks.ode"
WARMUP = 50
SKIPPED = 77


def main() -> None:
    folder = Path(os.environ.get("UNI_DATA", "")) / "cases" / "tanks"
    if not folder.exists():
        sys.exit(SKIPPED)
    model = Path("model.json")
    seconds = fit(folder / "train.csv", model, "--equations", str(EQUATIONS), "--dt", "4")
    measured = read_column(folder / "test.csv", "y")[WARMUP:]
    error = math.dist(simulate(model, folder / "test.csv", WARMUP), measured) / math.sqrt(
        len(measured)
    )
    note = f"test error {error:.3f} V, published 0.19 V"
    harness.report("Grey box of the cascaded tanks", harness.LIBUNI, seconds, note=note)


if __name__ == "__main__":
    main()
