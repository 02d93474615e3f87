import numpy as np
import pytest

import libuni

ct = pytest.importorskip("cantera", "3.2")
mechanisms = pytest.importorskip("libuni.cantera")


def with_reactions(*texts):
    gas = ct.Solution("h2o2.yaml", transport_model=None)
    for text in texts:
        gas.add_reaction(ct.Reaction.from_yaml(text, gas))
    return gas


def unusual():
    rate = "rate-constant: [1e6, 0.5, 1e7]"
    gas = with_reactions(
        f"{{equation: H2 + 0.5 O2 <=> H2O, {rate}}}",
        f"{{equation: H2 + O2 => H2O2, {rate}, orders: {{H2: 0.25, O2: 1.5}}}}",
        "{equation: H2O + O => H2O2, rate-constant: [-1e6, 0, 1e7], negative-A: true}",
    )
    gas.set_multiplier(3, 2)
    return gas


@pytest.mark.parametrize("constant", ["volume", "pressure"])
@pytest.mark.parametrize("make", [lambda: ct.Solution("gri30.yaml", transport_model=None), unusual])
def test_the_rates_are_canteras(make, constant):
    gas, draw = make(), np.random.default_rng(1)
    system = libuni.System(mechanisms.equations(gas, constant))
    for temperature in 700, 2200:
        gas.TPX = temperature, 3e5, 10 ** draw.uniform(-6, 0, gas.n_species)
        rates, gross = gas.net_production_rates, gas.creation_rates + gas.destruction_rates
        if constant == "volume":
            heating = -gas.partial_molar_int_energies @ rates / (gas.density * gas.cv_mass)
        else:
            heating = -gas.partial_molar_enthalpies @ rates / (gas.density * gas.cp_mass)
            expansion = rates.sum() / gas.density_mole + heating / gas.T
            rates, gross = rates - gas.concentrations * expansion, gross + gas.X * abs(expansion)
        found = system(0, mechanisms.state(gas))
        assert (abs(found[:-1] - rates) <= 1e-9 * abs(gross)).all()
        assert found[-1] == pytest.approx(heating, rel=1e-9)


def test_another_kind_of_rate_is_refused():
    gas = with_reactions(
        "{equation: H2 + O2 => H2O2, type: pressure-dependent-Arrhenius,"
        " rate-constants: [{P: 1 atm, A: 1, b: 0, Ea: 0}]}"
    )
    with pytest.raises(libuni.UnsupportedError, match=r"H2 \+ O2 => H2O2"):
        mechanisms.equations(gas)
