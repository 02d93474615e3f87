import gc
import os
import pickle
import signal
import subprocess
import threading
import time
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from conftest import DT, EXAMPLES, LAGS, QUICK, exact_step, make_log

import libuni

SMALL = {"approximator": "linear", "patterns": 100, "forward_only": True}
RANGES = {"states": {"a": (-5, 5), "b": (-5, 5)}, "inputs": {"u": (-5, 5)}}


def rates(t, y, u):
    return u[0] - y[0], -2 * y[1]


@pytest.mark.parametrize("form", ["file", "text", "function", "vectorized", "constants"])
def test_equations_in_every_form(form):
    Path("lags.ode").write_text(LAGS)
    equations, more = {
        "file": (Path("lags.ode"), {}),
        "text": (LAGS, {}),
        "function": (rates, RANGES),
        "vectorized": (rates, RANGES | {"vectorized": True}),
        "constants": (
            libuni.System("param k = 7\n" + LAGS.replace("2*", "k*"), constants={"k": 2}),
            {},
        ),
    }[form]
    model = libuni.learn(equations, DT, **more, **SMALL)
    assert (model.outputs, model.inputs, model.dt) == (("a", "b"), ("u",), DT)
    np.testing.assert_allclose(model.step([1, 2], 3), exact_step([1, 2], 3), atol=1e-6)


def test_equations_with_other_outputs():
    model = libuni.discretise(LAGS + "output twice = 2*a\n", DT, outputs="twice")
    assert (model.outputs, model.state_count) == (("twice",), 2)
    assert model.analyse().gain[0, 0] == pytest.approx(2, abs=1e-3)


def test_ranges_need_no_names():
    model = libuni.learn(lambda t, y: -y[0], DT, states=[(0, 1)], **SMALL)
    assert model.outputs == ("y1",) and model.step(1.0) == pytest.approx(np.exp(-DT))


def test_a_table_of_states_and_a_tolerance():
    table = pd.DataFrame(np.random.default_rng(1).uniform(1, 2, (200, 3)), columns=["u", "b", "a"])
    model = libuni.learn(LAGS, DT, states=table, rtol=1e-4, atol={"a": 1e-6}, method="rodas4")
    np.testing.assert_allclose(
        model.step(table), exact_step(table[["a", "b"]].values, table.u), 1e-3
    )
    assert model.assess(table[:20]).is_met
    called = libuni.learn(
        rates, DT, states=table[["u", "a", "b"]], inputs="u", vectorized=True, method="rk4"
    )
    np.testing.assert_allclose(called.step(table), model.step(table), 1e-2)


def test_the_jacobian_is_used_in_its_layout():
    system = libuni.System(rates, **RANGES, jacobian=lambda t, y, u: [[-1, 0, 1], [7, -2, 0]])
    assert (system(0, [[1, 2], [3, 4]], [5]) == [[4, -4], [2, -8]]).all()
    assert libuni.analyse(system).A.tolist() == [[-1, 0], [7, -2]]


def test_an_exception_comes_back_once():
    calls = []

    def fragile(t, y):
        calls.append(y[0])
        if y[0] > 5:
            raise ZeroDivisionError("too hot")
        return -y

    system = libuni.System(fragile, {"y": (0, 10)})
    with pytest.raises(ZeroDivisionError, match="too hot") as caught:
        libuni.learn(system, DT)
    assert caught.traceback[-1].name == "fragile" and sum(y > 5 for y in calls) == 1
    model = libuni.discretise(system, DT, substeps=4)
    del system
    gc.collect()
    with pytest.raises(ZeroDivisionError):
        model.step(np.array([6.0]))
    assert model.step(np.ones(1)) == pytest.approx(np.exp(-DT))


def test_mistakes_name_their_cause():
    for error, words, mistake in [
        (libuni.FormatError, "line 2|:2:", lambda: libuni.learn("state y in [0, 1]\ny' = z\n", DT)),
        (OSError, "absent.ode", lambda: libuni.learn("absent.ode", DT)),
        (TypeError, "no option 'hiden'", lambda: libuni.learn(LAGS, DT, hiden=3)),
        (ValueError, "rk4", lambda: libuni.learn(LAGS, DT, method="magic")),
        (ValueError, "name the function's states", lambda: libuni.learn(rates, DT)),
        (ValueError, r"shape \(1,\)", lambda: libuni.learn(lambda t, y, u: [0], DT, **RANGES)),
        (ValueError, "returned None", lambda: libuni.learn(lambda t, y, u: None, DT, **RANGES)),
        (ValueError, "null character", lambda: libuni.load("a\0b")),
    ]:
        with pytest.raises(error, match=words):
            mistake()


def test_ctrl_c_keeps_the_best_model_and_the_gil_is_free():
    begun = threading.Event()

    def interrupt():
        begun.wait()
        time.sleep(0.02)
        os.kill(os.getpid(), signal.SIGINT)

    def note(stage, fraction, error):
        if error < np.inf:
            begun.set()

    previous = signal.signal(signal.SIGINT, signal.default_int_handler)
    threading.Thread(target=interrupt, daemon=True).start()
    with pytest.raises(KeyboardInterrupt) as caught:
        libuni.learn(
            EXAMPLES / "systems/lorenz.ode", DT, hidden=60, target_mse=1e-30, progress=note
        )
    signal.signal(signal.SIGINT, previous)
    assert caught.value.model.stop_reason == "cancelled"


def test_progress_is_shown_and_can_cancel(capsys, monkeypatch):
    monkeypatch.setattr("libuni._options.ProgressLine.DELAY", 0)
    libuni.learn(LAGS, DT, progress=True, **SMALL)
    assert "% " in capsys.readouterr().err
    libuni.learn(LAGS, DT, **SMALL)
    assert not capsys.readouterr().err
    with pytest.raises(libuni.CancelledError):
        libuni.learn(LAGS, DT, progress=lambda *_: True)


def test_files_and_pickles_keep_the_model(plant):
    log = make_log(seed=2)
    plant.save(Path("plant.json"))
    for again in libuni.load("plant.json"), pickle.loads(pickle.dumps(plant)):
        assert again.simulate(log).equals(plant.simulate(log))


def test_only_a_model_that_calls_its_function_pickles_it():
    learnt = libuni.learn(lambda *point: rates(*point), DT, **RANGES, **SMALL)
    stepped = libuni.discretise(system := libuni.System(rates, **RANGES), DT, substeps=8)
    stepped.save("stepped.json")
    for model in (
        *pickle.loads(pickle.dumps([learnt, stepped])),
        libuni.load("stepped.json", system),
    ):
        np.testing.assert_allclose(model.step([1, 2], 3), exact_step([1, 2], 3), atol=1e-6)
    with pytest.raises(libuni.CallbackError):
        libuni.load("stepped.json").step([1, 2], 3)


def test_the_command_makes_the_same_model():
    log = make_log().round(6).assign(day=pd.bdate_range("2024-01-01", periods=240))
    log.to_csv("log.csv", index=False)
    words = "uni fit log.csv --inputs u --outputs y --time day -o command.json --quiet"
    subprocess.run([*words.split(), *(f"--{k}={v}" for k, v in QUICK.items())], check=True)
    libuni.fit(log, inputs="u", outputs="y", time="day", **QUICK).save("python.json")
    assert Path("python.json").read_text() == Path("command.json").read_text()


@pytest.mark.parametrize("form", ["text", "function"])
def test_constants_are_estimated(lags, form):
    u = np.repeat([1.0, -1, 2, 0], 20)
    log = pd.DataFrame({"u": u, "a": lags.simulate([0, 0], u, steps=79)[:, 0]})
    equations = "param k in [0.1, 10]\nstate a\ninput u\na' = k*(u - a)\n"
    if form == "function":
        equations = libuni.System(lag, ["a"], ["u"], parameters={"k": (0.1, 10)}, vectorized=True)
    model = libuni.fit(log, inputs="u", dt=DT, equations=equations, effort=0.1)
    model = pickle.loads(pickle.dumps(model))
    assert model.estimates["k"].value == pytest.approx(1, abs=1e-3)
    assert model.estimates["k"].standard_error < 0.01 and "standard error" in repr(model)
    np.testing.assert_allclose(model.simulate(log, warmup=5)["a"], log["a"], atol=1e-2)


def lag(t, y, u):
    return u[1] * (u[0] - y)


def test_no_c_function_is_missing():
    script = Path(__file__).parents[1] / "exports.sh"
    exported = subprocess.run([script], capture_output=True, text=True).stdout.split()
    if not exported:
        pytest.skip("only the wheel is installed")
    assert set(exported) == {name for name in dir(libuni.lib) if name.startswith("uni_")}
