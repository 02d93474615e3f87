from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import libuni

EXAMPLES = Path(__file__).resolve().parents[3] / "docs/examples"
QUICK = {"approximator": "linear", "effort": 0.02}
DT = 0.1
LAGS = "state a in [-5, 5]\nstate b in [-5, 5]\ninput u in [-5, 5]\na' = u - a\nb' = -2*b\n"


def exact_step(states, u):
    a, b = np.transpose(states)
    return np.stack([u + (a - u) * np.exp(-DT), b * np.exp(-2 * DT)], axis=-1)


def make_log(rows=240, seed=1):
    """Two lags in series, with a gain of 2 and a little noise."""
    draw = np.random.default_rng(seed)
    u, y, inner = np.repeat(draw.uniform(0, 1, rows // 12), 12), np.zeros(rows), 0.0
    for k in range(rows - 1):
        y[k + 1], inner = 0.8 * y[k] + 0.2 * inner, 0.6 * inner + 0.8 * u[k]
    return pd.DataFrame({"u": u, "y": y + draw.normal(0, 0.005, rows)})


@pytest.fixture(autouse=True)
def own_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.fixture(scope="session")
def lags():
    return libuni.discretise(LAGS, DT, substeps=8)


@pytest.fixture(scope="session")
def plant():
    return libuni.fit(make_log(), inputs=["u"], outputs=["y"], dt=1, **QUICK)
