"""uni learn."""

import os
import pty
import signal
import subprocess
import unittest
from xml.etree import ElementTree

from support import PENDULUM, SYSTEMS, UNI, CommandTest, needs_gsl

LEARN = ["learn", PENDULUM, "--dt", 0.1, "-o", "model.json"]
SMALL = ["--hidden", 4, "--patterns", 100, "--max-iterations", 2, "--forward-only"]


@needs_gsl
class Learn(CommandTest):
    def test_the_default_model_is_shown_beside_euler(self):
        done = self.uni(*LEARN)
        self.assertRegex(done.stdout, r"forward: .* plain Euler .* times closer")
        self.assertRegex(done.stdout, r"backward: .* plain Euler .* times closer")
        self.assertEqual(done.stderr, "")

    def test_an_option_of_another_family_is_refused(self):
        self.refused("does not apply to 'mlp'", *LEARN, "--approximator", "mlp", "--degree", 3)

    def test_the_summary(self):
        summary = self.summary(*LEARN, "--patterns", 725, "--hidden", 30, "--target-mse", 1e-10)
        self.assertEqual((summary["method"], summary["approximator"]), ("mean", "mlp"))
        self.assertEqual(summary["parameters"], 152)
        self.assertLess(summary["test_mse"], 1e-9)
        self.assertGreater(summary["train_seconds"], 0)
        self.assertIsInstance(summary["iterations"], int)
        self.assertGreater(summary["forward_comparison"]["times_closer"], 1000)
        self.assertGreater(summary["backward_comparison"]["times_closer"], 1000)

    def test_quiet_says_nothing(self):
        done = self.uni(*LEARN, *SMALL, "--quiet")
        self.assertEqual(done.stdout + done.stderr, "")

    def test_the_seed_decides_the_model_and_threads_do_not(self):
        def model(*words):
            return self.uni(*LEARN, *SMALL, "-o", "/dev/stdout", *words).stdout

        self.assertEqual(model("--threads", 1), model("--threads", 3))
        self.assertNotEqual(model("--seed", 2), model())

    def test_a_missed_target_is_status_3_with_the_model_saved(self):
        done = self.uni(*LEARN, *SMALL, "--target-mse", 1e-25, "-o", "missed.json", status=3)
        self.assertIn("misses --target-mse", done.stderr)
        self.assertIsNone(self.summary("info", "missed.json")["backward"])

    def test_a_model_of_no_use_is_status_3_with_its_worst_error(self):
        corner = "state x in [0, 1]\nstate y in [0, 1]\nx' = 5*step(y - 0.98) - x\ny' = 0"
        for text in corner, "state x in [-1, 1]\nx' = 5*sin(40*x)":
            words = ["learn", self.write("hard.ode", text), "--dt", 0.1, "-o", "hard.json"]
            words += ["--approximator", "linear", "--forward-only"]
            summary = self.summary(*words, status=3)
            self.assertFalse(summary["usable"])
            self.assertGreater(summary["worst_error"], summary["typical_error"])
            shown = self.uni(*words, status=3).stdout
            self.assertIn(f"at worst {summary['worst_error']:.2e}", shown)
            self.assertNotEqual(self.uni(*words, "--quiet", status=3).stderr, "")

    def test_what_was_learnt_through_euler_holds_at_its_own_step_only(self):
        through = ["--method", "euler", "--approach", "indirect", "--hidden", 10]
        self.uni("learn", PENDULUM, "--dt", 0.2, *through, "-o", "euler.json")
        swing = ["simulate", "euler.json", "--from", "0.5,0", "--steps"]
        for words in ["--dt", 0.02], ["--dt", 0.3], ["--backward"], ["--method", "rk4"]:
            self.refused("learnt through 'euler'", *swing, 10, *words)
        own, doubled = self.results(*swing, 10)[-1], self.results(*swing, 5, "--dt", 0.4)[-1]
        self.assertAlmostEqual(float(own["theta"]), 0.497, delta=0.01)
        self.assertEqual(own["theta"], doubled["theta"])

    def test_every_method_and_approximator_is_reached(self):
        methods = "mean narmax euler midpoint heun3 kutta3 rk4 rk45 ab2 ab3 ab4 abm2 abm3 abm4"
        for method in methods.split():
            self.assertEqual(self.summary(*LEARN, *SMALL, "--method", method)["method"], method)
        for family in "mlp", "rbf", "wavelet", "fuzzy", "svr", "polynomial", "paraconsistent":
            summary = self.summary(*LEARN, *SMALL[2:], "--approximator", family)
            self.assertEqual(summary["approximator"], family)

    def test_options_change_the_model(self):
        driven = ["learn", SYSTEMS / "driven-pendulum.ode", "--dt", 0.1, *SMALL[2:], "-o", "-"]
        narmax = "--method narmax"
        cases = [
            ("", "--activation logistic"),
            ("", "--hidden 4,3"),
            ("--bypass yes", "--bypass no"),
            ("", "--hold linear"),
            ("", "--step-range 0.05:0.2"),
            ("", "--sampling uniform"),
            ("", "--optimiser lbfgs"),
            ("", "--penalty 0.1"),
            ("", "--horizon 3"),
            ("--method rk4 --approach indirect", "--approach direct"),
            (narmax, "--lags 2"),
            (narmax, "--output-lags 1,2"),
            (narmax, "--input-lags 2"),
            (f"{narmax} --lags 4", "--convolution 2,2"),
            ("--approximator fuzzy", "--membership triangular"),
            ("--approximator polynomial", "--degree 1"),
            ("--approximator svr", "--svr 100,0.001,0"),
        ]
        for base, change in cases:
            with self.subTest(change):
                before = self.uni(*driven, *base.split()).stdout
                self.assertTrue(self.uni(*driven, *base.split(), *change.split()).stdout != before)

    def test_the_example_systems_are_sound(self):
        for system in set(SYSTEMS.glob("*.ode")) - set(SYSTEMS.glob("*-sketch.ode")):
            self.uni("learn", system, "--dt", 0.05, *SMALL, "-o", "model.json", status=(0, 3))

    def test_a_stiff_system_is_forward_only_and_says_why(self):
        words = ["learn", SYSTEMS / "enzyme.ode", "--dt", 0.5, *SMALL[:-1], "-o", "e.json"]
        done = self.uni(*words, status=(0, 3))
        self.assertIn("backward", done.stdout.lower())
        self.refused(
            "backward", "simulate", "e.json", "--from", "0.5,0.5", "--steps", 1, "--backward"
        )

    def test_the_plot_has_the_model_the_truth_and_euler(self):
        self.uni(*LEARN, *SMALL, "--plot", "plot.svg")
        words = set(ElementTree.parse(self.folder / "plot.svg").getroot().itertext())
        self.assertLessEqual(
            {"Phase portrait", "plain Euler", "true system", "model", "theta"}, words
        )

    def test_bad_input_leaves_the_old_model(self):
        self.write("model.json", "old")
        rest = LEARN[2:]
        self.refused("cannot read absent.ode", "learn", "absent.ode", *rest)
        self.refused("step", *LEARN, "--dt", 0)
        self.refused("--hidden", *LEARN, "--hidden", 0)
        self.refused("--patterns", *LEARN, "--patterns", "1e13")
        self.refused(
            "one for each of the 2", *LEARN, "--method", "narmax", "--output-lags", "1,2,3"
        )
        self.refused("cannot write nowhere/model.json", *LEARN, "-o", "nowhere/model.json")
        self.refused("cannot write nowhere/plot.svg", *LEARN, "--plot", "nowhere/plot.svg")
        self.refused("both name model.json", *LEARN, "--plot", "model.json")
        self.misused("LOW:HIGH", *LEARN, "--step-range", "0.1")
        self.misused("FILTERS,LENGTH", *LEARN, "--convolution", "3")
        for cause, text in [
            ("line 2, column 7: unknown name 'z'", "state x in [0, 1]\nx' = -z"),
            ("reversed", "state x in [1, 0]\nx' = -x"),
            ("NaN", "state x in [-2, -1]\nx' = sqrt(x)"),
        ]:
            self.refused(cause, "learn", self.write("bad.ode", text), *rest)
        self.refused("would overwrite the input", "learn", "bad.ode", "--dt", 1, "-o", "./bad.ode")

    def test_another_encoding_and_standard_input(self):
        text = "state höhe in [0, 1]\nhöhe' = -höhe\n"
        rest = [*LEARN[2:], *SMALL]
        wide = self.write("wide.ode", text, "utf-16")
        self.refused("--encoding", "learn", wide, *rest)
        self.assertEqual(
            self.summary("learn", wide, *rest, "--encoding", "UTF-16")["outputs"][0]["name"], "höhe"
        )
        self.assertEqual(self.summary("learn", "-", *rest, input=text)["states"], 1)

    def test_a_terminal_shows_progress_and_ctrl_c_saves_the_best_model(self):
        terminal, screen = pty.openpty()
        endless = "--dt 0.05 --hidden 40 --target-mse 1e-30 --max-iterations 1e6 -o stopped.json"
        words = [UNI, "learn", SYSTEMS / "cart-pole.ode", *endless.split()]
        with subprocess.Popen(
            words, cwd=self.folder, stdout=subprocess.DEVNULL, stderr=screen
        ) as child:
            os.close(screen)
            shown = b""
            while b"error" not in shown:
                shown += os.read(terminal, 4096)
            child.send_signal(signal.SIGINT)
            self.assertEqual(child.wait(), 3)
        os.close(terminal)
        self.assertRegex(shown, rb"\[#* *\] +\d+%")
        self.assertEqual(self.summary("info", "stopped.json")["stop"], "cancelled")


if __name__ == "__main__":
    unittest.main()
