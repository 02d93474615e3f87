"""uni control: loops around the plants of equation files."""

import math
import unittest
from xml.etree import ElementTree

from support import LINEAR, SYSTEMS, CommandTest, column, needs_gsl, rows_of

DAMPED = SYSTEMS / "damped-pendulum.ode"
CART_POLE = SYSTEMS / "cart-pole.ode"
KNOWN = ["control", DAMPED, "--dt", 0.1, "--from", "0,0", "--steps", 80]
HOLD = [*KNOWN, "--setpoint", "theta=0.2"]
QUICK = ["--hidden", 12, "--patterns", 400, "--forward-only", "--threads", 1]
ROOM = "state x in [-2, 2]\ninput u in [-2, 2]\ninput d in [-1, 1]\nx' = u + d - x"


@needs_gsl
class Control(CommandTest):
    @classmethod
    def setUpClass(cls):
        super().setUpClass()
        cls.uni("learn", DAMPED, "--dt", 0.1, *QUICK, "-o", "damped.json")
        cls.write("heavy.ode", DAMPED.read_text().replace("g = 9.81", "g = 11.772"))
        cls.write("room.ode", ROOM)

    def test_rows_columns_and_summary(self):
        words = ["--limit", "torque=-2:2", "--limit", "omega=:0.2", "--rate", "torque=-5:5"]
        summary = self.summary(*HOLD, *words, "-o", "path.csv", "--plot", "loop.svg")
        rows = rows_of((self.folder / "path.csv").read_text())
        self.assertEqual(list(rows[0]), ["t", "theta", "omega", "torque", "theta_reference"])
        self.assertEqual((len(rows), rows[3]["t"]), (81, "0.3"))
        torque = column(rows, "torque")
        self.assertLessEqual(max(map(abs, torque)), 2)
        self.assertLessEqual(
            max(abs(b - a) for a, b in zip(torque, torque[1:], strict=False)), 0.501
        )
        self.assertEqual(summary["errors"]["theta"]["final"], abs(float(rows[-1]["theta"]) - 0.2))
        self.assertEqual(summary["violations"]["torque"]["rows"], 0)
        self.assertLess(summary["violations"]["omega"]["worst"], 1e-3)
        self.assertGreater(summary["solve_seconds"]["worst"], 0)
        self.assertEqual(summary["alerts"], {})
        ElementTree.parse(self.folder / "loop.svg")

    def test_a_learnt_model_settles_a_heavier_plant(self):
        words = ["--plant", "heavy.ode", "--from", "0.5,0", "--setpoint", "theta=0.2"]
        for kind in ["mpc", "imc", "adaptive"]:
            rows = self.results(
                "control", "damped.json", *words, "--steps", 80, "--controller", kind
            )
            self.assertLess(max(abs(x - 0.2) for x in column(rows, "theta")[60:]), 1e-3, kind)

    def test_every_family_and_scheme_controls(self):
        room = self.write(
            "lag.ode", "state x in [-2, 2]\ninput u in [-2, 2]\nx' = u - sin(x)/2 - x"
        )
        pairs = [("mean", "rbf"), ("narmax", "wavelet"), ("rk4", "fuzzy"), ("abm2", "polynomial")]
        for method, family in [*pairs, ("mean", "svr"), ("heun3", "paraconsistent")]:
            how = [
                "--method",
                method,
                "--approximator",
                family,
                "--patterns",
                200,
                "--forward-only",
            ]
            size = [] if family == "svr" else ["--hidden", 8]
            self.uni("learn", room, "--dt", 0.1, *how, *size, "-o", "any.json")
            for kind in ["mpc", "imc", "adaptive"]:
                words = ["--from", 0, "--setpoint", "x=0.5", "--steps", 80, "--controller", kind]
                summary = self.summary("control", "any.json", "--plant", room, *words)
                self.assertLess(summary["errors"]["x"]["final"], 1e-3, (method, family, kind))

    def test_a_model_from_a_log_controls_a_plant_with_a_hidden_state(self):
        text = "state a in [-2, 2]\nstate x in [-2, 2]\ninput u in [-2, 2]\n"
        plant = self.write("chain.ode", text + "a' = 20*(u - a)\nx' = a - x")
        x, rows = 0.0, []
        for k in range(200):
            rows.append((u := math.sin(0.05 * k * k), x))
            x += 0.1 * (u - x)
        log = self.write_table("log.csv", ["v", "y"], rows)
        self.uni(
            "fit", log, "--outputs", "y", "--inputs", "v", "--dt", 0.1, *LINEAR, "-o", "f.json"
        )
        words = ["control", "f.json", "--plant", plant, "--from", "0,0", "--steps", 150]
        words += ["--setpoint", "y=0.1"]
        self.assertIn("no state 'y', only a, x", self.uni(*words, status=1).stderr)
        rows = self.results(*words, "--outputs", "x", "--inputs", "u")
        self.assertAlmostEqual(column(rows, "x")[-1], 0.1, 3)

    def test_the_pole_is_balanced_but_not_by_imc(self):
        words = ["control", CART_POLE, "--dt", 0.05, "--from", "0,0,0.4,0", "--steps", 100]
        rows = self.results(*words, "--setpoint", "theta=0,x=0")
        self.assertLess(abs(column(rows, "theta")[-1]), 1e-3)
        self.assertLessEqual(max(map(abs, column(rows, "force"))), 5)
        refused = self.uni(
            *words, "--setpoint", "x=0", "--controller", "imc", "-o", "no.csv", status=1
        )
        self.assertIn("needs a stable plant", refused.stderr)
        self.assertFalse((self.folder / "no.csv").exists())

    def test_a_schedule_is_held_and_a_path_is_followed(self):
        rows = self.results(
            *KNOWN, "--reference", self.write("steps.csv", "t,theta\n0,0.1\n3,-0.1\n")
        )
        self.assertEqual(column(rows, "theta_reference"), [0.1] * 30 + [-0.1] * 51)
        self.assertAlmostEqual(column(rows, "theta")[-1], -0.1, 3)
        wave = [0.1 * (1 - math.cos(0.1 * k)) for k in range(81)]
        path = self.write_table("wave.csv", ["theta"], [(x,) for x in wave])
        self.assertLess(self.summary(*KNOWN, "--reference", path)["errors"]["theta"]["rms"], 1e-3)

    def test_reference_columns_are_found_as_those_of_a_log(self):
        text = "state T in [0, 9]\nstate c in [0, 9]\ninput u in [0, 9]\nT' = u - T\nc' = T - c"
        words = ["control", self.write("hot.ode", text), "--dt", 0.5, "--from", "1,1", "--steps", 3]
        for table, name in [
            ("t,c\n0,2\n1,3\n", "c"),
            ("t (s),T (K)\n0,2\n1,3\n", "T"),
            ("T\n2\n2\n3\n3\n", "T"),
        ]:
            rows = self.results(*words, "--reference", self.write("wanted.csv", table))
            self.assertEqual(list(rows[0])[4:], [f"{name}_reference"])
            self.assertEqual(column(rows, f"{name}_reference"), [2, 2, 3, 3])
        damaged = self.write("typo.csv", "t,c\n0,2\n1,3.O\n")
        self.refused("line 3, column 2 (c): '3.O'", *words, "--reference", damaged)

    def test_disturbances_are_measured_or_not(self):
        words = [
            "--dt",
            0.1,
            "--from",
            0,
            "--steps",
            100,
            "--setpoint",
            "x=1",
            "--plant",
            "room.ode",
        ]
        words += ["--reference", self.write("load.csv", "t,load\n0,0\n5,0.8\n")]
        blind = self.write("blind.ode", "state x in [-2, 2]\ninput u in [-2, 2]\nx' = u - x")
        upsets = []
        for model in ["room.ode", blind]:
            rows = self.results("control", model, *words, "--disturbance", "d=load")
            self.assertEqual(column(rows, "d")[49:51], [0, 0.8])
            self.assertAlmostEqual(column(rows, "u")[-1], 0.2, 3)
            upsets.append(max(abs(x - 1) for x in column(rows, "x")[40:]))
        self.assertLess(upsets[0], upsets[1] / 2)

    def test_noise_follows_the_seed(self):
        noisy = [*HOLD, "--noise", "theta=0.01"]
        rows = self.results(*noisy)
        errors = [float(row["theta_measured"]) - float(row["theta"]) for row in rows]
        self.assertAlmostEqual(
            math.sqrt(sum(e * e for e in errors) / len(errors)), 0.01, delta=0.003
        )
        self.assertEqual(rows, self.results(*noisy))
        self.assertNotEqual(rows, self.results(*noisy, "--seed", 2))

    def test_tuning_reaches_the_controller(self):
        tuned = ["--horizon", 12, "--iterations", 1, "--terminal", 2, "--filter", 1, "--input", 1]
        tuned += ["--weight", "theta=10,torque=1", "--move-weight", 0.1, "--input-target", 0]
        summary = self.summary(*HOLD, *tuned, "--controller", "adaptive", "--forgetting", 0.95)
        self.assertEqual((summary["horizon"], summary["iterations"]), (12, 80))
        self.assertGreater(summary["errors"]["theta"]["final"], 0.05)

    def test_what_cannot_be_done_is_said(self):
        said = self.uni(*KNOWN, "--setpoint", "theta=3").stderr
        self.assertIn("set-point theta = 3 is outside the trained region", said)
        said = self.uni(*HOLD, "--from", "1,0", "--limit", "theta=:0.5").stderr
        self.assertIn("limit theta <= 0.5 cannot be met", said)

    def test_a_model_is_its_own_plant_or_that_of_another(self):
        words = ["--from", "0.1,0", "--steps", 60, "--setpoint", "theta=0.2"]
        for models in [["damped.json"], [DAMPED, "--dt", 0.1, "--plant", "damped.json"]]:
            theta = column(self.results("control", *models, *words), "theta")
            self.assertEqual((theta[0], round(theta[-1], 4)), (0.1, 0.2))

    def test_only_some_states_or_an_output_line_are_measured(self):
        lines = self.write("lines.ode", DAMPED.read_text() + "\noutput side = sin(theta)\n")
        for model, sensor in [(DAMPED, "theta"), (lines, "side")]:
            words = ["control", model, *HOLD[2:], "--outputs", sensor, "--noise", 1e-3]
            summary = self.summary(*words)
            self.assertEqual(summary["alerts"], {})
            self.assertLess(summary["errors"]["theta"]["final"], 5e-3)
            measured = [name for name in summary["columns"] if name.endswith("_measured")]
            self.assertEqual(measured, [f"{sensor}_measured"])

    def test_the_preview_is_as_long_as_asked(self):
        words = ["control", "room.ode", "--dt", 0.1, "--from", 0, "--steps", 30]
        words += ["--disturbance", "d=d", "--reference"]
        for table in ["t,x,d\n0,0,0\n2,1,0\n", "t,x,d\n0,0,0\n2,0,1\n"]:
            for preview in [0, 3]:
                rows = self.results(*words, self.write("ahead.csv", table), "--preview", preview)
                moved = [k for k, u in enumerate(column(rows, "u")) if abs(u) > 1e-6]
                self.assertEqual(moved[0], 20 - preview)

    def test_the_summary_sets_the_loop_beside_a_pid(self):
        words = ["control", "room.ode", "--dt", 0.1, "--from", 0, "--steps", 80]
        words += ["--disturbance", "d=0", "--zone", "x=1:1.5", "--price", "u=2"]
        summary = self.summary(*words)
        x, u = summary["columns"]["x"], summary["columns"]["u"]
        self.assertAlmostEqual(
            summary["errors"]["x"]["iae"], sum(max(1 - v, 0) for v in x[1:]) / 10
        )
        moves = [abs(b - a) for a, b in zip(u, u[1:], strict=False)]
        self.assertAlmostEqual(summary["travel"]["u"], sum(moves))
        self.assertAlmostEqual(summary["input_cost"], 2 * sum(u[:-1]))
        self.assertEqual(summary["pid"]["loops"]["u"]["output"], "x")
        self.assertGreater(summary["pid"]["input_cost"], summary["input_cost"])
        self.assertNotIn("pid", self.summary(*words, "--no-baseline"))

    def test_a_loop_that_ends_away_says_so(self):
        said = self.uni(*HOLD, "--weight", "torque=100", "--input-target", 0).stderr
        self.assertIn("away from its set-point of 0.2", said)

    def test_bad_requests(self):
        for words, status, message in [
            (KNOWN, 2, "--setpoint NAME=VALUE or --reference"),
            (["control", DAMPED, *HOLD[4:]], 2, "--dt DT is required"),
            (["control", "damped.json", "--plant", DAMPED, "--dt", 0.3, *HOLD[4:]], 1, "own step"),
            ([*KNOWN, "--setpoint", "torque=1"], 1, "'torque' is not one of theta, omega"),
            ([*KNOWN, "--setpoint", "theta"], 2, "not of the form NAME=VALUE"),
            ([*KNOWN, "--setpoint", "theta=nan"], 2, "not a finite number"),
            (
                [*KNOWN, "--reference", self.write("other.csv", "t,a\n0,1\n")],
                1,
                "nothing to follow",
            ),
            ([*KNOWN, "--reference", self.write("back.csv", "t,theta\n1,0\n0,0\n")], 1, "line 3"),
            ([*HOLD, "--limit", "torque=2"], 2, "not a range"),
            ([*HOLD, "--limit", "torque=2:-2"], 1, "lower one first"),
            ([*HOLD, "--steps", 0], 1, "--steps must be between"),
            ([*HOLD, "--horizon", 10**9], 1, "the limit is 10000"),
            ([*HOLD, "--noise", -1], 1, "--noise"),
            ([*HOLD, "--forgetting", 1], 2, "needs --controller adaptive"),
            ([*HOLD, "--input-target", 1], 1, "needs a --weight"),
            ([*HOLD, "--disturbance", "torque=1"], 1, "leave one to control with"),
            ([*HOLD, "--disturbance", "torque=load"], 1, "no --reference file"),
        ]:
            with self.subTest(message):
                self.assertIn(message, self.uni(*words, status=status).stderr)


if __name__ == "__main__":
    unittest.main()
