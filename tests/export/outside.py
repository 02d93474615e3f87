"""`uni export`, judged by other people's programs: FMPy, and ONNX's checker and runtime.

Usage: outside.py fmu|onnx UNI REFERENCE [MODEL...]
"""

import ctypes
import json
import re
import subprocess
import sys
import tempfile
import unittest
import zipfile
from pathlib import Path

SKIPPED = 77
FORMAT, UNI, REFERENCE, *EXTRA_MODELS = sys.argv[1:]
try:
    import numpy as np

    if FORMAT == "fmu":
        import fmpy
        import fmpy.fmi2
        import fmpy.validation
    else:
        import onnx
        import onnxruntime
except ImportError as absent:
    print(f"skipped: {absent}; see tests/export/requirements.txt")
    sys.exit(SKIPPED)

STEPS = 1000
TOLERANCE = 1e-10
HOSTILE = ['<b a="1">&amp;</b> -->', "outside", "=1+1\n*/ %s θ", "outside"]

scratch = tempfile.TemporaryDirectory()
FOLDER = Path(scratch.name)
subprocess.run([Path(REFERENCE).resolve()], cwd=FOLDER, check=True)
MODELS = [Path(each) for each in EXTRA_MODELS] or sorted(FOLDER.glob("*.json"))


def uni(*words):
    return subprocess.run([UNI, *map(str, words)], check=True, capture_output=True).stdout


def export(model, *options, name="plant"):
    path = FOLDER / f"{name}.{FORMAT}"
    uni("export", model, "--format", FORMAT, "-o", path, *options)
    return str(path)


def with_hostile_names():
    document = json.loads((FOLDER / "tableau.json").read_text())
    for channel, name in zip(document["outputs"] + document["inputs"], HOSTILE, strict=True):
        channel["name"] = name
    path = FOLDER / "hostile.model"
    path.write_text(json.dumps(document))
    return path


class Run:
    """Times, inputs, and the library's outputs and flags for them."""

    def __init__(self, model, dt=None):
        document = json.loads(model.read_text())
        self.dt = dt or document["dt"]
        self.t = self.dt * np.arange(STEPS + 1)
        self.y0 = self.within(document["outputs"], np.array([[0.7]]))[0]
        rates = 0.13 * np.arange(1, len(document["inputs"]) + 1)
        self.u = self.within(document["inputs"], 1.1 * np.sin(np.outer(range(STEPS + 1), rates)))
        self.y, self.outside = simulate(model, self.dt, self.y0, self.u)
        self.scale = np.maximum(1, np.abs(self.y).max(axis=0))

    @staticmethod
    def within(channels, shares):
        low, high = np.array([each["range"] for each in channels]).reshape(-1, 2).T
        return (high + low) / 2 + shares * (high - low) / 2

    def check(self, y, outside):
        error = np.abs(np.array(y) - self.y) / self.scale
        np.testing.assert_array_less(error, TOLERANCE)
        np.testing.assert_array_equal(np.ravel(outside), self.outside)
        return error.max()


def simulate(model, dt, y0, u):
    """uni_stepper_run(), by way of the helper, so that Python need not load a sanitized library."""
    numbers = np.concatenate([[dt], y0, u.ravel()]).tobytes()
    done = subprocess.run([REFERENCE, model, str(STEPS)], input=numbers, capture_output=True)
    assert done.returncode == 0, done.stderr
    path = np.frombuffer(done.stdout[: -(STEPS + 1)]).reshape(STEPS + 1, -1)
    return path, np.frombuffer(done.stdout[-(STEPS + 1) :], dtype=bool)


class Slave:
    """An FMU that has been initialised for a run."""

    def __init__(self, path, run):
        description = fmpy.read_model_description(path)
        variables = [each for each in description.modelVariables if each.type == "Real"]
        self.outputs = [each.valueReference for each in variables if each.causality == "output"]
        self.inputs = [each.valueReference for each in variables if each.causality == "input"]
        self.fmu = fmpy.fmi2.FMU2Slave(
            guid=description.guid,
            unzipDirectory=fmpy.extract(path, tempfile.mkdtemp(dir=FOLDER)),
            modelIdentifier=description.coSimulation.modelIdentifier,
        )
        self.fmu.instantiate()
        self.fmu.setupExperiment(startTime=0)
        if variables[0].initial != "calculated":
            self.fmu.setReal(self.outputs, run.y0)
        self.fmu.enterInitializationMode()
        self.fmu.setReal(self.inputs, run.u[0])
        self.fmu.exitInitializationMode()

    def sample(self, u):
        self.fmu.setReal(self.inputs, u)
        return self.fmu.getReal(self.outputs), self.fmu.getBoolean([0])[0]


class Fmu(unittest.TestCase):
    def test_every_kind_of_model_follows_the_library(self):
        worst = 0
        for model in MODELS:
            with self.subTest(model.name):
                path, run = export(model), Run(model)
                self.assertEqual(fmpy.validation.validate_fmu(path), [])
                slave, samples = Slave(path, run), []
                for t, u in zip(run.t, run.u, strict=True):
                    samples.append(slave.sample(u))
                    slave.fmu.doStep(t, run.dt)
                worst = max(worst, run.check(*zip(*samples, strict=True)))
        print(f"FMU: largest difference {worst:.1e}")

    def test_any_communication_step_and_rolling_back(self):
        model = FOLDER / "narmax.json"
        run = Run(model)
        slave = Slave(export(model), run)
        for k in range(30):
            slave.sample(run.u[k])
            state = slave.fmu.getFMUState()
            saved = slave.fmu.serializeFMUState(state)
            slave.fmu.doStep(run.t[k], 7 * run.dt)
            slave.fmu.setFMUState(slave.fmu.deserializeFMUState(saved))
            slave.fmu.freeFMUState(state)
            for part in range(3):
                slave.fmu.doStep(run.t[k] + part * run.dt / 3, run.dt / 3)
                slave.sample([9, 9])  # between samples, so never seen
        np.testing.assert_allclose(slave.sample(run.u[30])[0], run.y[30], atol=TOLERANCE, rtol=0)
        with self.assertRaises(fmpy.fmi1.FMICallException):
            slave.sample([np.nan, 0])

    def test_fmpy_simulates_and_the_sources_build_under_the_standards_header(self):
        model = FOLDER / "mean.json"
        run, path = Run(model), export(model, "--sources-only")
        self.assertEqual(fmpy.supported_platforms(path), ["c-code"])
        folder = Path(fmpy.extract(path, FOLDER / "sources"))
        (folder / "binaries/linux64").mkdir(parents=True)
        strict = ["cc", "-std=c99", "-pedantic", "-Wall", "-Wextra", "-Werror", "-fPIC", "-shared"]
        binary = folder / "binaries/linux64/plant.so"
        subprocess.run([*strict, *folder.glob("sources/*.c"), "-o", binary, "-lm"], check=True)
        header = Path(fmpy.__file__).parent / "c-code/fmi2Functions.h"
        prototypes = ["-fsyntax-only", "-DFMI2_OVERRIDE_FUNCTION_PREFIX", "-include", header]
        subprocess.run([*strict, *prototypes, folder / "sources/fmu.c"], check=True)
        exported = ctypes.CDLL(str(binary))
        wanted = re.findall(r"#define (fmi2\w+) +fmi2FullName", header.read_text())
        absent = [name for name in wanted if not hasattr(exported, "plant_" + name)]
        first = wanted.index("fmi2EnterEventMode")
        self.assertEqual(absent, wanted[first : first + 10])  # those of model exchange
        result = fmpy.simulate_fmu(
            str(folder),
            stop_time=run.t[-1],
            output_interval=5 * run.dt,
            start_values={"y1": run.y0[0], "y2": run.y0[1]},
        )
        np.testing.assert_allclose(result["y2"], run.y[::5, 1], atol=TOLERANCE, rtol=0)

    def test_hostile_names_stay_text_and_files_repeat(self):
        path = export(with_hostile_names(), name="a b;$(c)")
        self.assertEqual(fmpy.validation.validate_fmu(path), [])
        names = [each.name for each in fmpy.read_model_description(path).modelVariables]
        expected = [HOSTILE[0], "outside", "=1+1 */ %s θ", "outside_4", "outside_5"]
        self.assertEqual(names, expected)
        self.assertIn("binaries/linux64/a_b___c_.so", zipfile.ZipFile(path).namelist())
        first = Path(path).read_bytes()
        self.assertEqual(first, Path(export(with_hostile_names(), name="a b;$(c)")).read_bytes())


class Graph:
    def __init__(self, model, *options):
        path = export(model, *options)
        onnx.checker.check_model(path, full_check=True)
        settings = onnxruntime.SessionOptions()
        settings.intra_op_num_threads = 1
        self.session = onnxruntime.InferenceSession(path, settings)
        self.inputs = [each.name for each in self.session.get_inputs()]

    def __call__(self, **values):
        return self.session.run(None, {name: np.atleast_2d(values[name]) for name in self.inputs})


class Onnx(unittest.TestCase):
    def follow(self, model, run, *options):
        step, start = Graph(model, *options), Graph(model, "--graph", "start", *options)
        (x,), samples = start(y=run.y0, u=run.u[0], t=0.0), []
        for k, t in enumerate(run.t):
            x, y, outside = step(x=x, u=run.u[k], u_next=run.u[min(k + 1, STEPS)], t=t, dt=run.dt)
            samples.append((y[0], outside))
        return run.check(*zip(*samples, strict=True))

    def test_every_kind_of_model_follows_the_library(self):
        worst = 0
        for model in MODELS:
            with self.subTest(model.name):
                worst = max(worst, self.follow(model, Run(model)))
        print(f"ONNX: largest difference {worst:.1e}")

    def test_other_steps(self):
        self.follow(FOLDER / "mean.json", Run(FOLDER / "mean.json", -0.1), "--backward")
        self.follow(FOLDER / "ab3.json", Run(FOLDER / "ab3.json", 0.03), "--dt", 0.03)
        self.follow(FOLDER / "mean-step-range.json", Run(FOLDER / "mean-step-range.json", 0.07))

    def test_a_batch_is_its_rows(self):
        random = np.random.default_rng(1)
        for model in MODELS:
            step = Graph(model)
            shapes = {each.name: (5, each.shape[1]) for each in step.session.get_inputs()}
            values = {name: random.uniform(0, 0.2, shape) for name, shape in shapes.items()}
            alone = step(**{name: value[3] for name, value in values.items()})
            for batch, row in zip(step(**values), alone, strict=True):
                np.testing.assert_allclose(batch[3], row[0], atol=1e-13, rtol=1e-13)

    def test_a_correction_shows_in_the_outputs(self):
        model, point = FOLDER / "narmax-seasonal.json", {"u": [0.0, 0.1], "t": 0.0}
        (x,) = Graph(model, "--graph", "start")(y=[0.1, 0.2], **point)
        (x,) = Graph(model, "--graph", "correct")(x=x, y=[0.3, 0.4], **point)
        np.testing.assert_allclose(Graph(model)(x=x, **point)[1], [[0.3, 0.4]], rtol=1e-14)

    def test_hostile_names_stay_text(self):
        names = Graph(with_hostile_names()).session.get_modelmeta().custom_metadata_map
        self.assertEqual((names["y[0]"], names["u[0]"]), (HOSTILE[0], "=1+1 */ %s θ"))


if __name__ == "__main__":
    every_kind = ".test_every_kind_of_model_follows_the_library" if EXTRA_MODELS else ""
    unittest.main(argv=[sys.argv[0], FORMAT.capitalize() + every_kind])
