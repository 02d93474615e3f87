#!/usr/bin/env python3
"""Write a large job: methane-air ignition at constant volume, by GRI-Mech 3.0 from Cantera.

FOLDER gets methane.ode (53 species and the temperature), states.csv (points of ignition paths,
jittered as transport would move them) and jobs.json (the step, the starts and the error's floors).
It needs the Python package libuni.
"""

import argparse
import json
import re
from pathlib import Path
from typing import Any, TypeAlias

import cantera as ct
import numpy as np

import libuni.cantera

Array: TypeAlias = np.ndarray

# In s, kmol/m^3 and K.
DT, SPAN = 1e-5, 1.5e-3
STARTS = {
    "CH4": (0.5e-3, 0.9e-3),
    "O2": (1.3e-3, 1.5e-3),
    "N2": (5.0e-3, 5.5e-3),
    "AR": (0.06e-3, 0.07e-3),
    "T": (1500, 1800),
}
FLOORS = {"CH4": 1e-6, "O2": 1e-6, "T": 1}
USUAL_FLOOR, JITTER, TEMPERATURE_JITTER = 1e-10, 0.02, 0.005
LOWEST_TEMPERATURE = 1000  # the NASA polynomials for lower ones are left out
PATHS, ROWS = 200, 20_000


def with_ranges(equations: str, names: tuple[str, ...], states: Array) -> str:
    ranges = {
        name: f"[0, {max(highest, USUAL_FLOOR):.3g}]"
        for name, highest in zip(names, states.max(axis=0), strict=True)
    }
    ranges["T"] = f"[{states[:, -1].min():.0f}, {states[:, -1].max():.0f}]"
    return re.sub(r"(?m)^state (\w+)$", lambda line: f"{line[0]} in {ranges[line[1]]}", equations)


def describe_job(gas: ct.Solution, names: tuple[str, ...]) -> dict[str, Any]:
    return {
        "dt": DT,
        "span": SPAN,
        "ratio": 20,
        "initial": {name: STARTS.get(name, 0) for name in names},
        "inputs": {},
        "jitter": dict.fromkeys(names, JITTER) | {"T": TEMPERATURE_JITTER},
        "floor": {name: FLOORS.get(name, USUAL_FLOOR) for name in names},
        "positive": names,
        "conserved": [
            {names[i]: n for i in range(gas.n_species) if (n := gas.n_atoms(i, element))}
            for element in gas.element_names
        ],
    }


def set_state(gas: ct.Solution, state: Array) -> None:
    concentrations = state[:-1]
    gas.TDX = state[-1], concentrations @ gas.molecular_weights, concentrations


def draw_states(gas: ct.Solution, job: dict[str, Any]) -> Array:
    draw, points = np.random.default_rng(1), []
    for _ in range(PATHS):
        set_state(gas, np.array([draw.uniform(*s) if s else 0 for s in job["initial"].values()]))
        reactor = ct.IdealGasReactor(gas, clone=False)
        network = ct.ReactorNet([reactor])
        network.rtol = 1e-5
        for step in range(1, round(SPAN / DT) + 1):
            points.append(libuni.cantera.state(gas))
            network.advance(step * DT)
    states = draw.choice(points, ROWS, replace=False)
    jitter, floor = (np.array(list(job[key].values())) for key in ("jitter", "floor"))
    return np.abs(states + jitter * draw.uniform(-1, 1, states.shape) * (states + floor))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, metavar="FOLDER")
    options = parser.parse_args()
    options.folder.mkdir(parents=True, exist_ok=True)
    file, table = options.folder / "methane.ode", options.folder / "states.csv"

    gas = ct.Solution("gri30.yaml", transport_model=None)
    equations = libuni.cantera.equations(gas, lowest_temperature=LOWEST_TEMPERATURE)
    names = libuni.System(equations).states
    job = describe_job(gas, names)
    states = draw_states(gas, job)
    file.write_text(with_ranges(equations, names, states))
    np.savetxt(table, states, "%.9g", ",", header=",".join(job["initial"]), comments="")
    (options.folder / "jobs.json").write_text(json.dumps({"methane": job}, indent=1))

    atol = ",".join(f"{name}={1e-3 * floor:g}" for name, floor in job["floor"].items())
    print(f"uni learn {file} --dt {DT} --states {table} --rtol 1e-3 --atol {atol} -o methane.json")


if __name__ == "__main__":
    main()
