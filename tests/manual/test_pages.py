"""The test of the manual fails on a wrong result, and can correct it."""

import subprocess
import sys
import tempfile
import unittest
from pathlib import Path

from printed import factor_of, refreshed, same_output


class Printed(unittest.TestCase):
    def test_rounding_and_timings_may_differ(self):
        for shown, printed in [
            ("2,0.49663,0", "2,0.4966283,-3e-7"),
            ("misfit 3.3%", "misfit   3.4%"),
            ("gain 3", "gain 3.001"),
            ("learnt in 0.9 s, 12 ns a step", "learnt in 850 ms, 1.2 µs a step"),
            ("...\nb 2\n...", "a 1\nb 3\nb 2"),
            ("a ... 2.5", "a b 7 c 2.5"),
        ]:
            self.assertTrue(same_output(shown, printed, factor_of(None)), shown)

    def test_results_may_not(self):
        for shown, printed in [
            ("test MSE 2.1e-13", "test MSE 2.1e-3"),
            ("error 0.5", "error 0.46"),
            ("error 1e-9", "error -1e-9"),
            ("7168 steps", "7169 steps"),
            ("dead time 3 s", "dead time 4 s"),
            ("error 0.2, in 1 s", "error 0.7, in 1 s"),
            ("... 12", "a 112"),
            ("...12", "112"),
            ("a\n...\nb", "a\nb\nc"),
            ("", "a warning"),
        ]:
            self.assertFalse(same_output(shown, printed, factor_of(None)), shown)

    def test_a_block_may_state_its_tolerance(self):
        self.assertTrue(same_output("0.100 40", "0.104 41", factor_of("within 5%")))
        self.assertFalse(same_output("0.100", "0.106", factor_of("within 5%")))
        self.assertTrue(same_output("2.0e-13", "7.1e-14", factor_of("within a factor of 3")))
        self.assertFalse(same_output("2.0e-13", "7.1e-13", factor_of("within a factor of 3")))

    def test_refreshing_keeps_what_is_left_out(self):
        shown = "...\ngain 1.50 in 2 ms, ...\nthe old words\n...\n"
        printed = "first\ngain 2.25 in 9 ms, or so\nthe new words\nlast\n"
        self.assertEqual(
            refreshed(shown, printed, factor_of(None)),
            "...\ngain 2.25 in 2 ms, ...\nthe new words\n...\n",
        )

    def test_a_wrong_page_fails_until_it_is_refreshed(self):
        text = (
            "<!-- within 5% -->\n```console\n$ echo 1.04\n1.00\n$ echo \\\n  2.5\n{}\n```\nEnd.\n"
        )
        with tempfile.TemporaryDirectory() as root:
            page = Path(root, "page.md")
            page.write_text(text.format(1.5))
            line = [
                sys.executable,
                "-B",
                Path(__file__).with_name("pages.py"),
                root,
                root,
                page.name,
            ]
            for options, status in ([], 1), (["--refresh"], 0), ([], 0):
                self.assertEqual(
                    subprocess.run(line + options, capture_output=True).returncode, status
                )
            self.assertEqual(page.read_text(), text.format(2.5))


if __name__ == "__main__":
    unittest.main()
