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

        FUNCTIONS = Path(fmpy.__file__).parent / "c-code/fmi2Functions.h"
    else:
        import onnx
        import onnxruntime
except ImportError as absent:
    print(f"skipped: {absent}; see tests/export/requirements.txt")
    sys.exit(SKIPPED)

STEPS = 1000
TOLERANCE = 1e-10
HOSTILE = ['<b a="1">&amp;</b> -->', "outside", "=1+1\n*/ %s θ", "outside"]

PREFIXED_NAMES = """
#define PASTE(a, b) a##b
#define EXPAND(a, b) PASTE(a, b)
#define fmi2FullName(name) EXPAND(FMI2_FUNCTION_PREFIX, name)
"""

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
    def rename(document):
        for channel, name in zip(document["outputs"] + document["inputs"], HOSTILE, strict=True):
            channel["name"] = name

    return edited("tableau", rename)


def edited(name, change):
    document = json.loads((FOLDER / f"{name}.json").read_text())
    change(document)
    path = FOLDER / "edited.model"
    path.write_text(json.dumps(document))
    return path


def over_step_range(document):
    document["steps"] = [0.05, 0.2]
    document["members"][0]["holds_at"] = "step-range"


def decay(rate):
    """The words that export x' = -k x, at a step of 0.1."""
    path = FOLDER / "decay.ode"
    path.write_text("param k = 1\nstate x in [0, 2]\nx' = -k*x\n")
    return path, "--dt", 0.1, "--param", f"k={rate}"


def compile_c(*words):
    strict = ["-std=c99", "-pedantic", "-Wall", "-Wextra", "-Wshadow", "-Werror"]
    subprocess.run(["cc", *strict, *map(str, words)], check=True)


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
        ranges = np.array([each["range"] for each in channels], float).reshape(-1, 2)
        low, high = np.where(np.isfinite(ranges), ranges, [0, 1]).T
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

    def __init__(self, path, run, stop_time=None):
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
        self.fmu.setupExperiment(startTime=0, stopTime=stop_time)
        self.fmu.setReal(self.outputs, run.y0)
        self.fmu.enterInitializationMode()
        self.fmu.setReal(self.inputs, run.u[0])
        self.fmu.exitInitializationMode()

    def sample(self, u):
        self.fmu.setReal(self.inputs, u)
        return self.fmu.getReal(self.outputs), self.fmu.getBoolean([0])[0]


class Fmu(unittest.TestCase):
    def test_a_controller_gives_the_inputs_of_the_library(self):
        room = FOLDER / "room.ode"
        room.write_text(
            "state x in [-2, 2]\ninput u in [-2, 2]\ninput d in [0, 1]\nx' = u + d - x^3"
        )
        tuning = ["--dt", 0.1, "--setpoint", "x=1", "--disturbance", "d=0.2", "--noise", 0.01]
        path = export(room, *tuning, "--controller", "mpc", name="loop")
        self.assertEqual(fmpy.validation.validate_fmu(path), [])
        loop = json.loads(uni("control", room, *tuning, "--from", 0, "--steps", 30, "--json"))
        description = fmpy.read_model_description(path)
        at = {each.name: [each.valueReference] for each in description.modelVariables}
        self.assertEqual(list(at)[:6], ["u", "alerts", "x", "x_setpoint", "d", "outside"])
        fmu = fmpy.instantiate_fmu(fmpy.extract(path, FOLDER / "loop"), description)
        fmu.setupExperiment(startTime=0)
        fmu.enterInitializationMode()
        fmu.exitInitializationMode()
        for k in range(30):  # the outputs may be read before the step, or after it
            fmu.setReal(at["x"], [loop["columns"]["x_measured"][k]])
            inputs = fmu.getReal(at["u"]) if k % 2 else []
            for half in range(2):
                fmu.doStep(0.1 * k + 0.05 * half, 0.05)
                inputs += fmu.getReal(at["u"])
            np.testing.assert_allclose(inputs, loop["columns"]["u"][k], rtol=0, atol=1e-9)
        fmu.freeInstance()

    def test_every_kind_of_model_follows_the_library(self):
        worst = 0
        for model in MODELS:
            with self.subTest(model.name):
                worst = max(worst, self.follow(model, None))
                self.assertEqual(fmpy.validation.validate_fmu(str(FOLDER / "plant.fmu")), [])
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

    def follow(self, model, dt):
        run = Run(model, dt)
        slave, samples = Slave(export(model), run), []
        for t, u in zip(run.t, run.u, strict=True):
            samples.append(slave.sample(u))
            slave.fmu.doStep(t, run.dt)
        return run.check(*zip(*samples, strict=True))

    def test_a_model_of_uneven_steps_takes_the_importers(self):
        self.follow(FOLDER / "rk45-substeps.json", 0.037)
        self.follow(FOLDER / "tableau.json", 1e-5)
        for dt in (0.07, 0.17, 0.33):
            self.follow(FOLDER / "mean-step-range.json", dt)
            self.follow(edited("euler-relu", over_step_range), dt)

    def test_below_its_range_of_steps_a_model_is_interpolated(self):
        model = edited("euler-relu", over_step_range)
        run = Run(model, 0.05)
        slave = Slave(export(model), run)
        for k in range(20):
            slave.sample(run.u[k])
            for part in range(1, 6):
                slave.fmu.doStep(run.t[k] + (part - 1) * 0.01, 0.01)
                chord = run.y[k] + part / 5 * (run.y[k + 1] - run.y[k])
                np.testing.assert_allclose(slave.fmu.getReal(slave.outputs), chord, atol=TOLERANCE)

    def test_a_step_stays_in_the_experiment_and_begins_where_the_last_ended(self):
        model = FOLDER / "mean.json"
        fmu = Slave(export(model), Run(model), stop_time=0.3).fmu
        fmu.doStep(0, 0.1)
        saved = fmu.getFMUState()
        for t, h in ((0.1, 0.3), (0.1, 0.201), (0, 0.1), (0.2, 0.1), (0.1, 0), (0.1, np.inf)):
            with self.subTest((t, h)), self.assertRaises(fmpy.fmi1.FMICallException):
                fmu.doStep(t, h)
            fmu.setFMUState(saved)
        fmu.doStep(0.1, 0.2)  # 0.1 + 0.2 > 0.3, by rounding
        self.assertAlmostEqual(fmu.getRealStatus(fmpy.fmi2.fmi2LastSuccessfulTime), 0.3)

    def test_calls_keep_the_standards_order(self):
        model = FOLDER / "mean.json"
        fmu = Slave(export(model), Run(model)).fmu
        for call in (fmu.setupExperiment, fmu.enterInitializationMode, fmu.exitInitializationMode):
            self.assertRaises(fmpy.fmi1.FMICallException, call)
        fmu.terminate()
        self.assertRaises(fmpy.fmi1.FMICallException, fmu.doStep, 0, 0.1)
        fmu.reset()
        self.assertRaises(fmpy.fmi1.FMICallException, fmu.doStep, 0, 0.1)
        fmu.enterInitializationMode()
        fmu.exitInitializationMode()
        fmu.doStep(0, 0.1)

    def test_equations_with_another_parameter(self):
        result = fmpy.simulate_fmu(export(*decay(3)), stop_time=1, start_values={"x": 1})
        self.assertAlmostEqual(result["x"][-1], np.exp(-3), delta=1e-4)

    def test_a_model_with_a_tolerance_falls_back_outside(self):
        system, model = FOLDER / "pairs.ode", FOLDER / "pairs.model"
        system.write_text("state x in [0.5, 2]\nx' = -x^2\n")
        brief = ["--method", "mean", "--patterns", 2000]
        uni("learn", system, "--dt", 0.1, "--rtol", 1e-3, *brief, "-o", model)
        times = {"stop_time": 1, "output_interval": 0.1}
        result = fmpy.simulate_fmu(export(model), start_values={"x": 20}, **times)
        y, outside = simulate(model, 0.1, [20], np.empty(0))
        np.testing.assert_allclose(result["x"], y[:11, 0], rtol=1e-5)
        np.testing.assert_array_equal(result["outside"], outside[:11])
        self.assertEqual(list(outside[[0, 10]]), [True, False])

    def test_a_seasonal_model_keeps_its_calendar(self):
        days = np.arange("2019-04-10", "2023-04-10", dtype="datetime64[D]")
        season = 10 * np.sin(2 * np.pi * days.astype(float) / 365.25)
        noisy = season + np.random.default_rng(1).normal(0, 2, len(days))
        log, model = FOLDER / "weather.csv", FOLDER / "weather.model"
        log.write_text("date,T\n" + "".join(f"{d},{y}\n" for d, y in zip(days, noisy, strict=True)))
        uni("fit", log, "--time", "date", "--outputs", "T", "--effort", 0.2, "-o", model)
        path = export(model)
        self.assertEqual(fmpy.validation.validate_fmu(path), [])
        description = fmpy.read_model_description(path)
        (time,) = (each for each in description.modelVariables if each.causality == "independent")
        (unit,) = description.unitDefinitions
        self.assertEqual((time.unit, unit.baseUnit.s, unit.baseUnit.factor), (unit.name, 1, 86400))
        result = fmpy.simulate_fmu(path, output_interval=1)
        np.testing.assert_array_equal(result["time"], days.astype(float))
        np.testing.assert_allclose(result["T"][30:], season[30:], atol=1.5)
        offset = {"time_offset": days.astype(float)[0]}
        from_zero = fmpy.simulate_fmu(path, start_time=0, stop_time=99, start_values=offset)
        np.testing.assert_allclose(from_zero["T"], result["T"][:100], atol=TOLERANCE)

    def test_latent_states_start_at_rest_unless_they_are_set(self):
        path = export(FOLDER / "latent-midpoint.json")
        y1, _, _, _, x0, _ = fmpy.read_model_description(path).modelVariables

        def first_output(values):
            return fmpy.simulate_fmu(path, stop_time=0.1, start_values=values)["y1"][0]

        self.assertAlmostEqual(first_output({}), float(y1.start), delta=TOLERANCE)
        moved = first_output({x0.name: 0.5})
        self.assertNotAlmostEqual(moved, float(y1.start))
        self.assertEqual(first_output({x0.name: 0.5, "y1": 0.3}), moved)

    def test_latent_states_move_to_meet_the_outputs_start_values(self):
        path = export(FOLDER / "latent-ensemble.json")
        y1, y2, *_ = fmpy.read_model_description(path).modelVariables
        wanted = {"y1": float(y1.start) + 0.02, "y2": float(y2.start) - 0.01}
        result = fmpy.simulate_fmu(path, stop_time=0.1, start_values=wanted)
        for name, value in wanted.items():
            self.assertAlmostEqual(result[name][0], value, delta=1e-4)

    def test_the_sources_build_as_a_shared_library(self):
        model = FOLDER / "mean.json"
        run, path = Run(model), export(model, "--sources-only", name="math")
        self.assertEqual(fmpy.supported_platforms(path), ["c-code"])
        self.assertTrue(all(e.extract_version <= 20 for e in zipfile.ZipFile(path).infolist()))
        wanted = re.findall(r"#define (fmi2\w+) +fmi2FullName", FUNCTIONS.read_text())
        first = wanted.index("fmi2EnterEventMode")
        del wanted[first : first + 10]  # those of model exchange
        for options in (["-I", FUNCTIONS.parent], ["-DFMI2_OVERRIDE_FUNCTION_PREFIX"]):
            folder = Path(fmpy.extract(path, tempfile.mkdtemp(dir=FOLDER)))
            binary, sources = folder / "binaries/linux64/math.so", folder / "sources"
            binary.parent.mkdir(parents=True)
            shared = ["-fPIC", "-shared", "-fvisibility=hidden", "-o", binary]
            compile_c(*options, "-I", sources, *shared, *sources.glob("*.c"), "-lm")
            exported = ctypes.CDLL(str(binary))
            self.assertEqual([name for name in wanted if not hasattr(exported, name)], [])
            result = fmpy.simulate_fmu(
                str(folder),
                stop_time=run.t[-1],
                output_interval=5 * run.dt,
                start_values={"y1": run.y0[0], "y2": run.y0[1]},
            )
            np.testing.assert_allclose(result["y2"], run.y[::5, 1], atol=TOLERANCE, rtol=0)

    def test_two_fmus_link_into_one_program_with_the_importers_types(self):
        folder = Path(tempfile.mkdtemp(dir=FOLDER))
        # FMPy's header drops the prefix that the standard's adds. This importer's reals are floats.
        for header in FUNCTIONS.parent.glob("fmi2*.h"):
            text = re.sub(r"double( +fmi2Real)", r"float\1", header.read_text())
            (folder / header.name).write_text(
                text.replace("#define fmi2FullName(name) name", PREFIXED_NAMES)
            )
        sources = []
        for name, model in (("a", "tableau"), ("b", "narmax")):
            path = export(FOLDER / f"{model}.json", "--sources-only", name=name)
            with zipfile.ZipFile(path) as archive:
                for entry in filter(re.compile("sources/").match, archive.namelist()):
                    with (folder / Path(entry).name).open("xb") as file:
                        file.write(archive.read(entry))
            (build,) = fmpy.read_model_description(path).buildConfigurations
            sources += [folder / each for each in build.sourceFileSets[0].sourceFiles]
        compile_c("-fPIC", "-shared", "-Wl,--no-undefined", *sources, "-lm", "-o", folder / "ab.so")
        listed = subprocess.check_output(
            ["nm", "-D", "--defined-only", folder / "ab.so"], text=True
        )
        symbols = [line.split()[-1] for line in listed.splitlines()]
        self.assertLessEqual({"a_fmi2DoStep", "b_fmi2DoStep"}, set(symbols))
        self.assertEqual([each for each in symbols if not re.match("a_|b_|_", each)], [])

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

    def test_every_function_has_the_librarys_value(self):
        subprocess.run([Path(REFERENCE).resolve(), "functions"], cwd=FOLDER, check=True)
        tables = sorted(FOLDER.glob("*.trials"))
        self.assertGreater(len(tables), 40)
        for table in tables:
            trials = np.fromfile(table).reshape(-1, 4)
            if table.stem == "clip":  # its bounds are numbers, and in order
                trials = trials[trials[:, 1] <= trials[:, 2]]
            zeros = np.zeros((len(trials), 1))
            session = onnxruntime.InferenceSession(table.with_suffix(".onnx"))
            values = session.run(None, {"x": zeros, "u": trials[:, :3], "t": zeros})[0][:, 0]
            with self.subTest(table.stem):
                least = 1e-15 if table.stem == "logistic" else 1e-300
                np.testing.assert_allclose(values, trials[:, 3], rtol=1e-13, atol=least)

    def test_calls_share_their_weights_and_take_few_nodes(self):
        graph = onnx.load(export(FOLDER / "rk4-deep.json")).graph
        products = [node for node in graph.node if node.op_type == "Gemm"]
        self.assertEqual(len(products), 4 * 4 + 5)  # four layers in each stage, and the sums
        self.assertEqual(len({node.input[1] for node in products}), 4 + 5)
        self.assertLess(len(graph.node), 70)

    def test_a_batch_is_its_rows(self):
        random = np.random.default_rng(1)
        for model in MODELS:
            step = Graph(model)
            shapes = {each.name: (5, each.shape[1]) for each in step.session.get_inputs()}
            values = {name: random.uniform(0, 0.2, shape) for name, shape in shapes.items()}
            alone = step(**{name: value[3] for name, value in values.items()})
            for batch, row in zip(step(**values), alone, strict=True):
                np.testing.assert_allclose(batch[3], row[0], atol=1e-13, rtol=1e-13)

    def test_equations_with_another_parameter(self):
        self.assertAlmostEqual(Graph(*decay(3))(x=1.0, t=0.0)[0][0, 0], np.exp(-0.3), delta=1e-4)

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
