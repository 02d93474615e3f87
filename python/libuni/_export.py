"""Models that run without libuni."""

import os
import warnings

from ._library import NULL, ArgumentError, Path, call, choose, encode, enumerators, ffi, lib
from ._properties import Properties


def export(
    model: Properties,
    path: Path,
    format: str | None,
    dt: float | None,
    compiler: str | None,
    graph: str | None,
) -> None:
    format = format or os.path.splitext(path)[1].removeprefix(".").lower()
    choose(format, dict.fromkeys(["c", "fmu", "onnx"], 0), "format")
    for name, value, only in ("compiler", compiler, "fmu"), ("graph", graph, "onnx"):
        if value is not None and format != only:
            raise ArgumentError(f"{name} belongs to the format {only!r}")
    common = model._handle, dt or 0, encode(path)
    if format == "c":
        call(lib.uni_export_c, *common)
    elif format == "fmu":
        program, has_binary = NULL if compiler is None else encode(compiler), ffi.new("int *")
        call(lib.uni_export_fmu, *common, program, has_binary)
        if compiler is None and not has_binary[0]:
            warnings.warn(
                "there is no 'cc', so the FMU has no binary; name a compiler", stacklevel=3
            )
    else:
        graphs = enumerators("onnx_graph", "UNI_ONNX_")
        call(lib.uni_export_onnx, *common, choose(graph or "step", graphs, "graph"))
