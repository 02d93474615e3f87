"""Runs every example of the manual as printed.

- In a `console` block, each `$ ` line runs, and must print the lines under it: see printed.py.
- In an `sh` block, each command that starts with `uni` or `./` runs, and must succeed.
- A `c` block must stand, line for line, in a file of docs/examples, all of which are tests.

The blocks of a page run in order, in one folder, where `cc` finds the library through pkg-config.
"""

import argparse
import os
import re
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

from printed import factor_of, refreshed, same_output

BLOCK = re.compile(r"^(?:<!-- (within .*?) -->\n+)?```(\w*)\n((?s:.*?))^```", re.M)
COMMAND = re.compile(r"^(\$ ((?:.*\\\n)*.*)\n)((?:(?!\$ ).*\n)*)", re.M)


def stripped(text):
    return "\n".join(line.strip() for line in text.splitlines() if line.strip())


class Page:
    """Each method runs a part of the page, notes its faults, and returns what it should say."""

    def __init__(self, root, build, folder, refresh):
        self.root, self.folder, self.refresh = root, folder, refresh
        self.faults = []
        self.environment = os.environ | {
            "PATH": f"{build}/tools/uni:{os.environ['PATH']}",
            "PKG_CONFIG_PATH": f"{build}/meson-uninstalled",
            "CPATH": f"{root}/include",
            "LIBRARY_PATH": f"{build}/lib",
            "LD_LIBRARY_PATH": f"{build}/lib",
        }
        (folder / "docs").symlink_to(root / "docs")
        (folder / "build").symlink_to(build)

    def run(self, command):
        """What it printed, or None if it failed."""
        done = subprocess.run(
            ["sh", "-c", command],
            cwd=self.folder,
            env=self.environment,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            text=True,
        )
        if done.returncode:
            self.faults.append(f"$ {command}\ngave status {done.returncode}:\n{done.stdout}")
        return None if done.returncode else done.stdout

    def console_command(self, found, factor):
        prompt, command, shown = found.groups()
        printed = self.run(command)
        if printed is not None and not same_output(shown, printed, factor):
            if self.refresh:
                shown = refreshed(shown, printed, factor)
            if not same_output(shown, printed, factor):
                self.faults.append(f"$ {command}\nis shown with:\n{shown}but printed:\n{printed}")
        return prompt + shown

    def block(self, found):
        comment, language, text = found.groups()
        if language == "c":
            excerpts = [stripped(part) for part in text.split("/* ... */")]
            examples = (stripped(c.read_text()) for c in (self.root / "docs/examples").glob("*.c"))
            if not any(all(part in example for part in excerpts) for example in examples):
                self.faults.append(f"this C is in no file of docs/examples:\n{text}")
        elif language == "sh":
            for line in stripped(text.replace("\\\n", "")).splitlines():
                if line.startswith(("uni ", "./")):
                    self.run(line)
        elif language == "console":
            text = COMMAND.sub(lambda part: self.console_command(part, factor_of(comment)), text)
        return found.string[found.start() : found.start(3)] + text + "```"

    def whole(self, path):
        text = BLOCK.sub(self.block, path.read_text())
        if not self.refresh:
            return
        path.write_text(text)
        for picture in re.findall(r"!\[.*?\]\(([\w-]+\.svg)\)", text):
            if (self.folder / picture).exists():
                shutil.copyfile(self.folder / picture, path.parent / picture)


def main():
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("root", type=Path, help="the source tree")
    parser.add_argument("build", type=Path)
    parser.add_argument("pages", nargs="+", metavar="page", help="a path within the source tree")
    parser.add_argument(
        "--refresh",
        action="store_true",
        help="rewrite the outputs that are wrong, and the pictures that the page's commands draw",
    )
    given = parser.parse_args()
    faults = []
    for name in given.pages:
        with tempfile.TemporaryDirectory() as folder:
            page = Page(given.root.resolve(), given.build.resolve(), Path(folder), given.refresh)
            page.whole(given.root / name)
        faults += [f"{name}: {fault}" for fault in page.faults]
    print(*faults, sep="\n\n")
    return bool(faults)


if __name__ == "__main__":
    sys.exit(main())
