"""uni fit, and uni simulate along a log."""

import unittest

from support import LINEAR, CommandTest, column, monthly_rows, plant_rows, rows_of

COLUMNS = ["--inputs", "u", "--outputs", "y"]
FIT = [*COLUMNS, "--dt", 0.1, *LINEAR]


class Logs(CommandTest):
    @classmethod
    def setUpClass(cls):
        super().setUpClass()
        cls.rows = plant_rows(seed=2)
        cls.write_table("train.csv", ["u", "y"], plant_rows())
        cls.write_table("test.csv", ["u", "y"], cls.rows)
        cls.write_table("river.csv", ["month", "flow"], monthly_rows())
        cls.uni("fit", "train.csv", *FIT, "-o", "plant.json")
        river = ["--outputs", "flow", "--time", "month", "--ahead", 1, "--approximator", "linear"]
        cls.uni("fit", "river.csv", *river, "-o", "river.json")

    def simulated(self, rows, *words):
        log = self.write_table("given.csv", ["u", "y"], rows)
        return column(self.results("simulate", "plant.json", log, "--warmup", 10, *words), "y")

    def test_the_default_search_finds_the_plant(self):
        short = self.write_table("short.csv", ["u", "y"], plant_rows(80))
        summary = self.summary(
            "fit",
            short,
            *COLUMNS,
            "--dt",
            0.1,
            "--time-limit",
            0.2,
            "-o",
            "m.json",
            "--plot",
            "m.svg",
        )
        self.assertEqual((summary["dt"], summary["inputs"][0]["name"]), (0.1, "u"))
        self.assertLess(
            self.summary("validate", "m.json", "test.csv", "--warmup", 10)["rmse"], 0.05
        )
        self.assertIn("measured", self.read("m.svg"))

    def test_a_free_run_reads_no_output_after_the_warm_up(self):
        free = self.simulated(self.rows)
        self.assertEqual(
            free, self.simulated(self.rows[:10] + [(u, "") for u, _ in self.rows[10:]])
        )
        for (_, measured), value in zip(self.rows, free, strict=True):
            self.assertAlmostEqual(value, measured, delta=0.06)

    def test_latent_states_run_from_a_start_or_from_rest(self):
        latent = ["--approximator", "linear", "--order", 1, "--members", 1]
        self.uni("fit", "train.csv", *COLUMNS, "--dt", 1, *latent, "-o", "latent.json")
        start = ["simulate", "latent.json", "--from", 0.5, "--input", 0, "--steps", 2]
        for value, expected in zip(
            column(self.results(*start), "y"), [0.5, 0.4, 0.32], strict=True
        ):
            self.assertAlmostEqual(value, expected, delta=0.02)
        self.refused("--order 0", *start, "--backward")
        step = self.write_table("step.csv", ["u"], [[1]] * 50)
        rows = self.results("simulate", "latent.json", step, "--warmup", 0, "--plot", "step.svg")
        self.assertAlmostEqual(column(rows, "y")[-1], 2.5, delta=0.05)

    def test_a_forecast_does_not_look_ahead(self):
        altered = self.rows[:100] + [(u, 9) for u, _ in self.rows[100:]]
        before, after = (
            self.simulated(self.rows, "--ahead", 3),
            self.simulated(altered, "--ahead", 3),
        )
        self.assertEqual(before[:103], after[:103])
        self.assertNotEqual(before[103], after[103])

    def test_respelt_logs_give_the_same_model(self):
        lines = [f"{u};{y};".replace(".", ",") for u, y in plant_rows()]
        text = '\ufeffTank 3\r\n\r\n"U";"Y";\r\nV;m;\r\n' + "\r\n".join(lines) + "\r\n;;\r\n"
        self.uni("fit", self.write("excel.csv", text), *FIT, "-o", "excel.json")
        self.assertEqual(self.read("excel.json"), self.read("plant.json"))
        piped = self.uni("fit", "-", *FIT, "-o", "-", input=self.read("train.csv"))
        self.assertEqual(piped.stdout, self.read("plant.json"))

    def test_columns_by_number_and_under_other_names(self):
        bare = self.write("bare.txt", "".join(f"{u} {y}\n" for u, y in plant_rows()))
        self.uni(
            "fit", bare, "--inputs", 1, "--outputs", 2, "--dt", 0.1, *LINEAR, "-o", "bare.json"
        )
        own = self.results("simulate", "bare.json", bare, "--warmup", 10)
        other = self.results("simulate", "bare.json", "train.csv", "--warmup", 10, *COLUMNS)
        self.assertEqual(column(own, "column2"), column(other, "column2"))

    def test_runs_in_several_files_or_marked_in_one(self):
        runs = [plant_rows(101, 3), plant_rows(100, 4), plant_rows(3, 5)]
        files = [self.write_table(f"run{i}.csv", ["u", "y"], rows) for i, rows in enumerate(runs)]
        marked = [(i, *row) for i, rows in enumerate(runs) for row in rows]
        self.uni("fit", *files, *FIT, "-o", "files.json")
        self.uni(
            "fit",
            self.write_table("runs.csv", ["trial", "u", "y"], marked),
            "--runs",
            "trial",
            *FIT,
            "-o",
            "marked.json",
        )
        self.assertEqual(self.read("files.json"), self.read("marked.json"))

    def test_each_run_of_a_log_is_simulated_from_its_own_start(self):
        runs = {7: plant_rows(40, 3), 3: plant_rows(25, 4)}
        marked = [(trial, *row) for trial, rows in runs.items() for row in rows]
        log = self.write_table("trials.csv", ["trial", "u", "y"], marked)
        words = ["simulate", "plant.json", log, "--runs", "trial", "--interval", 0.9, "--warmup"]
        rows = self.results(*words, 10, "--plot", "trials.svg")
        self.assertEqual(column(rows, "trial"), [7] * 40 + [3] * 25)
        self.assertEqual(column(rows, "y"), self.simulated(runs[7]) + self.simulated(runs[3]))
        self.assertEqual(column(rows, "t")[39:42], [3.9, 0, 0.1])
        self.assertLess(float(rows[-1]["y_lower"]), float(rows[-1]["y"]))
        named = [({7: "A", 3: "A 2"}[trial], *row) for trial, *row in marked]
        words[2] = self.write_table("words.csv", ["trial", "u", "y"], named)
        self.assertEqual(column(self.results(*words, 10), "trial"), [1] * 40 + [2] * 25)
        words[2] = log
        self.refused("trials.csv, run 3: the warm-up is 30 rows", *words, 30)

    def test_rounded_stamps_are_even(self):
        stamped = [(f"{k / 30:.3f}", *row) for k, row in enumerate(plant_rows())]
        log = self.write_table("video.csv", ["t", "u", "y"], stamped)
        summary = self.summary("fit", log, *COLUMNS, "--time", "t", *LINEAR, "-o", "video.json")
        self.assertAlmostEqual(summary["dt"], 1 / 30, 6)
        rows = self.results("simulate", "video.json", log, "--warmup", 10, "--forecast", 1)
        self.assertEqual(column(rows, "t")[:-1], [float(row[0]) for row in stamped])
        self.assertAlmostEqual(column(rows, "t")[-1], 10, 4)

    def test_a_fit_ignores_the_jitter_of_a_clock_unless_its_method_follows_it(self):
        stamped = [(k + k * k % 7 / 200, *row) for k, row in enumerate(plant_rows(100))]
        log = self.write_table("clock.csv", ["t", "u", "y"], stamped)
        fit = ["fit", log, *COLUMNS, "--time", "t", "--effort", 0.01, "-o", "clock.json"]
        self.assertAlmostEqual(self.summary(*fit, *LINEAR)["dt"], 1, 3)
        self.assertIn("uneven", self.uni(*fit, *LINEAR[:2], "--method", "euler").stdout)

    def test_a_model_of_one_step_follows_a_clock_that_jitters(self):
        stamped = [(k / 10 + k * k % 7 / 1000, *row) for k, row in enumerate(self.rows)]
        log = self.write_table("late.csv", ["t", "u", "y"], stamped)
        done = self.uni("simulate", "plant.json", log, "--time", "t", "--warmup", 10)
        self.assertIn("taken as even", done.stderr)
        self.assertEqual(column(rows_of(done.stdout), "y"), self.simulated(self.rows))
        slow = self.write_table("slow.csv", ["t", "u", "y"], [(1.05 * t, *r) for t, *r in stamped])
        self.refused("fixed step 0.1", "simulate", "plant.json", slow, "--time", "t", "--warmup", 9)

    def test_a_long_log_arrives_whole(self):
        rows = plant_rows(5000, noise=0)
        stamped = [(k / 10, *row) for k, row in enumerate(rows)]
        log = self.write_table("long.csv", ["t", "u", "y"], stamped)
        for time in ["--time", "t"], []:
            results = self.results("simulate", "plant.json", log, "--warmup", 10, *time)
            self.assertEqual(column(results, "t"), [row[0] for row in stamped])
            misses = [abs(y - row[1]) for y, row in zip(column(results, "y"), rows, strict=True)]
            self.assertLess(max(misses), 0.03)

    def test_forecasts_continue_the_dates_with_an_interval(self):
        words = ["river.json", "river.csv", "--warmup", 24, "--ahead", 1]
        rows = self.results(
            "simulate", *words, "--forecast", 14, "--interval", 0.9, "--plot", "f.svg"
        )
        self.assertEqual(list(rows[0]), ["month", "flow", "flow_lower", "flow_upper", "outside"])
        self.assertEqual(
            [rows[k]["month"] for k in (0, 239, 240, -1)],
            ["2000-01", "2019-12", "2020-01", "2021-02"],
        )
        self.assertAlmostEqual(float(rows[243]["flow"]), 80, delta=8)
        for row in rows[24:]:
            self.assertTrue(
                float(row["flow_lower"]) < float(row["flow"]) < float(row["flow_upper"])
            )
        self.assertIn(">2010<", self.read("f.svg"))
        self.assertEqual(self.summary("simulate", *words)["columns"]["month"][1], "2000-02")

    def test_a_calendar_model_needs_dates(self):
        start = ["simulate", "river.json", "--from", 50, "--steps", 2]
        self.refused("--start", *start)
        self.misused("is not a date", *start, "--start", 5)
        self.assertEqual(self.results(*start, "--start", "2030-11")[-1]["t"], "2031-01")
        numbered = self.write("numbered.csv", "month,flow\n1,50\n2,60\n")
        self.refused("holds numbers, but", "simulate", "river.json", numbered, "--warmup", 1)
        self.refused("needs dates", "simulate", "river.json", numbered, "--warmup", 1, "--dt", 1)

    def test_empty_rows_of_a_series_are_forecast(self):
        flows = [[flow] for _, flow in monthly_rows()]
        self.uni(
            "fit",
            self.write_table("series.csv", ["flow"], flows),
            "--outputs",
            "flow",
            "--dt",
            1,
            *LINEAR,
            "-o",
            "series.json",
        )
        log = self.write_table("open.csv", ["flow"], flows[:5] + [[""]] * 7)
        self.assertEqual(len(self.results("simulate", "series.json", log, "--warmup", 5)), 12)

    def test_hostile_names_stay_text_in_results(self):
        for name, written in [
            ("=1+2", "'=1+2"),
            ('a"b;c', 'a"b;c'),
            ("outside", "outside"),
            ("t", "t"),
        ]:
            log = self.write_table("named.csv", ["u", name], plant_rows())
            self.uni("fit", log, *FIT[:2], "--outputs", name, *FIT[4:], "-o", "named.json")
            header = list(self.results("simulate", "named.json", log, "--warmup", 5)[0])
            self.assertEqual((header[1], len(header)), (written, 3))

    def test_missing_and_constant_inputs_are_told(self):
        rows = [(u if k != 7 else "", 1, y) for k, (u, y) in enumerate(plant_rows())]
        log = self.write_table("held.csv", ["u", "valve", "y"], rows)
        done = self.uni("fit", log, *FIT, "--inputs", "valve", "-o", "held.json")
        self.assertIn("held.csv, line 9: the input u is missing", done.stderr)
        self.assertRegex(done.stdout, r"valve.* (never|left out)")

    def test_bad_input_leaves_the_old_model(self):
        fit = ["--dt", 1, "--outputs", "y", "-o", "plant.json"]
        self.refused(
            "no column 'v'; the names on offer are u, y", "fit", "train.csv", *fit, "--inputs", "v"
        )
        self.refused("named twice", "fit", "train.csv", *fit, "--inputs", "y")
        self.refused("must be positive", "fit", "train.csv", *fit, "--dt", 0)
        self.refused("rows", "fit", self.write("few.csv", "y\n1\n2\n"), *fit)
        self.refused(
            "the column y has no numbers", "fit", self.write("none.csv", "u,y\n1,\n"), *fit
        )
        flat = self.write_table("flat.csv", ["valve", "y"], [(1, y) for _, y in self.rows])
        self.refused("valve", "fit", flat, *fit, "--inputs", "valve")
        self.refused("direct", "fit", "train.csv", *fit, "--method", "rk4", "--approach", "direct")
        simulate = ["simulate", "plant.json", "test.csv", "--warmup"]
        self.refused("warm-up", *simulate, 1000)
        self.refused(
            "--outputs names 2 columns, but the model has 1: y", *simulate, 5, "--outputs", "u,y"
        )
        self.refused("would overwrite the input", *simulate, 5, "-o", "test.csv")
        self.refused("no column 'y'", "simulate", "plant.json", "river.csv", "--warmup", 5)


if __name__ == "__main__":
    unittest.main()
