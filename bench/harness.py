"""Timing, and one JSON line for each measurement: the Python side of harness.h."""

import importlib.util
import json
import os
import statistics
import time
from collections.abc import Callable

LIBUNI = "libuni"
LIMIT = "limit"

SAMPLES = 5
SAMPLE_SECONDS = 0.01
LONG_CALL_SECONDS = 0.2


def _time_calls(work: Callable[[], object], calls: int) -> float:
    start = time.perf_counter()
    for _ in range(calls):
        work()
    return time.perf_counter() - start


def seconds(work: Callable[[], object]) -> float:
    """Time one call as bench_time() does. Compile and warm up the peer first."""
    calls = 1
    elapsed = _time_calls(work, calls)
    if elapsed > LONG_CALL_SECONDS:
        return elapsed
    while elapsed < SAMPLE_SECONDS:
        calls *= 2
        elapsed = _time_calls(work, calls)
    return statistics.median(_time_calls(work, calls) / calls for _ in range(SAMPLES))


def report(row: str, who: str, seconds: float, target: float = 0, note: str = "") -> None:
    """Emit a measurement; the arguments are the fields of bench_result."""
    line = {"row": row, "who": who, "seconds": seconds, "target": target, "note": note}
    print(json.dumps(line), flush=True)


def skip(row: str, who: str, reason: str) -> None:
    """Say why a measurement was not taken."""
    print(json.dumps({"row": row, "who": who, "skipped": reason}), flush=True)


def available(module: str, who: str, *rows: str) -> bool:
    """Whether a peer is installed. If not, its rows are reported as skipped."""
    if importlib.util.find_spec(module):
        return True
    for row in rows:
        skip(row, who, f"{module} is not installed")
    return False


def use_cores(count: int = 1) -> None:
    """Hold this process to so many cores. Call it before importing a peer that starts threads."""
    os.sched_setaffinity(0, sorted(os.sched_getaffinity(0))[:count])
