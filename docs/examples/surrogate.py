import cantera as ct
import numpy as np

import libuni
import libuni.cantera

gas, dt = ct.Solution("h2o2.yaml", transport_model=None), 1e-5


def ignite(temperature: float) -> np.ndarray:
    gas.TPX = temperature, ct.one_atm, "H2:2, O2:1, N2:3.76"
    network = ct.ReactorNet([ct.IdealGasReactor(gas, clone=False)])
    path = []
    for step in range(8):
        network.advance(step * dt)
        path.append(libuni.cantera.state(gas))
    return np.array(path)


states = np.vstack([ignite(T) for T in np.linspace(1400, 1450, 50)])
model = libuni.learn(libuni.cantera.equations(gas), dt, states=states, rtol=1e-2)
model.export("hydrogen.c")

true = ignite(1425)
path = model.simulate(true[0], steps=7)
print(f"After 70 µs: {path[-1, -1]:.0f} K, and {true[-1, -1]:.0f} K by Cantera")
