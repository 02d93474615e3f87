"""libuni from Python, with ctypes alone: python3 pendulum.py [PATH/TO/libuni.so]"""

import math
import sys
from ctypes import CDLL, CFUNCTYPE, POINTER, byref, c_char_p, c_double, c_int, c_size_t, c_void_p
from typing import Any

uni = CDLL(sys.argv[1] if len(sys.argv) > 1 else "libuni.so.0")
uni.uni_last_error.restype = c_char_p


def check(status: int) -> None:
    if status != 0:
        raise RuntimeError(uni.uni_last_error().decode())


@CFUNCTYPE(c_int, c_double, POINTER(c_double), POINTER(c_double), c_void_p)
def pendulum(t: float, y: Any, dydt: Any, user: Any) -> int:
    dydt[0], dydt[1] = y[1], -9.81 * math.sin(y[0])
    return 0


system, model, dt = c_void_p(), c_void_p(), c_double(0.1)
check(uni.uni_system_create(byref(system), c_size_t(2), pendulum, None))
check(uni.uni_system_set_state(system, c_size_t(0), b"theta", c_double(-1.5), c_double(1.5)))
check(uni.uni_system_set_state(system, c_size_t(1), b"omega", c_double(-3), c_double(3)))
check(uni.uni_learn(byref(model), system, dt, None))

start, path = (c_double * 2)(0.5, 0), (c_double * 42)()
check(uni.uni_simulate(model, dt, c_size_t(20), start, None, path, None))
print(f"theta(2) = {path[40]:.4f}")
uni.uni_model_free(model)
uni.uni_system_free(system)
assert abs(path[40] - 0.49663) < 1e-4
