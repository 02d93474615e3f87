"""uni simulate from a start, and how results reach their files."""

import json
import math
import os
import resource
import stat
import subprocess
import unittest

from support import PENDULUM, SYSTEMS, CommandTest, column, needs_gsl, rows_of

SWING = ["simulate", "mean.json", "--from", "0.5,0", "--steps", 10]


@needs_gsl
class Simulate(CommandTest):
    @classmethod
    def setUpClass(cls):
        super().setUpClass()
        cls.uni("learn", PENDULUM, "--dt", 0.1, "-o", "mean.json")
        decay = cls.write("decay.ode", "state x in [-2, 2]\ninput u in [-1, 1]\nx' = u - x")
        linear = ["--method", "rk4", "--approach", "direct", "--approximator", "linear"]
        cls.uni("learn", decay, "--dt", 0.1, *linear, "-o", "field.json")

    def test_rows_and_columns(self):
        rows = self.results(*SWING)
        self.assertEqual(list(rows[0]), ["t", "theta", "omega", "outside"])
        self.assertEqual([row["t"] for row in rows[:4]], ["0", "0.1", "0.2", "0.3"])
        self.assertEqual(len(rows), 11)
        for theta, omega in zip(column(rows, "theta"), column(rows, "omega"), strict=True):
            self.assertAlmostEqual(omega**2 / 2 - 9.81 * math.cos(theta), -9.81 * math.cos(0.5), 3)

    def test_results_have_full_precision(self):
        rows = self.results(*SWING)
        rest = self.results(
            *SWING, "--from", f"{rows[5]['theta']},{rows[5]['omega']}", "--steps", 5
        )
        self.assertEqual(rest[-1]["theta"], rows[-1]["theta"])

    def test_there_and_back(self):
        end = self.results(*SWING)[-1]
        start = f"{end['theta']},{end['omega']}"
        back = self.results(*SWING, "--from", start, "--backward", "--start", 1)[-1]
        self.assertEqual(back["t"], "0")
        self.assertAlmostEqual(float(back["theta"]), 0.5, 4)

    def test_a_learnt_field_takes_any_step_and_integrator(self):
        def end(*words):
            rows = self.results("simulate", "field.json", "--from", 0, "--input", 1, *words)
            return float(rows[-1]["x"])

        self.assertAlmostEqual(end("--steps", 40, "--dt", 0.025), 1 - math.exp(-1), 6)
        self.assertAlmostEqual(end("--steps", 2, "--dt", 0.5, "--method", "euler"), 0.75, 6)
        self.assertAlmostEqual(end("--steps", 5, "--backward"), 1 - math.exp(0.5), 5)

    def test_adaptive_and_implicit_steps(self):
        words = ["simulate", "field.json", "--from", 0, "--input", 1, "--steps", 2, "--dt", 1]

        def error(*more):
            return abs(column(self.results(*words, *more), "x")[-1] - 1 + math.exp(-2))

        self.assertLess(error("--adaptive"), 1e-7)
        self.assertGreater(error("--adaptive", "--tolerance", 1e-2), 10 * error("--adaptive"))
        self.assertAlmostEqual(error("--method", "am1"), 0.25 - math.exp(-2), 6)
        self.misused("--tolerance needs --adaptive", *words, "--tolerance", 1e-3)
        self.misused("no other --method", *words, "--adaptive", "--method", "rk4")
        self.refused("mean", *SWING, "--adaptive")

    def test_inputs_default_to_zero_with_a_note(self):
        done = self.uni("simulate", "field.json", "--from", 1, "--steps", 10)
        self.assertIn("u is 0", done.stderr)
        self.assertAlmostEqual(column(rows_of(done.stdout), "x")[-1], math.exp(-1), 5)

    def test_a_system_that_depends_on_time(self):
        ramp = self.write("ramp.ode", "time in [0, 4]\nstate x in [0, 9]\nx' = t")
        self.uni("learn", ramp, "--dt", 0.5, "--approximator", "linear", "-o", "ramp.json")
        rows = self.results("simulate", "ramp.json", "--from", 0, "--steps", 4, "--start", 1)
        self.assertAlmostEqual(column(rows, "x")[-1], 4, 5)
        log = self.write("ramp.csv", "t,x\n1,0\n2,\n3,\n")
        rows = self.results("simulate", "ramp.json", log, "--warmup", 1)
        self.assertAlmostEqual(column(rows, "x")[-1], 4, 5)

    def test_leaving_the_region_is_flagged(self):
        done = self.uni(*SWING, "--from", "1.5,2.9")
        self.assertEqual(column(rows_of(done.stdout), "outside")[:3], [0, 1, 1])
        self.assertIn("outside the trained region", done.stderr)
        self.assertEqual(self.uni(*SWING, "--from", "1.5,2.9", "--quiet").stderr, "")

    def test_json_is_one_object_with_the_results(self):
        summary = self.summary(*SWING)
        self.assertEqual(summary["columns"]["omega"], column(self.results(*SWING), "omega"))
        self.assertEqual(self.summary(*SWING, "-o", "swing.csv"), {"rows": 11, "outside_rows": 0})

    def test_plots(self):
        self.uni(*SWING, "--plot", "two.svg")
        self.assertIn("Phase portrait", self.read("two.svg"))
        self.uni("simulate", "field.json", "--from", 1, "--steps", 0, "--plot", "one.svg")
        self.assertNotIn("Phase portrait", self.read("one.svg"))

    def test_bad_input(self):
        self.write("out.csv", "old")
        swing = [*SWING, "-o", "out.csv", "--plot", "never.svg"]
        self.refused("--from has 1 value, and needs 2: theta, omega", *swing, "--from", 1)
        self.refused("the model has no inputs", *swing, "--input", 1)
        self.refused("0.03", *swing, "--dt", 0.03)
        self.refused("mean", *swing, "--method", "rk4")
        self.refused("out of memory", *swing, "--steps", 2**63)
        self.refused("absent.json", "simulate", "absent.json", *swing[2:])
        self.write("cut.json", self.read("mean.json")[:200])
        self.refused("cut.json", "simulate", "cut.json", *swing[2:])

    def test_divergence_is_a_failure_with_its_step(self):
        growth = ["simulate", "field.json", "--from", 1, "--steps", 100000, "--backward"]
        self.refused("step 70", *growth, "-o", "never.csv")

    def test_a_file_is_replaced_with_its_permissions_and_through_its_link(self):
        target = self.folder / self.write("target.csv", "old")
        target.chmod(0o640)
        (self.folder / "link.csv").symlink_to(target.name)
        self.uni(*SWING, "-o", "link.csv")
        self.assertTrue((self.folder / "link.csv").is_symlink())
        self.assertEqual(target.read_text(), self.uni(*SWING).stdout)
        self.assertEqual(stat.S_IMODE(target.stat().st_mode), 0o640)

    @unittest.skipUnless(os.geteuid() == 0, "only root can give a file away")
    def test_a_replaced_file_keeps_its_owner_and_group(self):
        target = self.folder / self.write("theirs.csv", "old")
        try:
            os.chown(target, 1234, 5678)
        except OSError:
            self.skipTest("this root knows no other users")
        self.uni(*SWING, "-o", target)
        self.assertEqual((target.stat().st_uid, target.stat().st_gid), (1234, 5678))

    def test_a_link_to_a_file_that_is_not_there_yet(self):
        (self.folder / "latest.csv").symlink_to("first.csv")
        self.uni(*SWING, "-o", "latest.csv")
        self.assertEqual(self.read("first.csv"), self.uni(*SWING).stdout)

    def test_names_that_are_not_utf8_stay_in_the_json(self):
        model = json.loads(self.read("mean.json"))
        model["outputs"][0]["name"] = list("höhe".encode("latin-1"))
        latin = self.write("latin.json", json.dumps(model))
        self.assertEqual(self.summary("info", latin)["outputs"][0]["name"], "h?he")
        self.assertIn("h?he", self.summary("simulate", latin, *SWING[2:])["columns"])

    def test_standard_output_and_pipes(self):
        expected = self.uni(*SWING).stdout
        self.assertEqual(self.uni(*SWING, "-o", "/dev/stdout").stdout, expected)
        with open(self.folder / self.write("all.csv", "before\n"), "a") as file:
            self.uni(*SWING, "-o", "/dev/stdout", stdout=file)
        self.assertEqual(self.read("all.csv"), "before\n" + expected)
        os.mkfifo(self.folder / "pipe")
        with subprocess.Popen(
            ["cat", self.folder / "pipe"], stdout=subprocess.PIPE, text=True
        ) as cat:
            self.uni(*SWING, "-o", "pipe")
            self.assertEqual(cat.stdout.read(), expected)
        piped = self.uni("simulate", "-", *SWING[2:], input=self.read("mean.json"))
        self.assertEqual(piped.stdout, expected)

    def test_a_failed_write_leaves_the_old_file(self):
        def little_room():
            resource.setrlimit(resource.RLIMIT_FSIZE, (1000, 1000))

        self.write("out.csv", "old")
        self.refused(
            "cannot write", *SWING, "--steps", 5000, "-o", "out.csv", preexec_fn=little_room
        )
        self.refused("it is a folder", *SWING, "-o", ".")

    def test_info_describes_models_and_equations(self):
        self.assertIn("theta", self.uni("info", "mean.json").stdout)
        summary = self.summary("info", "-", input=self.read("mean.json"))
        self.assertEqual(summary["outputs"][1], {"name": "omega", "low": -3, "high": 3})
        self.uni("info", "mean.json", "--plot", "curve.svg")
        self.assertIn("Learning curve", self.read("curve.svg"))
        self.assertIn("input force in [-5, 5]", self.uni("info", SYSTEMS / "cart-pole.ode").stdout)
        self.refused("damaged.json", "info", self.write("damaged.json", '{"format":'))


if __name__ == "__main__":
    unittest.main()
