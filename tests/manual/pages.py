"""Runs every example of the manual as printed: pages.py ROOT BUILD PAGE

- In a `console` block, each `$ ` line runs, and must print the lines under it. Numbers may differ
  as they do between processors, times and errors freely; `...` stands for any text.
- In an `sh` block, each command that starts with `uni` or `./` runs, and must succeed.
- A `c` block must stand, line for line, in a file of docs/examples, all of which are tests.

The blocks of a page run in order, in one folder, where `cc` finds the library through pkg-config.
"""

import os
import re
import subprocess
import sys
import tempfile
from pathlib import Path

NUMBER = r"-?\d+(?:\.\d+)?(?:e[-+]?\d+)?"
MEASURED = re.compile(r"MSE|[Ee]rror|iterations|perceptron|\d ?[mµun]?s\b")


def same_line(shown, printed):
    words = [re.escape(part) for part in re.split(NUMBER, " ".join(shown.split()))]
    pattern = f"({NUMBER})".join(words).replace(re.escape("..."), ".*")
    found = re.fullmatch(pattern, " ".join(printed.split()))
    if not found:
        return False
    pairs = zip(map(float, re.findall(NUMBER, shown)), map(float, found.groups()), strict=True)
    return bool(MEASURED.search(shown)) or all(abs(a - b) <= 0.05 * abs(a) + 1e-3 for a, b in pairs)


def same_lines(shown, printed):
    if not shown:
        return not printed
    if shown[0].strip() == "...":
        return any(same_lines(shown[1:], printed[skip:]) for skip in range(len(printed) + 1))
    return bool(printed) and same_line(shown[0], printed[0]) and same_lines(shown[1:], printed[1:])


def filled(text):
    return [line.strip() for line in text.splitlines() if line.strip()]


def commands(language, block):
    """Each command, with what it prints if the page shows that."""
    block = block.replace("\\\n", "")
    if language == "console":
        for part in re.split(r"^\$ ", block, flags=re.M)[1:]:
            command, _, shown = part.partition("\n")
            yield command, filled(shown)
    elif language == "sh":
        yield from ((line, None) for line in filled(block) if line.startswith(("uni ", "./")))


def check_page(root, page, folder, environment):
    examples = [filled(path.read_text()) for path in (root / "docs/examples").glob("*.c")]
    for language, block in re.findall(r"^```(\w*)\n(.*?)^```", page.read_text(), re.M | re.S):
        if language == "c":
            excerpts = ["\n".join(filled(part)) for part in block.split("/* ... */")]
            if not any(all(part in "\n".join(lines) for part in excerpts) for lines in examples):
                yield f"this C is in no file of docs/examples:\n{block}"
        for command, shown in commands(language, block):
            done = subprocess.run(
                ["sh", "-c", command],
                cwd=folder,
                env=environment,
                stdout=subprocess.PIPE,
                stderr=subprocess.STDOUT,
                text=True,
            )
            as_shown = shown is None or same_lines(shown, filled(done.stdout))
            if done.returncode or not as_shown:
                yield f"$ {command}\ngave status {done.returncode} and printed:\n{done.stdout}"


def main():
    root, build, page = map(Path, sys.argv[1:])
    environment = os.environ | {
        "PATH": f"{build}/tools/uni:{os.environ['PATH']}",
        "PKG_CONFIG_PATH": f"{build}/meson-uninstalled",
        "CPATH": f"{root}/include",
        "LIBRARY_PATH": f"{build}/lib",
        "LD_LIBRARY_PATH": f"{build}/lib",
    }
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "docs").symlink_to(root / "docs")
        Path(folder, "build").symlink_to(build)
        faults = list(check_page(root, root / page, folder, environment))
    print(*faults, sep="\n\n")
    return bool(faults)


if __name__ == "__main__":
    sys.exit(main())
