import signal
import threading
import tracemalloc

import numpy as np
import pandas as pd
import pytest
from conftest import DT, exact_step

import libuni

draw = np.random.default_rng(1)


@pytest.mark.parametrize("count", [0, 1, 2, 300, 20_000])
def test_a_batch_is_exact_and_leaves_its_arguments(lags, count):
    states, u = draw.uniform(-1, 1, (count, 2)), draw.uniform(-1, 1, (count, 1))
    kept = states.copy()
    np.testing.assert_allclose(lags.step(states, u), exact_step(states, u[:, 0]), atol=1e-7)
    np.testing.assert_allclose(
        lags.step(states, [0.5], threads=2), exact_step(states, 0.5), atol=1e-7
    )
    assert (states == kept).all()


def test_every_layout_gives_the_same(lags):
    states, u = draw.integers(-3, 3, (5, 2)).astype(float), draw.uniform(-1, 1, (5, 1))
    wanted, frozen = lags.step(states, u), states.copy()
    frozen.flags.writeable = False
    for given in (
        np.asfortranarray(states),
        np.repeat(states, 2, axis=1)[:, ::2],
        states.astype(int),
        states.astype(">f8"),
        states.tolist(),
        frozen,
        {"b": states[:, 1], "a": states[:, 0]},
    ):
        assert (lags.step(given, u) == wanted).all()
    for given in u[:, 0], np.repeat(u, 2, axis=0)[::2], {"u": u[:, 0]}, pd.Series(u[:, 0]):
        assert (lags.step(states, given) == wanted).all()
    table = pd.DataFrame({"u": u[:, 0], "b": states[:, 1], "a": states[:, 0]}, index=list("vwxyz"))
    assert lags.step(table).equals(pd.DataFrame(wanted, table.index, ["a", "b"]))
    for given in states[0], list(states[0]), table.iloc[0]:
        np.testing.assert_allclose(lags.step(given, u[0]), wanted[0], atol=1e-14)


def test_results_do_not_share_a_buffer(lags):
    first = lags.step(np.ones(2), np.ones(1))
    lags.step(np.zeros(2), np.zeros(1))
    assert first[0] == pytest.approx(1)


@pytest.mark.parametrize("count", [4000, 40_000])
def test_a_step_in_place_copies_nothing(lags, count):
    states, u = np.ones((count, 2)), np.zeros((count, 1))
    tracemalloc.start()
    result = lags.step(states, u, out=states)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert result is states and peak < u.nbytes / 4
    assert states[-1, 0] == pytest.approx(np.exp(-DT))


def test_flags_steps_and_going_backward(lags):
    states, outside = np.array([[1.0, 1], [9, 1]]), np.empty(2, bool)
    later = lags.step(states, 0, steps=3, outside=outside)
    assert outside.tolist() == [False, True]
    np.testing.assert_allclose(lags.step(later, 0, dt=-DT, steps=3), states, atol=1e-6)


def test_wrong_shapes_are_refused(lags):
    states = np.ones((3, 2))
    for arguments, options, words in [
        ((np.ones(3), np.ones(1)), {}, "must have 2: a, b"),
        ((np.ones(1), np.ones(1)), {}, "must have 2"),
        ((states,), {}, "give the inputs: u"),
        ((states, np.ones((2, 1))), {}, "2 rows of inputs"),
        ((states + 1j, 0), {}, "real numbers"),
        ((states, 0), {"out": np.ones((3, 2), "f4")}, "out must be"),
        ((states, 0), {"outside": np.ones(2, bool)}, "outside must be"),
        ((states, 0), {"steps": -1}, "steps is -1"),
        ((np.array([np.nan, 0]), np.ones(1)), {}, "'a' is nan"),
    ]:
        with pytest.raises(ValueError, match=words):
            lags.step(*arguments, **options)


def test_the_other_rows_advance_when_one_diverges(lags):
    states = np.ones((20_000, 2))
    states[3, 0] = np.inf
    with pytest.raises(libuni.DivergedError, match="index 3"):
        lags.step(states, 0, out=states)
    assert states[-1, 0] == pytest.approx(np.exp(-DT))


def test_threads_share_a_model(lags):
    ends = {}

    def run(u):
        state = np.zeros(2)
        for _ in range(1000):
            state = lags.step(state, np.array([u]))
        ends[u] = state[0]

    threads = [threading.Thread(target=run, args=(u,)) for u in (1.0, 2.0, 3.0)]
    for act in threading.Thread.start, threading.Thread.join:
        list(map(act, threads))
    assert ends == pytest.approx({1: 1, 2: 2, 3: 3})


@pytest.mark.parametrize("call", ["step", "simulate"])
def test_ctrl_c_ends_a_long_run(lags, call):
    states, steps = (np.ones((10**6, 2)), 100) if call == "step" else (np.ones(2), 2 * 10**6)
    previous = signal.signal(signal.SIGALRM, signal.default_int_handler)
    with pytest.raises(KeyboardInterrupt):
        signal.setitimer(signal.ITIMER_REAL, 0.01)
        getattr(lags, call)(states, 0, steps=steps, **({"out": states} if call == "step" else {}))
    signal.signal(signal.SIGALRM, previous)
    assert states.flat[-1] == 1


def test_paths(lags):
    u = draw.uniform(-1, 1, 4)
    path = lags.simulate([1, 1], u, steps=3)
    np.testing.assert_allclose(path[1:], exact_step(path[:-1], u[:-1]), atol=1e-7)
    paths = lags.simulate([[1, 1], [2, 1]], [[0], [1]], steps=6000)
    assert paths.shape == (2, 6001, 2) and paths[:, -1, 0] == pytest.approx([0, 1])


def test_a_model_with_a_memory_needs_a_stepper(plant):
    with pytest.raises(ValueError, match="stepper"):
        plant.step(np.zeros(1), np.ones(1))
    stepper = plant.stepper([0], [0])
    stepper.step(0)
    assert [stepper.step(0.5) for _ in range(60)][-1] == pytest.approx(1, abs=0.02)
    assert stepper.t == 61
