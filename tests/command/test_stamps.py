"""The time column of a log: far from zero, at another step than the model's, and with gaps."""

import resource
import unittest
from datetime import date, timedelta
from functools import partial

from support import LINEAR, CommandTest, column, plant_rows

FIT = ["--inputs", "u", "--outputs", "y", *LINEAR]
ROWS = plant_rows()


class Stamps(CommandTest):
    @classmethod
    def stamped(cls, stamp, name="log.csv", title="t"):
        return cls.write_table(
            name, [title, "u", "y"], [(stamp(k), *r) for k, r in enumerate(ROWS)]
        )

    @classmethod
    def setUpClass(cls):
        super().setUpClass()
        cls.write_table("plain.csv", ["u", "y"], ROWS)
        cls.uni("fit", "plain.csv", *FIT, "--dt", 1, "-o", "plain.json")
        cls.expected = cls.simulated("plain.json", "plain.csv")

    @classmethod
    def simulated(cls, *words):
        return column(cls.results("simulate", *words, "--warmup", 10), "y")

    def assert_as_without_stamps(self, *words):
        for found, expected in zip(self.simulated(*words), self.expected, strict=True):
            self.assertAlmostEqual(found, expected, delta=1e-9)

    def test_stamps_since_1970_are_even_within_the_precision_of_doubles(self):
        for name, step, stamp in (
            ("ns at 10 kHz", 1e5, lambda k: 1_712_345_678_901_234_567 + 100_000 * k),
            ("ns at 100 kHz", 1e4, lambda k: 1_712_345_678_901_234_567 + 10_000 * k),
            ("ns at 30 Hz", 1e9 / 30, lambda k: 1_712_345_678_901_234_567 + 10**9 * k // 30),
            ("us at 1 kHz", 1e3, lambda k: 1_712_345_678_901_234 + 1000 * k),
            ("s at 10 kHz", 1e-4, lambda k: f"1712345678.{100_000 * k + 1234:09}"),
            ("ISO at 1 kHz", 1e-3, lambda k: f"2024-04-05T19:34:38.{k:03}Z"),
        ):
            with self.subTest(name):
                log = self.stamped(stamp)
                self.assertEqual(self.summary("info", log)["time"]["uneven_steps"], 0)
                fitted = self.summary("fit", log, *FIT, "--time", "t", "-o", "epoch.json")
                self.assertAlmostEqual(fitted["dt"] / step, 1, delta=1e-3)
                self.assert_as_without_stamps("epoch.json", log)

    def test_working_days_are_even_steps_and_holidays_are_gaps(self):
        every = [date(2023, 1, 4) + timedelta(k) for k in range(450)]
        days = [day for day in every if day.weekday() < 5]
        for hour in "", "T16:00:00":
            log = self.stamped(lambda k, hour=hour: f"{days[k]}{hour}")
            self.uni("fit", log, *FIT, "--time", "t", "-o", "days.json")
            self.assert_as_without_stamps("days.json", log)
            ahead = self.results("simulate", "days.json", log, "--warmup", 300, "--forecast", 8)
            self.assertEqual([row["t"] for row in ahead], [f"{day}{hour}" for day in days[:308]])
        log = self.stamped(lambda k: days[k + k // 70])
        self.assertEqual(
            self.summary("info", log)["time"],
            {"column": "t", "step": 1, "unit": "working days", "gaps": 4, "uneven_steps": 0},
        )
        run = "simulate", "days.json", self.stamped(every.__getitem__), "--warmup", 10
        self.refused("line 5, column t: this is a weekend", *run)
        mondays = self.stamped(lambda k: date(2023, 1, 2) + timedelta(7 * k))
        self.assertEqual(self.summary("info", mondays)["time"]["step"], 7)

    def test_a_later_log_at_another_step_is_refused_unless_the_user_decides(self):
        for title, stamp in (
            ("t", lambda k: 5 * k),
            ("Time (s)", lambda k: k / 2),
            ("when", lambda k: f"2024-01-01 {k // 60:02}:{k % 60:02}"),
        ):
            log = self.stamped(stamp, title=title)
            for command in "simulate", "validate":
                self.refused("fitted with --dt 1", command, "plain.json", log, "--warmup", 10)
            self.assert_as_without_stamps("plain.json", log, "--dt", 1)

    def test_a_later_log_like_the_first_is_taken_as_that_was(self):
        self.assert_as_without_stamps("plain.json", self.stamped(lambda k: 100 + k))
        self.uni("fit", self.stamped(lambda k: 60 * k), *FIT, "--dt", 1, "-o", "minutes.json")
        self.assert_as_without_stamps("minutes.json", self.stamped(lambda k: 7 + 60 * k))
        for step in 1, 30:
            log = self.stamped(lambda k, step=step: step * k)
            self.refused("with a step of 60", "simulate", "minutes.json", log, "--warmup", 10)

    def test_rows_that_a_later_log_lacks_are_stepped_over(self):
        log = self.stamped(lambda k: k + 50 * (k >= 100))
        found = self.simulated("plain.json", log)
        self.assertEqual(found, self.simulated("plain.json", log, "--time", "t"))
        self.assertAlmostEqual(found[100], 0.5 * ROWS[99][0] / (1 - 0.8), delta=0.05)

    def test_a_warm_up_shorter_than_the_dead_time_is_told(self):
        late = [(u, y) for (u, _), (_, y) in zip(ROWS[20:], ROWS, strict=False)]
        log = self.write_table("late.csv", ["u", "y"], late)
        self.uni("fit", log, *FIT, "--dt", 1, "--dead-time", 20, "-o", "late.json")
        for words in ["simulate"], ["simulate", "--ahead", 1], ["validate"]:
            with self.subTest(words):
                short, enough = (self.uni(*words, "late.json", log, "--warmup", n) for n in (5, 30))
                self.assertRegex(short.stdout + short.stderr, "warm-up.* dead time")
                self.assertNotIn("dead time", enough.stdout + enough.stderr)

    def test_one_huge_gap_is_not_stepped_through(self):
        # Stepping through it would take many minutes. The limit only turns that into a failure.
        bounded = {"preexec_fn": partial(resource.setrlimit, resource.RLIMIT_CPU, (120, 120))}
        for gap, order in (10**9, 0), (10**9, 2), (10**12, 2):
            log = self.stamped(lambda k, gap=gap: k + gap * (k >= 150))
            fit = [*FIT[:4], "--approximator", "linear", "--order", order, "--effort", 0.05]
            self.uni("fit", log, *fit, "--time", "t", "-o", "gap.json", **bounded)
            for words in [10], [10, "--ahead", 3]:
                run = ["gap.json", log, "--warmup", *words]
                found = column(self.results("simulate", *run, **bounded), "y")
                self.assertAlmostEqual(found[-1], ROWS[-1][1], delta=0.05)
                summary = self.summary("validate", *run, "--report", "gap.html", **bounded)
                self.assertLess(summary["rmse"], 0.05)


if __name__ == "__main__":
    unittest.main()
