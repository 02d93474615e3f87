"""What the exports of models and of controllers share."""

import os
import warnings
from collections.abc import Callable, Sequence
from typing import Any

from ._library import NULL, ArgumentError, Path, call, choose, encode, enumerators, ffi

FORMAT_OF = {"precision": "c", "compiler": "fmu", "graph": "onnx"}


def choose_format(path: Path, format: str | None, offered: Sequence[str], **given: object) -> str:
    format = format or os.path.splitext(path)[1].removeprefix(".").lower()
    choose(format, dict.fromkeys(offered, 0), "format")
    for name, value in given.items():
        if value is not None and format != FORMAT_OF[name]:
            raise ArgumentError(f"{name} belongs to the format {FORMAT_OF[name]!r}")
    return format


def precision_of(word: str | None) -> int:
    return choose(word or "double", enumerators("precision", "UNI_PRECISION_"), "precision")


def write_fmu(
    write: Callable[..., int], subject: Sequence[Any], path: Path, compiler: str | None
) -> None:
    program, has_binary = NULL if compiler is None else encode(compiler), ffi.new("int *")
    call(write, *subject, encode(path), program, has_binary)
    if compiler is None and not has_binary[0]:
        warnings.warn("there is no 'cc', so the FMU has no binary; name a compiler", stacklevel=3)
