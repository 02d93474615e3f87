"""The quadruple tank's controller, in single precision, on a Cortex-M4 under QEMU.

Usage: cortex_m4.py UNI [MODEL]
The model is the tank's equations with two levels measured, unless another is named.
"""

import json
import shutil
import statistics
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path

SKIPPED = 77
HERE = Path(__file__).resolve().parent
TANK = HERE.parents[1] / "docs/examples/systems/quadruple-tank.ode"
UNI, *MODEL = (Path(word).resolve() for word in sys.argv[1:])
STEPS, DT, FLASH, RAM = 200, 5, 64 * 1024, 32 * 1024
GRAVITY = ["--param", "g=940"]  # the plant is not the model
TUNING = ["--horizon", 30, "--rate", "v1=-0.02:0.02,v2=-0.02:0.02"]
if MODEL:
    TUNING += [*MODEL, "--input", "3.15,3.15"]
else:
    TUNING += [TANK, "--dt", DT, "--outputs", "h1,h2", "--disturbance", "leak=0"]
    TUNING += ["--input", "3.15,3.15,0"]
COMPILER = ["arm-none-eabi-gcc", "-mcpu=cortex-m4", "-mthumb", "-mfloat-abi=hard"]
COMPILER += ["-mfpu=fpv4-sp-d16", "-O2", "-fno-math-errno", "-ffunction-sections", "-I."]
EMULATOR = ["qemu-system-arm", "-M", "mps2-an386", "-display", "none", "-nic", "none"]
EMULATOR += ["-serial", "none", "-monitor", "none", "-semihosting", "-icount", "shift=0"]

scratch = tempfile.TemporaryDirectory()
FOLDER = Path(scratch.name)


def run(*words):
    done = subprocess.run(list(map(str, words)), cwd=FOLDER, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    return done


def cost_in_the_library(tuning):
    steps = f"t,h1,h2\n0,13,13.5\n{STEPS // 2 * DT},12.5,13.5\n"
    (FOLDER / "steps.csv").write_text(steps)
    loop = ["--plant", TANK, *GRAVITY, "--from", "12.44,13.17,4.73,4.99", "--steps", STEPS]
    loop += ["--reference", "steps.csv", "--preview", 0, "--no-baseline", "--json"]
    errors = json.loads(run(UNI, "control", *tuning, *loop).stdout)["errors"]
    return STEPS * sum(each["rms"] ** 2 for each in errors.values())


class CortexM4(unittest.TestCase):
    def close_loop(self, iterations):
        tuning = [*TUNING, "--iterations", iterations]
        single = ["--format", "c", "--controller", "mpc", "--precision", "single"]
        run(UNI, "export", *tuning, *single, "-o", "loop.c")
        run(UNI, "export", TANK, "--dt", DT, *GRAVITY, "--format", "c", "-o", "plant.c")
        run(*COMPILER, "-c", "loop.c")
        needs = run("arm-none-eabi-nm", "-u", "loop.o").stdout.split()[1::2]
        self.assertEqual(
            [name for name in needs if not name.endswith("f") and "mem" not in name], []
        )
        link = [
            "-nostartfiles",
            "--specs=nano.specs",
            "-Wl,--gc-sections",
            "-T",
            HERE / "cortex_m4.ld",
        ]
        main = [f"-DSTEPS={STEPS}", "-xc", HERE / "cortex_m4.c.in"]
        run(*COMPILER, *link, "loop.o", "plant.c", *main, "-lm", "-o", "loop.elf")
        text, data, bss = map(int, run("arm-none-eabi-size", "loop.elf").stdout.split()[6:9])
        lines = run("timeout", 120, *EMULATOR, "-kernel", "loop.elf").stderr.splitlines()
        *counts, millionths, alerts, stack = (int(line) for line in lines if line.isdigit())
        cost, wanted = 1e-6 * millionths, cost_in_the_library(tuning)
        print(
            f"At most {iterations} iterations: {text + data} bytes of flash, {data + bss} of RAM "
            f"and {stack} of stack; instructions {statistics.median(counts):.0f} in the median, "
            f"{counts[0]} at first, {max(counts)} at worst; cost {cost:.4f} for {wanted:.4f}"
        )
        self.assertEqual((len(counts), alerts), (STEPS, 0))
        self.assertLessEqual(text + data, FLASH)
        self.assertLess(data + bss + stack, RAM - 64)
        self.assertAlmostEqual(cost / wanted, 1, delta=0.01)
        return counts

    def test_to_convergence(self):
        self.close_loop(50)

    def test_in_real_time_no_step_takes_twice_the_median(self):
        counts = self.close_loop(1)
        self.assertLess(max(counts), 2 * statistics.median(counts))


if __name__ == "__main__":
    if not (shutil.which(COMPILER[0]) and shutil.which(EMULATOR[0])):
        print("skipped: it needs gcc-arm-none-eabi, libnewlib-arm-none-eabi and qemu-system-arm")
        sys.exit(SKIPPED)
    unittest.main(argv=sys.argv[:1])
