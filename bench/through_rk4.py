"""The peer of through_rk4.c: accelerated Levenberg-Marquardt, written by hand in JAX."""

import statistics
import time
from typing import Any

import harness

ROW = "C: train 2-30-2 through RK4 to 1e-10"
UNITS, DT, TARGET, SEEDS, MOST_TRIALS = 30, 0.1, 1e-10, 9, 300


def main() -> None:
    import jax
    import jax.numpy as jnp
    import numpy as np

    jax.config.update("jax_enable_x64", True)
    patterns = np.loadtxt("patterns.txt")
    training, validation = jnp.array(patterns[:580]), jnp.array(patterns[580:652])
    reach, spread = jnp.array([np.pi / 2, 3]), jnp.array([3, 9.81])

    def miss(theta: Any, pattern: Any) -> Any:
        first = theta[: 3 * UNITS].reshape(UNITS, 3)
        last = theta[3 * UNITS :].reshape(2, UNITS + 1)

        def f(y: Any) -> Any:
            z = y / reach
            hidden = jnp.tanh(first[:, 0] * z[0] + first[:, 1] * z[1] + first[:, 2])
            return spread * (last[:, :-1] @ hidden + last[:, -1])

        y = pattern[:2]
        k1 = f(y)
        k2 = f(y + DT / 2 * k1)
        k3 = f(y + DT / 2 * k2)
        k4 = f(y + DT * k3)
        return y + DT / 6 * (k1 + 2 * k2 + 2 * k3 + k4) - pattern[2:]

    def misses(theta: Any, rows: Any = training) -> Any:
        return jax.vmap(miss, (None, 0))(theta, rows).ravel()

    @jax.jit
    def linearise(theta: Any) -> Any:
        jacobian = jax.vmap(jax.jacrev(miss), (None, 0))(theta, training).reshape(-1, theta.size)
        residuals = misses(theta)
        return jacobian, jacobian.T @ jacobian, jacobian.T @ residuals, residuals @ residuals

    @jax.jit
    def attempt(theta: Any, jacobian: Any, normal: Any, gradient: Any, damping: float) -> Any:
        factor = jax.scipy.linalg.cho_factor(normal + damping * jnp.eye(theta.size))
        v = -jax.scipy.linalg.cho_solve(factor, gradient)
        second = jax.jvp(lambda at: jax.jvp(misses, (at,), (v,))[1], (theta,), (v,))[1]
        trial = theta + v - jax.scipy.linalg.cho_solve(factor, jacobian.T @ second) / 2
        return trial, jnp.sum(misses(trial) ** 2), jnp.mean(misses(trial, validation) ** 2)

    def train(seed: int) -> tuple[float, int]:
        random = np.random.default_rng(seed)
        weights = random.normal(size=(UNITS, 2))
        weights /= np.linalg.norm(weights, axis=1, keepdims=True)
        first = np.column_stack([weights, random.uniform(-1, 1, UNITS)])
        theta = jnp.concatenate([first.ravel(), 0.01 * random.normal(size=2 * UNITS + 2)])
        start, damping = time.perf_counter(), 1e-2
        *equations, cost = linearise(theta)
        for trials in range(1, MOST_TRIALS):
            trial, trial_cost, error = attempt(theta, *equations, damping)
            if not float(trial_cost) < float(cost):
                damping *= 4
            elif float(error) <= TARGET:
                return time.perf_counter() - start, trials
            else:
                theta, damping = trial, damping / 10
                *equations, cost = linearise(theta)
        return float("inf"), MOST_TRIALS

    train(0)
    seconds, trials = zip(*(train(seed) for seed in range(1, SEEDS + 1)), strict=True)
    note = f"{statistics.median(trials)} trials"
    harness.report(ROW, "JAX", statistics.median(seconds), note=note)


if __name__ == "__main__":
    harness.use_cores(1)
    if harness.available("jax", "JAX", ROW):
        main()
