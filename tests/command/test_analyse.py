"""uni analyse."""

import json
import math
import struct
import unittest

from support import LINEAR, PENDULUM, CommandTest, plant_rows

MIXER = (
    "param k = 2\nstate a in [0, 9]\nstate b in [0, 9]\ninput u in [0, 2]\ninput v in [0, 2]\n"
    "a' = 3*delay(u, 0.5) - k*a\nb' = a + v - b\n"
)
NAME = "<y=1>"


def mat_variables(data):
    while data:
        _, rows, columns, _, length = struct.unpack_from("5i", data)
        values = struct.unpack_from(f"{rows * columns}d", data[20 + length :])
        yield data[20 : 19 + length].decode(), [list(values[i::rows]) for i in range(rows)]
        data = data[20 + length + 8 * len(values) :]


class Analyse(CommandTest):
    @classmethod
    def setUpClass(cls):
        super().setUpClass()
        cls.write("mixer.ode", MIXER)
        cls.write_table("log.csv", ["u", NAME], plant_rows())
        columns = ["--inputs", "u", "--outputs", NAME, "--dt", 0.5]
        cls.uni("fit", "log.csv", *columns, *LINEAR, "-o", "plant.json")

    def test_gains_are_rows_of_outputs(self):
        found = self.summary("analyse", "mixer.ode", "--at", "u=2, v = 0", "--param", "k=4")
        self.assertEqual(found["gain"], [[0.75, 0], [0.75, 1]])
        self.assertEqual(found["poles"], [[-1, 0], [-4, 0]])
        self.assertEqual(found["inputs"], {"u": 2, "v": 0})
        self.assertAlmostEqual(found["outputs"]["b"], 1.5, 12)
        first = found["channels"][0]
        self.assertAlmostEqual(first["first_order"]["dead_time"], 0.5, 4)
        for t, y in zip(found["times"], first["step"], strict=True):
            self.assertAlmostEqual(y, -0.75 * math.expm1(-4 * max(t - 0.5, 0)), 12)
        for u, y in zip(first["static_input"], first["static_output"], strict=True):
            self.assertAlmostEqual(y, 0.75 * u, 12)

    def test_both_files_of_matrices_hold_the_chosen_channels(self):
        expected = {"A": [[-2, 0], [1, -1]], "B": [[0, 3], [1, 0]], "C": [[0, 1]], "D": [[0, 0]]}
        for name in "m.json", "m.mat":
            self.uni("analyse", "mixer.ode", "--inputs=v,u", "--outputs=b", "--matrices", name)
        self.assertEqual(
            json.loads(self.read("m.json")), expected | {"input_delay": [0, 0.5], "dt": 0}
        )
        self.assertEqual(
            dict(mat_variables((self.folder / "m.mat").read_bytes())),
            expected | {"input_delay": [[0, 0.5]], "dt": [[0]]},
        )

    def test_a_fitted_model_has_the_plants_pole_in_continuous_time(self):
        found = self.summary("analyse", "plant.json", "--at", f"{NAME}=1")
        self.assertAlmostEqual(found["gain"][0][0], 2.5, delta=0.05)
        self.assertAlmostEqual(found["poles"][0][0], math.log(0.8) / 0.5, delta=0.01)
        self.assertAlmostEqual(found["inputs"]["u"], 0.4, delta=0.01)

    def test_reports_draw_the_steps_with_a_band_and_keep_names_as_text(self):
        self.uni("analyse", "plant.json", "--report", "a.html")
        self.uni("validate", "plant.json", "log.csv", "--warmup", 5, "--report", "v.html")
        for page in map(self.read, ["a.html", "v.html"]):
            steps = page.partition("<h2>Step responses</h2>")[2]
            self.assertIn("u to &#60;y=1&#62;", steps)
            self.assertIn("90% interval", steps)
            self.assertNotIn(NAME, page)

    def test_a_system_without_inputs_has_poles_alone(self):
        found = self.summary("analyse", PENDULUM, "--plot", "p.svg", "--report", "p.html")
        self.assertEqual((found["stability"], found["channels"]), ("undamped", []))
        self.assertAlmostEqual(found["poles"][0][1], math.sqrt(9.81), 12)
        self.assertIn("poles", self.read("p.svg"))

    def test_an_integrator_has_a_slope(self):
        self.write("tank.ode", "state h in [0, 1]\ninput q in [0, 4]\nh' = 2*(q - 1)\n")
        found = self.summary("analyse", "tank.ode", "--report", "t.html")
        self.assertEqual((found["stability"], found["gain"]), ("integrating", [[None]]))
        self.assertEqual(found["channels"][0]["first_order"]["slope"], 2)
        self.assertIn("Not steady", self.uni("analyse", "tank.ode", "--at", "q=3").stdout)

    def test_mistakes_are_named(self):
        self.misused("NAME=NUMBER", "analyse", "mixer.ode", "--at", "u")
        self.misused("equation file", "analyse", "plant.json", "--param", "k=1")
        self.refused("'w' is no input", "analyse", "mixer.ode", "--at", "w=1", "--report", "x.html")
        self.refused("the model has u, v", "analyse", "mixer.ode", "--inputs", "a")
        self.refused("named twice", "analyse", "mixer.ode", "--outputs", "a,a")


if __name__ == "__main__":
    unittest.main()
