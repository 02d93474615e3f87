"""uni export: its options and refusals. tests/export checks what it writes."""

import unittest
import zipfile

from support import PENDULUM, CommandTest, needs_gsl


@needs_gsl
class Export(CommandTest):
    @classmethod
    def setUpClass(cls):
        super().setUpClass()
        small = ["--dt", 0.1, "--hidden", 3, "--max-iterations", 2]
        cls.uni("learn", PENDULUM, *small, "-o", "mean.json")
        cls.uni("learn", PENDULUM, *small, "--method", "ab2", "-o", "ab2.json")

    def test_c_comes_with_its_header(self):
        summary = self.summary("export", "mean.json", "--format", "c", "-o", "plant.c")
        self.assertEqual(summary, {"format": "c", "dt": 0.1, "states": 2, "binary": False})
        self.assertIn('#include "plant.h"', self.read("plant.c"))
        self.assertIn("#define PLANT_DT 0.1\n", self.read("plant.h"))

    def test_equations_are_exported_with_their_parameters(self):
        system = self.write("decay.ode", "param k = 1\nstate x in [0, 2]\nx' = k*x\n")
        self.uni("export", system, "--dt", 0.1, "--param", "k=0.125", "--format", "c", "-o", "k.c")
        self.assertRegex(self.read("k.c"), r"0\.125 \* x\[0\]|x\[0\] \* 0\.125")
        self.assertNotIn("known_part", self.read("k.h"))

    def test_a_controller_takes_the_tuning_of_a_loop(self):
        plant = self.write("lag.ode", "state x in [0, 2]\ninput u in [0, 2]\nx' = u - x\n")
        words = ["export", plant, "--dt", 0.1, "--format", "c", "-o", "loop.c", "--horizon", 7]
        self.assertIn("belongs to --controller", self.uni(*words, status=2).stderr)
        words += ["--controller", "mpc", "--limit", "u=0:1.25"]
        sizes = [self.summary(*words, "--precision", p)["bytes"] for p in ["double", "single"]]
        self.assertLess(sizes[1], 0.7 * sizes[0])
        self.assertIn(f"at most {sizes[1]} bytes", self.read("loop.h"))
        self.assertIn("typedef float loop_real;", self.read("loop.h"))
        self.assertIn("#define LOOP_HORIZON 7\n", self.read("loop.h"))
        self.assertIn("0.0f, 1.25f, 1, 0}", self.read("loop.c"))
        self.assertIn("as C or as an FMU", self.uni(*words, "--format", "onnx", status=2).stderr)

    def test_other_steps(self):
        self.uni("export", "mean.json", "--format", "c", "-o", "back.c", "--backward")
        self.assertIn("BACK_DT (-0.1)", self.read("back.h"))
        self.uni("export", "ab2.json", "--format", "c", "-o", "back.c", "--backward", "--dt", 0.05)
        self.assertIn("BACK_DT (-0.05)", self.read("back.h"))

    def test_what_was_learnt_through_euler_is_exported_at_its_own_step_only(self):
        through = ["--method", "euler", "--approach", "indirect", "--hidden", 10]
        self.uni("learn", PENDULUM, "--dt", 0.2, *through, "-o", "euler.json")
        words = ["export", "euler.json", "--format", "c", "-o", "euler.c"]
        self.refused("learnt through 'euler'", *words, "--dt", 0.02)
        self.uni(*words)
        self.assertNotIn("step_by", self.read("euler.h"))

    def test_an_fmu_without_a_compiler_says_so(self):
        done = self.uni("export", "mean.json", "--format", "fmu", "-o", "a.fmu", env={"PATH": "."})
        self.assertIn("no binary", done.stderr)
        self.assertIn("sources/a_model.c", zipfile.ZipFile(self.folder / "a.fmu").namelist())

    def test_a_longer_state_is_pointed_out(self):
        done = self.uni("export", "ab2.json", "--format", "onnx", "-o", "a.onnx")
        self.assertIn("--graph start", done.stdout)

    def test_the_header_replaces_only_an_export(self):
        c = ["--format", "c", "-o"]
        for _ in range(2):
            self.uni("export", "mean.json", *c, "twice.c")
        for text in "#define PIN 4\n", "", "/* A model":
            self.write("own.h", text)
            self.refused("own.h", "export", "mean.json", *c, "own.c")
            self.refused("own.h", "export", "mean.json", *c, "own")
        (self.folder / "linked.h").symlink_to("mean.json")
        self.refused("linked.h", "export", "mean.json", *c, "linked.c")
        self.refused(
            "model.h", "export", self.write("model.h", self.read("mean.json")), *c, "model.c"
        )

    def test_refusals(self):
        c = ["export", "mean.json", "--format", "c", "-o"]
        fmu = ["export", "mean.json", "--format", "fmu", "-o", "b.fmu"]
        self.refused("fixed", *c, "b.c", "--dt", 0.15)
        self.refused("overwrite the input", *c, "mean.json")
        self.refused("absent-cc", *fmu, "--compiler", "absent-cc")
        self.refused("forward only", *fmu, "--backward")
        self.misused("--format onnx", *c, "b.c", "--graph", "start")
        self.misused("--backward", *c, "b.c", "--dt", -0.1)
        self.misused("a file", *c, "-")
        self.misused("not both", *fmu, "--compiler", "cc", "--sources-only")


if __name__ == "__main__":
    unittest.main()
