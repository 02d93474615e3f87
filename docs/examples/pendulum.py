import numpy as np

import libuni


def pendulum(t: float, y: np.ndarray) -> list[float]:
    return [y[1], -9.81 * np.sin(y[0])]


model = libuni.learn(pendulum, dt=0.1, states={"theta": (-1.5, 1.5), "omega": (-3, 3)})
path = model.simulate([0.5, 0], steps=20)
print(f"theta(2) = {path[20, 0]:.4f}")
