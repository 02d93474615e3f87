"""A Cantera mechanism as equations, which libuni then runs, learns and exports without Cantera.

The states are the concentrations in kmol/m^3, in the mechanism's order, and then T in K.
"""

import math
import re
from collections.abc import Iterable, Iterator, Mapping
from typing import Any

import cantera
import numpy as np

from ._library import Array, UnsupportedError, choose
from ._tables import unused_name

__all__ = ["equations", "state"]

RESERVED = ("T", "t", "pi")
STANDARD_TEMPERATURE = 298.15  # K


def state(gas: Any) -> Array:
    """The present state of a cantera.Solution, or a row for each of a SolutionArray."""
    return np.concatenate([gas.concentrations, np.asarray(gas.T)[..., None]], axis=-1)


def linear(terms: Iterable[tuple[float, str]]) -> str:
    """A weighted sum, without its zeros and its factors of one."""
    text = "".join(
        f" {'-' if weight < 0 else '+'} {abs(weight):.17g}*{term}"
        for weight, term in terms
        if weight
    )
    return text.replace(" 1*", " ").strip().removeprefix("+ ") or "0"


def polynomial(coefficients: Array) -> str:
    """In T, by Horner's rule."""
    first, rest = coefficients[0], coefficients[1:]
    return f"{first:.17g} + T*({polynomial(rest)})" if rest.any() else f"{first:.17g}"


def nasa(a: Array, at_constant_volume: bool) -> dict[str, str]:
    """From one range's seven coefficients: g/RT; and cv/R and u/R, or else cp/R and h/R."""
    k = np.arange(1, 6)
    capacity = a[:5] - (k == 1) * at_constant_volume
    g = np.array([a[0] - a[6], *(-a[1:5] / (k[:-1] * k[1:]))])
    return {
        "c": polynomial(capacity),
        "e": polynomial(np.array([a[5], *(capacity / k)])),
        "g": f"{polynomial(g)} + ({linear([(a[5], '_invT'), (-a[0], '_lnT')])})",
    }


def arrhenius(rate: Any) -> str:
    """The factor goes into the exponent, as it may be beyond single precision by itself."""
    factor, activation = rate.pre_exponential_factor, rate.activation_energy / cantera.gas_constant
    exponent = linear([(rate.temperature_exponent, "_lnT"), (-activation, "_invT")])
    if exponent == "0" or factor == 0:
        return f"({factor:.17g})"
    return f"({'-' * (factor < 0)}exp({exponent} + {math.log(abs(factor)):.17g}))"


def troe(number: int, coefficients: Array) -> Iterator[str]:
    """Defines F, the factor that broadens the fall-off."""
    a, t3, t1, *t2 = coefficients
    terms = [(weight, f"exp(-T/({t:.17g}))") for weight, t in ((1 - a, t3), (a, t1)) if t]
    terms += [(1, f"exp({-t:.17g}*_invT)") for t in t2 if t]
    centre, x = f"_lgFc{number}", f"_x{number}"
    yield f"let {centre} = log10({linear(terms)})"
    yield f"let {x} = log10(max(_Pr{number}, 1e-30)) - 0.4 - 0.67*{centre}"
    yield f"let _F{number} = 10^({centre}/(1 + ({x}/(0.75 - 1.27*{centre} - 0.14*{x}))^2))"


class Mechanism:
    """Writes the lines of one gas. Whatever is no state has a name with a leading underscore."""

    def __init__(self, gas: Any) -> None:
        self.gas = gas
        self.names: dict[str, str] = {}
        taken = set(RESERVED)
        for species in gas.species_names:
            name = re.sub(r"\W", "_", species, flags=re.ASCII).strip("_")
            self.names[species] = unused_name(name if name[:1].isalpha() else f"X{name}", taken)
            taken.add(self.names[species])

    def thermodynamics(self, at_constant_volume: bool, lowest: float) -> Iterator[str]:
        for species in self.gas.species():
            if not isinstance(species.thermo, cantera.NasaPoly2):
                raise UnsupportedError(f"the species {species.name} has no NASA-7 polynomials")
            a = species.thermo.coeffs
            high, low = nasa(a[1:8], at_constant_volume), nasa(a[8:], at_constant_volume)
            for key in high:
                both = f"if(T <= {a[0]:.17g}, {low[key]}, {high[key]})"
                value = both if a[0] > lowest else high[key]
                yield f"let _{key}_{self.names[species.name]} = {value}"

    def equilibria(self) -> Iterator[str]:
        """Defines q = exp(g/RT) RT/p0 for each species; a reaction's 1/Kc is their quotient.

        A potential for each element is taken out of g. That leaves each quotient as it is, and q
        within single precision. It is that of the species which takes least heat to form.
        """
        species, known = self.gas.species(), set[str]()

        def excess(each: Any) -> str:
            atoms = [
                (-n, f"_mu_{element}")
                for element, n in each.composition.items()
                if element in known
            ]
            return linear([(1, f"_g_{self.names[each.name]}"), *atoms])

        while choices := [
            (abs(each.thermo.h(STANDARD_TEMPERATURE) / each.composition[min(new)]), i, min(new))
            for i, each in enumerate(species)
            if len(new := each.composition.keys() - known) == 1
        ]:
            _, index, element = min(choices)
            count = species[index].composition[element]
            yield f"let _mu_{element} = ({excess(species[index])})/({count:.17g})"
            known.add(element)
        for each in species:
            scale = cantera.gas_constant / each.thermo.reference_pressure
            yield f"let _q_{self.names[each.name]} = exp({excess(each)})*({scale:.17g}*T)"

    def third_bodies(self, body: Any) -> str:
        usual, named = body.default_efficiency, body.efficiencies
        others = [(named[each] - usual, self.names[each]) for each in named if each in self.names]
        return f"({linear([(usual, '_total'), *others])})"

    def rate_constant(self, number: int, reaction: Any) -> Iterator[str]:
        """Defines k, which includes any third bodies."""
        rate, body = reaction.rate, reaction.third_body
        if type(rate) is cantera.ArrheniusRate:
            yield f"let _k{number} = {arrhenius(rate)}" + (
                f"*{self.third_bodies(body)}" if body else ""
            )
            return
        if type(rate) not in (cantera.LindemannRate, cantera.TroeRate) or rate.chemically_activated:
            raise UnsupportedError(
                f"the reaction {reaction.equation} is of the type {reaction.reaction_type}; only "
                "Arrhenius, three-body, Lindemann and Troe rates have equations. Pass libuni.learn "
                "a Python function instead"
            )
        high, reduced = f"_kinf{number}", f"_Pr{number}"
        yield f"let {high} = {arrhenius(rate.high_rate)}"
        yield f"let {reduced} = {arrhenius(rate.low_rate)}*{self.third_bodies(body)}/{high}"
        lindemann = f"{high}*{reduced}/(1 + {reduced})"
        if type(rate) is cantera.TroeRate:
            yield from troe(number, rate.falloff_coeffs)
            lindemann += f"*_F{number}"
        yield f"let _k{number} = {lindemann}"

    def factors(self, powers: Mapping[str, float], prefix: str = "") -> list[str]:
        found = []
        for species, power in powers.items():
            name, is_whole = prefix + self.names[species], power >= 0 and power == int(power)
            found += [name] * int(power) if is_whole else [f"max({name}, 0)^({power:.17g})"]
        return found or ["1"]

    def rate_of_progress(self, number: int, reaction: Any) -> str:
        reactants, products = reaction.reactants, reaction.products
        mass_action = "*".join(self.factors(reactants | reaction.orders))
        if reaction.reversible:
            numerator = "*".join(self.factors(products, "_q_"))
            inverse_equilibrium = "/".join([numerator, *self.factors(reactants, "_q_")])
            mass_action += f" - {'*'.join(self.factors(products))}*({inverse_equilibrium})"
        multiplier = self.gas.multiplier(number - 1)
        rate = linear([(multiplier, f"_k{number}*({mass_action})")])
        return f"let _r{number} = {rate}  # {' '.join(reaction.equation.split())}"

    def lines(self, at_constant_volume: bool, lowest: float) -> Iterator[str]:
        gas, names = self.gas, list(self.names.values())
        yield from (f"state {name}" for name in [*names, "T"])
        yield "let _lnT = log(T)"
        yield "let _invT = 1/T"
        yield f"let _total = {' + '.join(names)}"
        yield from self.thermodynamics(at_constant_volume, lowest)
        yield from self.equilibria()
        for number, reaction in enumerate(gas.reactions(), 1):
            yield from self.rate_constant(number, reaction)
            yield self.rate_of_progress(number, reaction)
        stoichiometry = gas.product_stoich_coeffs - gas.reactant_stoich_coeffs
        for name, row in zip(names, stoichiometry, strict=True):
            yield f"let _w_{name} = {linear((n, f'_r{j}') for j, n in enumerate(row, 1))}"
        heat = " + ".join(f"_e_{name}*_w_{name}" for name in names)
        yield f"let _heating = -({heat})/({' + '.join(f'_c_{name}*{name}' for name in names)})"
        if not at_constant_volume:
            made = " + ".join(f"_w_{name}" for name in names)
            yield f"let _expansion = ({made})/_total + _heating*_invT"
        for name in names:
            yield f"{name}' = _w_{name}" + ("" if at_constant_volume else f" - {name}*_expansion")
        yield "T' = _heating"


def equations(gas: Any, constant: str = "volume", lowest_temperature: float = 0) -> str:
    """The text of an adiabatic reactor of an ideal gas, at constant "volume" or "pressure".

    Polynomials that only hold below `lowest_temperature` are left out, which makes it faster. In
    the name of a species, whatever is no letter or digit becomes an underscore.
    """
    at_constant_volume = bool(choose(constant, {"volume": 1, "pressure": 0}, "constant"))
    if gas.thermo_model != "ideal-gas":
        raise UnsupportedError(
            f"the phase is {gas.thermo_model}, and only an ideal gas has equations"
        )
    title = f"# {' '.join(gas.name.split())} at constant {constant}, in kmol/m^3, K and s."
    return "\n".join([title, *Mechanism(gas).lines(at_constant_volume, lowest_temperature), ""])
