"""Jitted JAX, in the best of several forms, on the models that stepping.c leaves."""

import json
import os
from collections.abc import Callable
from pathlib import Path
from typing import Any

import harness

TRAJECTORY_STEPS, BATCH, BATCH_STEPS, FORCE = 2000, 4096, 10, 0.5
ROWS = {
    name: (
        f"B{number}: one trajectory, {name}, per step",
        f"B{number + 1}: 4,096 trajectories, {name}, per step of one",
    )
    for name, number in (("2-30-2", 1), ("5-64-64-4", 3))
}

Array = Any
Layers = list[tuple[Array, Array]]


def load_layers(name: str) -> Layers:
    """Weights (units x inputs) and biases, with the scales, the step and the input folded in."""
    import numpy as np

    model = json.loads(Path(f"{name}.json").read_text())
    network = model["members"][0]["dynamics"]
    sizes = list(map(int, name.split("-")))
    parameters, layers = np.array(network["parameters"]), []
    for inputs, units in zip(sizes, sizes[1:], strict=False):
        matrix, parameters = np.split(parameters, [units * (inputs + 1)])
        matrix = matrix.reshape(units, inputs + 1)
        layers.append((matrix[:, :-1], matrix[:, -1]))

    def scales(side: str) -> Array:
        return np.array([[scale["centre"], scale["spread"]] for scale in network[side]]).T

    centre, spread = scales("inputs")
    weights = layers[0][0] / spread
    biases = layers[0][1] - weights @ centre + FORCE * weights[:, sizes[-1] :].sum(axis=1)
    layers[0] = (weights[:, : sizes[-1]], biases)
    centre, spread = scales("outputs") * model["dt"]
    layers[-1] = (spread[:, None] * layers[-1][0], centre + spread * layers[-1][1])
    return layers


def by_rows(weights: Array, biases: Array, x: Array) -> Array:
    return x @ weights.T + biases


def by_columns(weights: Array, biases: Array, x: Array) -> Array:
    return weights @ x + biases[:, None]


def by_terms(weights: Array, biases: Array, x: Array) -> Array:
    """Few inputs, written out so that XLA fuses them with the tanh."""
    if weights.shape[1] > 8:
        return by_rows(weights, biases, x)
    return sum((x[..., i, None] * column for i, column in enumerate(weights.T)), biases)


def compiled(layers: Layers, affine: Callable[..., Array], steps: int) -> Callable[[Array], Array]:
    import jax

    def step(x: Array, _: None) -> tuple[Array, None]:
        values = x
        for weights, biases in layers[:-1]:
            values = jax.numpy.tanh(affine(weights, biases, values))
        return x + affine(*layers[-1], values), None

    run = jax.jit(lambda x: jax.lax.scan(step, x, length=steps)[0])
    return lambda x: run(x).block_until_ready()


def time_form(run: Callable[[Array], Array], start: Array, expected: Array = None) -> float:
    import jax
    import numpy as np

    start = jax.numpy.asarray(start)
    finals = run(start)
    if expected is not None:
        np.testing.assert_allclose(finals, expected, rtol=1e-6, atol=1e-6)
    return harness.seconds(lambda: run(start))


def time_network(name: str) -> None:
    import numpy as np

    layers = load_layers(name)
    finals = np.fromfile(f"{name}.finals").reshape(BATCH, -1)
    starts = np.cos(np.arange(finals.size)).reshape(finals.shape) / 2
    single = min(
        time_form(compiled(layers, form, TRAJECTORY_STEPS), starts[0])
        for form in (by_rows, by_terms)
    )
    harness.report(ROWS[name][0], "JAX", single / TRAJECTORY_STEPS)
    batched = min(
        time_form(compiled(layers, by_rows, BATCH_STEPS), starts, finals),
        time_form(compiled(layers, by_terms, BATCH_STEPS), starts, finals),
        time_form(compiled(layers, by_columns, BATCH_STEPS), starts.T, finals.T),
    )
    harness.report(ROWS[name][1], "JAX", batched / (BATCH * BATCH_STEPS))


if __name__ == "__main__":
    harness.use_cores(1)
    os.environ.update(JAX_ENABLE_X64="1", XLA_FLAGS="--xla_cpu_prefer_vector_width=512")
    if harness.available("jax", "JAX", *(row for rows in ROWS.values() for row in rows)):
        for network_name in ROWS:
            time_network(network_name)
