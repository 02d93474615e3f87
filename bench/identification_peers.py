"""One peer on one log: identification_peers.py PEER TRAIN TEST SECONDS WARMUP RESULT

Each has the settings of its own README, and keeps what runs best on the last fifth of the training
rows. Time that a fit leaves over buys restarts or larger models. Imports are not timed.
"""

import itertools
import json
import os
import signal
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any, TypeAlias

import numpy as np
from fitting import read_column
from numpy.typing import NDArray

Array: TypeAlias = NDArray[np.float64]


@dataclass
class Log:
    u: Array
    y: Array


# From a log to the outputs of a free run past the warm-up.
Simulator = Callable[[Log], Array]
Models = Iterator[tuple[str, Simulator]]


def start_clock(seconds: float) -> None:
    """Interrupt as Ctrl-C does, which deepSI answers with its best model so far."""
    signal.signal(signal.SIGALRM, signal.default_int_handler)
    signal.setitimer(signal.ITIMER_REAL, seconds)


def deepsi(train: Log, held_out: Log, warmup: int, seconds: float) -> Models:
    import deepSI as dsi
    import torch

    def wrap(log: Log) -> Any:
        return dsi.Input_output_data(u=log.u, y=log.y)

    lags = 20
    inputs, outputs, norm = dsi.get_nu_ny_and_auto_norm(wrap(train))
    model = dsi.SUBNET(inputs, outputs, norm, nx=2, nb=lags, na=lags)
    torch.optim.Adam(model.parameters())  # its first use imports much of PyTorch
    start_clock(seconds)
    dsi.fit(model, wrap(train), wrap(held_out), n_its=10**9, T=20, batch_size=256, val_freq=100)

    def simulate(log: Log) -> Array:
        late = Log(log.u[warmup - lags :], log.y[warmup - lags :])
        return np.asarray(model.simulate(wrap(late)).y[lags:])

    yield "SUBNET", simulate


def residual_network(seed: int, states: int = 3, units: int = 5) -> Any:
    import jax
    from jax.nn import sigmoid
    from jax_sysid.models import Model

    def step(x: Any, u: Any, params: Any) -> Any:
        a, b, _, of_states, of_inputs, read_out, bias, offset = params[:8]
        return a @ x + b @ u + read_out @ sigmoid(of_states @ x + of_inputs @ u + bias) + offset

    def output(x: Any, u: Any, params: Any) -> Any:  # noqa: ARG001
        of_states, read_out, bias, offset = params[8:]
        return params[2] @ x + read_out @ sigmoid(of_states @ x + bias) + offset

    normal = np.random.default_rng(seed).normal
    model = Model(states, 1, 1, state_fcn=jax.jit(step), output_fcn=jax.jit(output))
    linear = [0.5 * np.eye(states), normal(0, 0.1, (states, 1)), normal(0, 0.1, (1, states))]
    inner = [normal(0, 0.1, (units, states)), normal(0, 0.5, (units, 1))]
    outer = [normal(0, 0.5, (states, units)), np.zeros(units), np.zeros(states)]
    output_map = [normal(0, 0.5, (units, states)), normal(0, 0.5, (1, units))]
    model.init(params=[*linear, *inner, *outer, *output_map, np.zeros(units), np.zeros(1)])
    model.loss(rho_x0=1e-4, rho_th=1e-4)
    model.optimization(adam_epochs=1000, lbfgs_epochs=1000, iprint=-1)
    return model


def jax_sysid(train: Log, _: Log, warmup: int, seconds: float) -> Models:
    import jax_sysid.models  # noqa: F401

    def scale(values: Array, like: Array) -> Array:
        return np.asarray((values - like.mean()) / like.std()).reshape(-1, 1)

    deadline = time.perf_counter() + seconds
    for seed in itertools.count():
        model = residual_network(seed)
        model.fit(scale(train.y, train.y), scale(train.u, train.u))

        def simulate(log: Log, model: Any = model) -> Array:
            u, y = scale(log.u, train.u), scale(log.y[:warmup], train.y)
            start = model.learn_x0(u[:warmup], y, RTS_epochs=10, verbosity=False)
            scaled = np.asarray(model.predict(start, u)[0]).ravel()[warmup:]
            return np.asarray(scaled * train.y.std() + train.y.mean())

        yield f"restart {seed + 1}", simulate
        if time.perf_counter() > deadline:  # the fit that is under way may finish
            return


def sysidentpy(train: Log, _: Log, warmup: int, seconds: float) -> Models:
    from sysidentpy.basis_function import Polynomial
    from sysidentpy.model_structure_selection import FROLS
    from sysidentpy.parameter_estimation import LeastSquares

    start_clock(seconds)
    for lags, degree, terms in itertools.product(range(2, 11), [2, 3], [10, 20, 40]):
        model = FROLS(
            order_selection=True,
            n_info_values=terms,
            ylag=lags,
            xlag=lags,
            info_criteria="aic",
            estimator=LeastSquares(),
            basis_function=Polynomial(degree=degree),
        )
        model.fit(X=train.u[:, None], y=train.y[:, None])

        def simulate(log: Log, model: Any = model) -> Array:
            first = warmup - model.max_lag
            run = model.predict(X=log.u[first:, None], y=log.y[first:warmup, None])
            return np.asarray(run).ravel()[model.max_lag :]

        yield f"{lags} lags, degree {degree}, up to {terms} terms", simulate


def choose(models: Models, held_out: Log, warmup: int) -> tuple[str, Simulator]:
    best, least, start = None, np.inf, time.perf_counter()
    try:
        for name, simulate in models:
            found = f"{name}, found after {time.perf_counter() - start:.0f} s"
            error = np.mean((simulate(held_out) - held_out.y[warmup:]) ** 2)
            if best is None or error < least:
                best, least = (found, simulate), error if np.isfinite(error) else np.inf
    except KeyboardInterrupt:
        pass
    signal.setitimer(signal.ITIMER_REAL, 0)
    if best is None:
        raise RuntimeError("the peer made no model in its time")
    return best


def main() -> None:
    peer, *paths, seconds, rows, result = sys.argv[1:]
    whole, test = (Log(*(np.array(read_column(Path(p), c)) for c in "uy")) for p in paths)
    warmup, cut = int(rows), len(whole.y) * 4 // 5
    train = Log(whole.u[:cut], whole.y[:cut])
    held_out = Log(whole.u[cut - warmup :], whole.y[cut - warmup :])
    run = {"deepSI": deepsi, "jax-sysid": jax_sysid, "SysIdentPy": sysidentpy}[peer]
    outcome: dict[str, object]
    with tempfile.TemporaryDirectory() as home, np.errstate(all="ignore"):
        os.environ["HOME"] = home  # where deepSI leaves checkpoints
        try:
            note, simulate = choose(run(train, held_out, warmup, float(seconds)), held_out, warmup)
            outcome = {"note": note, "predicted": simulate(test).tolist()}
        except ModuleNotFoundError as error:
            outcome = {"missing": error.name}
    Path(result).write_text(json.dumps(outcome))


if __name__ == "__main__":
    main()
