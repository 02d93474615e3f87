"""Exporting; exported C beside ONNX Runtime; and the model file beside Python's json."""

import ctypes
import json
import os
import subprocess
from functools import partial
from pathlib import Path

import harness

STEPS = 1000
UNI = os.environ["UNI_COMMAND"]
LIBRARIES = Path(os.environ["UNI_BUILD"]) / "lib"
SYSTEM = Path(__file__).resolve().parents[1] / "docs/examples/systems/pendulum.ode"

TRAJECTORY = """#include "plant.h"
double trajectory(int steps)
{
    double x[] = {0.5, 0};
    for (int k = 0; k < steps; k++)
        plant_step(0, x, 0, 0);
    return x[0];
}
"""


def uni(*words: str) -> None:
    subprocess.run([UNI, *words, "--quiet", "--threads", "1"], check=True)


def learn(hidden: str) -> None:
    """The times do not depend on the weights, so they are hardly trained."""
    brief = ["--patterns", "100", "--max-iterations", "1", "--optimiser", "lbfgs", "--forward-only"]
    uni("learn", str(SYSTEM), "--dt", "0.1", "--hidden", hidden, *brief, "-o", "model.json")


def time_exports(name: str) -> None:
    """Each C call, and the command beside it."""
    library = ctypes.CDLL(str(LIBRARIES / "libuni-export.so"))
    model, own_step = ctypes.c_void_p(), ctypes.c_double(0.1)
    if library.uni_model_load(ctypes.byref(model), b"model.json"):
        raise RuntimeError("the model did not load")

    def call(form: str, *further: object) -> None:
        if library[f"uni_export_{form}"](model, own_step, f"plant.{form}".encode(), *further):
            raise RuntimeError(f"the model was not exported as {form}")

    for form, further in {"c": (), "fmu": (b"cc", None), "onnx": (0,)}.items():
        row = f"uni export --format {form}, {name}"
        command = partial(uni, "export", "model.json", "--format", form, "-o", f"plant.{form}")
        harness.report(row, "the C call", harness.seconds(partial(call, form, *further)))
        harness.report(row, harness.LIBUNI, harness.seconds(command))
    library.uni_model_free(model)


def time_steps(name: str) -> None:
    row = f"One step of an exported model, {name}"
    Path("trajectory.c").write_text(TRAJECTORY)
    binary = f"./{name}.so"
    options = ["-O3", "-march=native", "-fPIC", "-fno-semantic-interposition", "-shared"]
    subprocess.run(["cc", *options, "plant.c", "trajectory.c", "-o", binary, "-lm"], check=True)
    compiled = ctypes.CDLL(binary)
    seconds = harness.seconds(lambda: compiled.trajectory(STEPS)) / STEPS
    harness.report(row, "libuni", seconds, target=2, note="the C export")
    if not harness.available("onnxruntime", "ONNX Runtime", row):
        return
    import numpy as np
    import onnxruntime

    settings = onnxruntime.SessionOptions()
    settings.intra_op_num_threads = 1
    session = onnxruntime.InferenceSession("plant.onnx", settings)
    feed = {"x": np.array([[0.5, 0.0]])}
    seconds = harness.seconds(lambda: session.run(["x_next"], feed))
    harness.report(row, "ONNX Runtime", seconds, note="the ONNX export, from Python")


def time_file(name: str) -> None:
    library = ctypes.CDLL(str(LIBRARIES / "libuni.so"))
    text = Path("model.json").read_bytes()
    model, written = ctypes.c_void_p(), ctypes.c_void_p()

    def load() -> None:
        library.uni_model_free(model)
        if library.uni_model_from_text(ctypes.byref(model), text, ctypes.c_size_t(len(text))):
            raise RuntimeError("the model did not load")

    def save() -> None:
        if library.uni_model_to_text(ctypes.byref(written), model):
            raise RuntimeError("the model was not written")
        library.uni_text_free(written)

    document = json.loads(text)
    for verb, ours, theirs in (
        ("Read", load, lambda: json.loads(text)),
        ("Write", save, lambda: json.dumps(document, indent=1)),
    ):
        row = f"{verb} the model file of {name}"
        harness.report(row, "libuni", harness.seconds(ours))
        harness.report(row, "Python's json", harness.seconds(theirs), note="without any checks")
    library.uni_model_free(model)


def main() -> None:
    harness.use_cores(1)
    for hidden in ("30", "256,256"):
        name = f"2-{hidden.replace(',', '-')}-2"
        learn(hidden)
        time_exports(name)
        time_steps(name)
        time_file(name)


if __name__ == "__main__":
    main()
