import numpy as np
import pandas as pd
import pytest
from conftest import QUICK, make_log

import libuni

ROWS = 120
TINY = QUICK | {"method": "narmax", "lags": 2, "members": 1}


def test_a_free_run_follows_a_new_log(plant):
    log = make_log(seed=2).set_axis(np.arange(240)[::-1] * 3)
    result = plant.simulate(log, warmup=20)
    assert list(result) == ["y", "y_lower", "y_upper", "outside"] and result.index.equals(log.index)
    assert (result["y"] - log["y"]).abs().max() < 0.04
    assert log["y"].between(result["y_lower"], result["y_upper"]).mean() > 0.75
    hidden = log.assign(y=log["y"].where(np.arange(240) < 20))
    assert plant.simulate(hidden, warmup=20).equals(result)
    assert not plant.simulate(log, warmup=20, ahead=1).equals(result)


def test_a_run_from_inputs_alone(plant):
    inputs = pd.DataFrame({"u": np.full(80, 0.5)})
    with pytest.raises(ValueError, match="warmup=0"):
        plant.simulate(inputs)
    assert plant.simulate(inputs, warmup=0)["y"].iloc[-1] == pytest.approx(1, abs=0.02)


def test_a_spike_is_reported_by_its_row():
    log = make_log()
    log.loc[100, "y"] = 50
    model = libuni.fit(log, inputs="u", dt=1, **QUICK)
    assert [(each.channel, each.rows) for each in model.faults] == [("y", range(100, 101))]
    assert model.figures["expected_rmse"] < 0.02


def test_every_form_of_table_gives_the_same(plant):
    log = make_log(seed=2)
    log.loc[5, "y"] = np.nan
    wanted = plant.simulate(log)["y"].to_numpy()
    masked = np.ma.masked_equal(log["y"].fillna(-999).to_numpy(), -999)
    for table in (
        log.to_dict("list"),
        log.to_records(),
        log.convert_dtypes(),
        {"u": log.u, "y": masked},
    ):
        assert (np.asarray(plant.simulate(table)["y"]) == wanted).all()
    model = libuni.fit(log.to_numpy(), inputs=0, dt=1, **TINY)
    assert model.outputs == ("1",) and model.simulate(log.to_numpy())["1"].shape == (240,)


def test_a_long_log_goes_block_by_block(lags):
    u = np.sin(np.arange(40_000) / 50)
    along = lags.simulate({"a": 0 * u, "b": 0 * u, "u": u})["a"]
    np.testing.assert_allclose(along, lags.simulate([0, 0], u, steps=len(u) - 1)[:, 0], atol=1e-9)


@pytest.mark.parametrize(
    "times, dt",
    [
        (pd.date_range("2024-03-28", periods=ROWS + 3, freq="3600s", tz="Europe/Paris"), 3600),
        (pd.date_range("2024-02-01", periods=ROWS + 3, freq="D", tz="Europe/Paris"), 1),
        (pd.date_range("2024-01-01", periods=ROWS + 3, freq="250ms"), 0.25),
        (pd.date_range("1950-01-31", periods=ROWS + 3, freq=pd.offsets.MonthEnd()), 1),
        (pd.date_range("1950-01-15 06:00", periods=ROWS + 3, freq=pd.DateOffset(months=3)), 3),
        (pd.bdate_range("2024-01-01", periods=ROWS + 3), 1),
        (pd.period_range("2001-01", periods=ROWS + 3, freq="M"), 1),
        (pd.to_timedelta(np.arange(ROWS + 3), "min"), 60),
    ],
)
def test_a_forecast_goes_on_in_the_same_dates(times, dt):
    log = make_log(ROWS).set_axis(times[:ROWS])
    model = libuni.fit(log, inputs="u", **TINY)
    assert model.dt == dt and model.simulate(log).index.equals(log.index)
    assert list(model.forecast(log, 3).index) == list(times[ROWS:])
    planned = pd.DataFrame({"u": [0, 0, 0]}, times[ROWS:])
    assert model.forecast(log, inputs=planned).equals(model.forecast(log, 3, inputs=0))
    observer = model.observer()
    observer.warm_up(log)
    assert np.isfinite(observer.update([np.nan], [0], t=times[ROWS])).all()


def test_a_time_column_with_a_gap():
    days = np.arange("2024-01-01", "2024-04-30", dtype="M8[D]")
    log = make_log(ROWS).assign(day=days.astype(str)).drop(range(50, 53))
    model = libuni.fit(log, inputs="u", time="day", **TINY)
    assert model.simulate(log)["day"].equals(log["day"])
    assert model.forecast(log, 1).index[0] == pd.Timestamp("2024-04-30")
    assert model.forecast(log.to_dict("list"), 1)["day"][0] == np.datetime64("2024-04-30")
    with pytest.raises(ValueError, match="holds numbers"):
        model.simulate(log.assign(day=range(len(log))))


def test_an_index_that_dt_overrules():
    minutes = pd.date_range("2024-01-01", periods=2 * ROWS, freq="60s")
    log = make_log(ROWS).set_axis(minutes[:ROWS])
    model = libuni.fit(log, inputs="u", dt=1, **TINY)
    assert list(model.forecast(log, 2).index) == list(minutes[ROWS : ROWS + 2])
    with pytest.raises(ValueError, match="step of 120"):
        model.simulate(log.set_axis(minutes[::2]))
    with pytest.raises(ValueError, match="runs back in time"):
        model.simulate(log[::-1])
    with pytest.warns(UserWarning, match="1 gap"):
        model.simulate(log.drop(minutes[9]))


def test_a_forecast_follows_its_inputs(plant):
    ahead = plant.forecast(make_log(), inputs=np.full(60, 0.25))
    assert list(ahead.index) == list(range(240, 300))
    assert ahead["y"].iloc[-1] == pytest.approx(0.5, abs=0.02)


def test_runs_are_a_list_or_a_column(plant):
    logs = [make_log(seed=2), make_log(seed=3)]
    scores = plant.validate(logs, warmup=20)
    joined = pd.concat(logs, keys=["first", "second"], names=["run", "row"])
    assert plant.validate(joined, runs="run", warmup=20).rmse == scores.rmse
    assert scores.rmse["y"] < 0.01 < scores.score(forecaster="persistence")
    assert scores.fit_percent["y"] > 95 and "persistence" in repr(scores)


def test_mistakes_name_their_cause():
    log = make_log()
    for words, table, options in [
        ("no 'v' among 'u', 'y'", log, {"inputs": "v", "dt": 1}),
        ("named twice", log, {"inputs": "y", "outputs": "y", "dt": 1}),
        ("say when", log, {}),
        ("not both", log, {"dt": 1, "time": "u"}),
        ("must be positive", log, {"dt": 0}),
        ("column 'note' must be numbers", log.assign(note="ok"), {"dt": 1}),
        ("more than once", pd.concat([log, log.y], axis=1), {"dt": 1}),
        (r"shape \(3,\)", {"y": log.y, "u": [1, 2, 3]}, {"dt": 1}),
        ("no rows", log[:0], {"dt": 1}),
        ("missing in row 1", log.assign(t=[0, np.nan] * 120), {"time": "t"}),
        ("must increase", log.assign(t=[0, 1] * 120), {"time": "t"}),
        ("to_datetime", log.assign(t="1/2/24"), {"time": "t"}),
    ]:
        with pytest.raises(ValueError, match=words):
            libuni.fit(table, **options)
    with pytest.raises(TypeError, match="read_csv"):
        libuni.fit("log.csv", dt=1)
