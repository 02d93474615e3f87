# The C interface, which tools/bindings/declare.py generates from the headers.
from typing import Any

ffi: Any
lib: Any
