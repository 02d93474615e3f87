import runpy
import subprocess
import zipfile
from pathlib import Path

import numpy as np
import pytest
from conftest import DT, EXAMPLES, QUICK, exact_step, make_log

import libuni


def test_analysis_of_known_equations():
    equations = "state a\nstate b\ninput u\ninput v\na' = 3*u - a\nb' = a + 5*v - 2*b\n"
    linear = libuni.analyse(equations, at={"u": 1, "v": 0})
    assert linear.point == pytest.approx({"a": 3, "b": 1.5, "u": 1, "v": 0})
    for found, wanted in [
        (linear.gain, [[3, 0], [1.5, 2.5]]),
        (linear.poles, [-1, -2]),
        (linear.A, [[-1, 0], [1, -2]]),
        (linear.step_response([1.0])[1][0, 0], [3 * (1 - np.exp(-1)), 0]),
        (linear.frequency_response([1.0])[1][0, 1], [3 / 10**0.5, 5**0.5]),
        (linear.static_curve([0, 2], "u"), [[0, 0], [6, 3]]),
        (linear.first_order("b", "v")["time_constant"], 0.5),
        (linear.zeros("b", "u"), []),
    ]:
        np.testing.assert_allclose(found, wanted, atol=1e-3)
    assert linear.stability == "stable" and "Poles: -1, -2" in repr(linear)


def test_analysis_of_a_fit(plant):
    assert plant.analyse().gain[0, 0] == pytest.approx(2, abs=0.03)


def test_the_observer_filters_and_forecasts(plant):
    observer, log = plant.observer(), make_log(seed=2)
    assert observer.state is None
    filtered = [observer.update(row)[0] for _, row in log.iterrows()]
    assert np.abs(filtered - log["y"])[20:].max() < 0.03
    assert observer.covariance.shape == (plant.state_count, plant.state_count)
    np.testing.assert_allclose(observer.forecast(5)[:, 0], plant.forecast(log, 5)["y"], atol=0.02)


def test_the_controller_keeps_its_limits(lags):
    controller = lags.controller(setpoint={"a": 1}, input_limits={"u": (None, 2)}, horizon=15)
    state = np.zeros(2)
    for target, end, alerts in (1, 1, set()), (3, 2, {"unreachable"}):
        controller.set(setpoint={"a": target}, input_weight=0, filter=0.5)
        for _ in range(90):
            u = controller.step(state)
            assert u[0] <= 2
            state = exact_step(state, u[0])
        assert state[0] == pytest.approx(end, abs=1e-3) and set(controller.alerts) == alerts
    assert controller.plan[0].shape == (15, 1)
    with pytest.raises(ValueError, match="no input 'w'"):
        controller.set(move_weight={"w": 1})
    with pytest.raises(TypeError, match="input_limits"):
        controller.set(limits=(0, 1))


def test_a_priced_input_just_keeps_a_zone(lags):
    controller = lags.controller(zone={"a": (1, None)}, input_price=1, measured={"b": False})
    controller.state = state = np.array([2.0, 1])
    for _ in range(100):
        state = exact_step(state, controller.step([state[0], np.nan])[0])
    assert state[0] == pytest.approx(1, abs=0.01)
    assert controller.state == pytest.approx(state, abs=0.01)


def test_a_controller_is_exported(plant):
    controller = plant.controller(setpoint=1, horizon=5)
    controller.export("loop.c", precision="single")
    assert "float loop_real" in Path("loop.h").read_text()
    controller.export("loop.fmu", compiler="")
    assert zipfile.is_zipfile("loop.fmu")
    with pytest.raises(ValueError, match="belongs to the format 'c'"):
        controller.export("loop.fmu", precision="single")


def test_exports(lags):
    lags.export("lags.c")
    subprocess.run(["cc", "-fsyntax-only", "lags.c"], check=True)
    lags.export(Path("lags.fmu"), compiler="")
    assert "modelDescription.xml" in zipfile.ZipFile("lags.fmu").namelist()
    lags.export("graph", "onnx", dt=DT)
    assert b"x_next" in Path("graph").read_bytes()
    with pytest.raises(ValueError, match="c, fmu, onnx"):
        lags.export("lags.txt")


def test_an_export_is_the_commands():
    model = libuni.fit(make_log(), inputs="u", dt=1, members=3, **QUICK)
    model.save("model.json")
    for ensemble in False, True:
        command = "uni export model.json --format c -o plant.c --quiet" + " --ensemble" * ensemble
        subprocess.run(command.split(), check=True)
        written = Path("plant.c").read_text()
        model.export("plant.c", ensemble=ensemble)
        assert Path("plant.c").read_text() == written


def test_names_stay_text():
    name = r"<b>$\oops$"
    log = make_log().rename(columns={"y": name})
    model = libuni.fit(log, inputs="u", dt=1, **QUICK)
    for shown in model, model.validate(log), model.analyse():
        assert "&lt;b&gt;" in shown._repr_html_() and "<b>" not in shown._repr_html_()
    figure = model.plot()
    figure.draw_without_rendering()
    assert figure.axes[0].lines[0].get_ydata()[-1] == pytest.approx(2, abs=0.1)


def run_example(name, capsys):
    """Runs it, after checking that the manual has it as it is."""
    code = (EXAMPLES / name).read_text()
    assert code in (EXAMPLES.parent / "python.md").read_text()
    return runpy.run_path(str(EXAMPLES / name)), capsys.readouterr().out


def test_the_first_example(capsys):
    assert run_example("pendulum.py", capsys)[1] == "theta(2) = 0.4966\n"


def test_a_log_to_a_forecast_with_a_plot(capsys):
    Path("docs").symlink_to(EXAMPLES.parent)
    names, _ = run_example("heater.py", capsys)
    forecast, measured = names["forecast"], names["log"]["vessel"][480:]
    assert forecast.index.equals(measured.index)
    assert (forecast["vessel"] - measured).std() < 0.15 * measured.std()
    assert measured.between(forecast["vessel_lower"], forecast["vessel_upper"]).mean() > 0.6
    assert Path("forecast.png").stat().st_size > 10_000


def test_a_cantera_mechanism_to_a_surrogate(capsys):
    pytest.importorskip("cantera", "3.2")
    names, _ = run_example("surrogate.py", capsys)
    assert "local network" in names["model"].description and Path("hydrogen.h").exists()
    np.testing.assert_allclose(names["path"][:, -1], names["true"][:, -1], rtol=1e-2)
