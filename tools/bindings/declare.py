"""Declares the C interface to other languages, from the headers. Meson runs it in every build.

declare.py python OUT.c HEADER...                    the source of libuni._native, through cffi
declare.py fortran OUT.f90 HEADER... PART.f90...     the module uni_c, followed by those parts
"""

import re
import sys
import textwrap
from collections.abc import Iterator
from pathlib import Path

# The Fortran type of each C type that is passed by value. A pointer is a c_ptr.
FORTRAN_TYPES = {
    "double": "real(c_double)",
    "float": "real(c_float)",
    "int": "integer(c_int)",
    "unsigned": "integer(c_int)",
    "size_t": "integer(c_size_t)",
    "uint64_t": "integer(c_int64_t)",
}
FUNCTION = re.compile(r"(.+?)\b(\w+) ?\((.*)\)")
CALLBACK = re.compile(r"(.+?)\(\*(\w+)\) ?\((.*)\)")
ENUMERATION = re.compile(r"(?:typedef )?enum ?\w* ?\{(.*)\} ?(\w*)")
STRUCTURE = re.compile(r"typedef struct \w+ \{(.*);\s*\} (\w+)")
NUMBER_MACRO = re.compile(r"^#define (UNI_\w+) (\d+|\(\(size_t\)-1\))\s*$", re.M)


def read_headers(paths: list[Path]) -> str:
    """The headers and those that they include, each once and before its users, without comments."""
    seen = set()

    def expand(path: Path) -> str:
        if path.name in seen:
            return ""
        seen.add(path.name)
        text = re.sub(r"/\*.*?\*/", " ", path.read_text("utf-8"), flags=re.S).replace("\\\n", " ")
        return re.sub(r"#include <uni/(.*)>", lambda found: expand(path.with_name(found[1])), text)

    return "".join(map(expand, paths))


def declarations(headers: str) -> list[str]:
    """Each on one line, without its semicolon."""
    text = re.sub(
        r"^#.*|\bUNI_(API|BEGIN_DECLARATIONS|END_DECLARATIONS)\b", "", headers, flags=re.M
    )
    return [" ".join(each.split()) for each in re.findall(r"((?:\{[^}]*\}|[^;{])+);", text)]


def write_python(target: Path, headers: list[Path]) -> None:
    import cffi

    text = read_headers(headers)
    builder = cffi.FFI()
    builder.cdef("".join(f"{each};\n" for each in declarations(text)))
    builder.cdef("".join(f"#define {name} ...\n" for name, _ in NUMBER_MACRO.findall(text)))
    builder.set_source("libuni._native", "".join(f"#include <uni/{h.name}>\n" for h in headers))
    builder.emit_c_code(str(target))


def split_name(declaration: str) -> tuple[str, str]:
    """The type and the name of a parameter or a field, where an array is a pointer."""
    found = re.fullmatch(r"(.+?)\b(\w+)(\[\w*\])?", declaration.strip())
    if not found:
        sys.exit(f"declare.py: '{declaration}' needs a type and a name")
    return found[1] + "*" * bool(found[3]), found[2]


class FortranModule:
    """Collects the constants, types and interfaces of uni_c."""

    def __init__(self) -> None:
        self.types = dict(FORTRAN_TYPES)
        self.names: list[str] = []
        self.data: list[str] = []
        self.callbacks: list[str] = []
        self.functions: list[str] = []

    def type_of(self, c_type: str) -> str:
        plain = c_type.replace("const ", "").strip()
        if "*" not in plain and plain not in self.types:
            sys.exit(f"declare.py: add the C type '{plain}' to FORTRAN_TYPES")
        return self.types.get(plain, "type(c_ptr)")

    def dummy(self, c_type: str, name: str, called_back: bool) -> str:
        bare = c_type.replace(" ", "")
        if bare == "constchar*" and not called_back:
            return f"character(kind=c_char), intent(in) :: {name}(*)"
        if bare.endswith("**"):
            return f"type(c_ptr), intent(inout) :: {name}"
        return f"{self.type_of(c_type)}, value :: {name}"

    def interface(self, found: re.Match[str], called_back: bool) -> Iterator[str]:
        result, name, listed = (part.strip() for part in found.groups())
        parameters = [] if listed == "void" else [split_name(each) for each in listed.split(",")]
        kind = "subroutine" if result == "void" else "function"
        self.names.append(name)
        yield f"  {kind} {name}({', '.join(each for _, each in parameters)}) bind(c)"
        yield "    import"
        yield from (f"    {self.dummy(*each, called_back)}" for each in parameters)
        if kind == "function":
            yield f"    {self.type_of(result)} :: {name}"
        yield f"  end {kind}"

    def add_constant(self, name: str, value: str) -> None:
        kind, value = ("c_size_t", "-1") if "size_t" in value else ("c_int", value)
        self.names.append(name)
        self.data.append(f"integer({kind}), parameter :: {name} = {value}")

    def add(self, declaration: str) -> None:
        if found := ENUMERATION.fullmatch(declaration):
            self.types[found[2]] = self.types["int"]
            enumerators = [each.strip() for each in found[1].split(",") if each.strip()]
            self.names += [each.split()[0] for each in enumerators]
            self.data += [
                "enum, bind(c)",
                *(f"  enumerator :: {e}" for e in enumerators),
                "end enum",
            ]
        elif found := STRUCTURE.fullmatch(declaration):
            self.types[found[2]] = f"type({found[2]})"
            self.names.append(found[2])
            self.data.append(f"type, bind(c) :: {found[2]}")
            for field in found[1].split(";"):
                if callback := CALLBACK.fullmatch(field):
                    self.data.append(f"  type(c_funptr) :: {callback[2]}")
                else:
                    first, *others = field.split(",")
                    c_type, name = split_name(first)
                    self.data.append(f"  {self.type_of(c_type)} :: {','.join([name, *others])}")
            self.data.append("end type")
        elif found := CALLBACK.fullmatch(declaration.removeprefix("typedef ")):
            self.types[found[2]] = "type(c_funptr)"
            self.callbacks += self.interface(found, called_back=True)
        elif found := FUNCTION.fullmatch(declaration):
            self.functions += self.interface(found, called_back=False)
        elif not re.fullmatch(r"(typedef )?struct \w+( \w+)?", declaration):
            sys.exit(f"declare.py: there is no Fortran for '{declaration}'")

    def text(self) -> str:
        body = ["use, intrinsic :: iso_c_binding", "implicit none", "private", *self.data]
        body += ["abstract interface", *self.callbacks, "end interface"]
        body += ["interface", *self.functions, "end interface"]
        body += [f"public :: {name}" for name in self.names]
        lines = (" &\n      ".join(textwrap.wrap(f"  {line}", 92)) for line in body)
        return "\n".join(
            [
                "! libuni for Fortran 2008. The module uni, at the end, is the one to use.",
                "",
                "! Every function and constant of the C headers, generated from them.",
                "! Strings end in c_null_char, arrays go by c_loc(), and indices count from 0.",
                "module uni_c",
                *lines,
                "end module uni_c\n",
            ]
        )


def write_fortran(target: Path, sources: list[Path]) -> None:
    text = read_headers([path for path in sources if path.suffix == ".h"])
    module = FortranModule()
    for name, value in NUMBER_MACRO.findall(text):
        module.add_constant(name, value)
    for declaration in declarations(text):
        module.add(declaration)
    parts = [path.read_text("utf-8") for path in sources if path.suffix == ".f90"]
    target.write_text("\n".join([module.text(), *parts]), "utf-8")


if __name__ == "__main__":
    language, target, *paths = sys.argv[1:]
    write = {"python": write_python, "fortran": write_fortran}[language]
    write(Path(target), list(map(Path, paths)))
    # For Ninja: any header may be included.
    every = (str(each).replace(" ", r"\ ") for each in sorted(Path(paths[0]).parent.glob("*.h")))
    Path(f"{target}.d").write_text(f"{target}: {' '.join(every)}\n")
