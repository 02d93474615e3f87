"""`uni fit --equations`, and what its model and its written equations can do."""

import math
import unittest

from support import CommandTest, column, plant_rows

LAG = """# A lag.
param gain in [0.1, 10]  # V/A
param tau = 2 in [0.5, 50]
param scale = 3
state x
input u
x' = (gain*u - x)/tau
output y = scale*x
"""
GAIN, TAU = 2.5, -1 / math.log(0.8)
COLUMNS = ["--inputs", "u", "--outputs", "y", "--dt", 1]
FIT = ["fit", "log.csv", *COLUMNS, "-o", "lag.json", "--equations"]


class Constants(CommandTest):
    @classmethod
    def setUpClass(cls):
        super().setUpClass()
        cls.write("lag.ode", LAG)
        cls.write_table("log.csv", ["u", "y"], plant_rows())
        cls.found = cls.summary(
            *FIT, "lag.ode", "--param", "scale=1", "--write-equations", "fitted.ode"
        )

    def test_the_summary_has_the_estimates(self):
        for name, value in {"gain": GAIN, "tau": TAU}.items():
            estimate = self.found["estimates"][name]
            self.assertLess(abs(estimate["value"] - value), 4 * estimate["standard_error"])
            self.assertLess(estimate["standard_error"], 0.01 * value)
            self.assertEqual((estimate["determined"], estimate["bound"]), (True, None))
        self.assertGreater(self.found["estimates"]["gain"]["correlations"]["tau"], 0.3)
        self.assertAlmostEqual(self.found["expected_rmse"], 0.01, delta=0.002)

    def test_the_model_simulates(self):
        simulated = column(self.results("simulate", "lag.json", "log.csv", "--warmup", 20), "y")
        errors = [y - row[1] for y, row in zip(simulated, plant_rows(), strict=True)]
        self.assertLess(max(map(abs, errors)), 0.05)

    def test_written_equations_keep_their_comments_and_fit_again(self):
        text = self.read("fitted.ode")
        self.assertRegex(
            text, r"^# A lag.\nparam gain = 2.\d+ in \[0.1, 10\]  # \+/- [\d.]+; V/A\n"
        )
        self.assertIn("param scale = 1\n", text)
        self.uni(
            "fit",
            "log.csv",
            *COLUMNS,
            "-o",
            "again.json",
            "--equations",
            "fitted.ode",
            "--write-equations",
            "again.ode",
        )
        self.assertEqual(self.read("again.ode").count("+/-"), 2)
        run = self.results(
            "simulate", "fitted.ode", "--dt", 5, "--from", 0, "--input", 1, "--steps", 20
        )
        self.assertAlmostEqual(column(run, "x")[-1], GAIN, delta=0.02)

    def test_equations_run_with_their_output_lines_and_delays(self):
        self.write("late.ode", "state x\ninput u\nx' = delay(u, 0.3) - x\noutput y = 2*x + u\n")
        run = self.results(
            "simulate", "late.ode", "--dt", 1, "--from", 0, "--input", 1, "--steps", 1
        )
        self.assertAlmostEqual(column(run, "y")[-1], 3 - 2 / math.e, 7)
        simulated = column(
            self.results("simulate", "fitted.ode", "log.csv", "--dt", 1, "--warmup", 20), "y"
        )
        self.assertAlmostEqual(simulated[-1], plant_rows()[-1][1], delta=0.05)

    def test_refusals(self):
        self.misused("needs --equations", "fit", "log.csv", *COLUMNS, "-o", "x.json", "--remainder")
        self.refused("an order", *FIT, "lag.ode", "--order", 2)
        self.refused("'y' is no state, so", *FIT, "lag.ode", "--remainder-of", "y")
        self.write("other.ode", LAG.replace("input u", "input v").replace("*u", "*v"))
        self.refused("the input 'v'", *FIT, "other.ode")


if __name__ == "__main__":
    unittest.main()
