"""Learn a dynamic system from its equations or its logs; then simulate, forecast and control it.

>>> model = libuni.fit(frame, inputs=["u"], outputs=["y"], dt=1)
>>> model.simulate(frame, warmup=20)["y"]
>>> model = libuni.learn("pendulum.ode", dt=0.1)
>>> model.step(states)

`lib` and `ffi` are the whole C interface, as cffi gives it.
"""

from ._analysis import Analysis
from ._controller import Controller
from ._estimates import Estimate, Estimates
from ._learning import analyse, discretise, fit, learn
from ._library import (
    ArgumentError,
    CallbackError,
    CancelledError,
    DivergedError,
    Error,
    FileError,
    FormatError,
    NumericError,
    OutOfMemoryError,
    UnsupportedError,
    ffi,
    lib,
)
from ._model import Model, load
from ._observer import Observer
from ._properties import Fault, Notice
from ._stepping import Stepper
from ._system import System
from ._validation import Assessment, Validation

__version__: str = ffi.string(lib.uni_version()).decode()

__all__ = [
    "Analysis",
    "ArgumentError",
    "Assessment",
    "CallbackError",
    "CancelledError",
    "Controller",
    "DivergedError",
    "Error",
    "Estimate",
    "Estimates",
    "Fault",
    "FileError",
    "FormatError",
    "Model",
    "Notice",
    "NumericError",
    "Observer",
    "OutOfMemoryError",
    "Stepper",
    "System",
    "UnsupportedError",
    "Validation",
    "analyse",
    "discretise",
    "ffi",
    "fit",
    "learn",
    "lib",
    "load",
]

# Pickles and tracebacks name these by their public place.
for _each in map(globals().get, __all__):
    if isinstance(_each, type):
        _each.__module__ = __name__
