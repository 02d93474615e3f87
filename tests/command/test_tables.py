"""uni info on tables, in text and in MATLAB files."""

import os
import struct
import unittest
import zlib
from pathlib import Path

from support import CommandTest

PUBLISHED = Path(os.environ.get("UNI_DATA", "/nonexistent")) / "as-published"
needs_matio = unittest.skipUnless(os.environ.get("UNI_HAS_MATIO") == "true", "built without matio")


def element(kind, payload):
    return struct.pack("<II", kind, len(payload)) + payload + bytes(-len(payload) % 8)


def matrix(name, rows, columns, values, code="d"):
    """A variable of a version 5 MATLAB file; `values` may be a dictionary of fields."""
    if isinstance(values, dict):
        names = b"".join(key.encode().ljust(8, b"\0") for key in values)
        kind, body = 2, struct.pack("<HHi", 5, 4, 8) + element(1, names) + b"".join(values.values())
    else:
        kind, stored = {"d": (6, 9), "h": (10, 3), "f": (7, 7)}[code]
        body = element(stored, struct.pack(f"<{len(values)}{code}", *values))
    head = element(6, struct.pack("<II", kind, 0)) + element(5, struct.pack("<ii", rows, columns))
    return element(14, head + element(1, name.encode()) + body)


class Tables(CommandTest):
    def ranges(self, *words):
        columns = self.summary("info", *words)["columns"]
        return {each["name"]: (each["values"], each["low"], each["high"]) for each in columns}

    def write_matlab(self, name, *variables):
        header = b"MATLAB 5.0 MAT-file".ljust(124) + b"\0\1IM"
        (self.folder / name).write_bytes(header + b"".join(variables))
        return name

    def test_columns_rows_step_gaps_and_ranges(self):
        text = "Day;Flow;Note\n;m3/s;\n30.01.2024;1,5;a\n31.01.2024;NA;b\n"
        text += "01.02.2024;2;\n05.02.2024;4;\n"
        summary = self.summary("info", self.write("log.csv", text), "--plot", "log.svg")
        self.assertEqual(summary["rows"], 4)
        self.assertEqual(
            summary["time"],
            {"column": "Day", "step": 1, "unit": "days", "gaps": 1, "uneven_steps": 0},
        )
        day, flow, note = summary["columns"]
        self.assertEqual((day["low"], day["high"]), ("2024-01-30", "2024-02-05"))
        self.assertEqual(
            [flow[key] for key in ("unit", "missing", "low", "high", "mean")],
            ["m3/s", 1, 1.5, 4, 2.5],
        )
        self.assertEqual(note["kind"], "text")
        self.assertIn("Flow (m3/s)", self.read("log.svg"))
        shown = self.uni("info", "-", input=text).stdout
        self.assertIn("4 rows, 3 columns, separated by semicolons, with decimal commas", shown)
        self.assertIn("a step of 1 day, 1 gap", shown)

    def test_encodings(self):
        for encoding in "utf-16", "windows-1252":
            log = self.write("log.csv", "Höhe\tu\r\n1\t2\r\n", encoding)
            self.refused("--encoding", "info", log)
            self.assertEqual(self.ranges(log, "--encoding", encoding)["Höhe"], (1, 1, 1))
        self.refused("is not ASCII text, at byte 2", "info", log, "--encoding", "ASCII")
        self.refused("unknown encoding 'Klingon'", "info", log, "--encoding", "Klingon")

    def test_the_last_letter_of_an_encoding_that_joins_accents(self):
        log = self.write("log.csv", "u,y\n1,2\n3,4\n5,null")
        self.assertEqual(
            self.summary("info", log, "--encoding", "CP1258"), self.summary("info", log)
        )

    def test_a_stray_quotation_mark_swallows_no_rows(self):
        log = self.write("log.csv", 'y,note\n1,"a"\n2,"cut\n3,b\n4,"c"\n5,"d"\n')
        self.refused("line 3: a quotation mark is never closed", "info", log)
        log = self.write("log.csv", 'y,note\n1,"two\n""whole"" lines"\n2,5" pipe\n3,c\n')
        self.assertEqual(self.summary("info", log)["rows"], 3)

    def test_options_settle_what_is_ambiguous(self):
        log = self.write("log.csv", "d\ty\n01/02/2024\t1,250\n01/03/2024\t2,500\n")
        self.refused("log.csv, line 2, column 1 (d): '01/02/2024' is ambiguous", "info", log)
        self.refused("'1,250' is ambiguous", "info", log, "--dates", "day-first")
        self.assertEqual(
            self.ranges(log, "--dates", "month-first", "--decimal", "point"),
            {"d": (2, "2024-01-02", "2024-01-03"), "y": (2, 1250, 2500)},
        )
        log = self.write("log.csv", "1,2\n3,4\n")
        self.assertEqual(self.ranges(log, "--separator", "tab"), {"column1": (2, 1.2, 3.4)})
        self.assertEqual(self.ranges(log, "--header", 1), {"1": (1, 3, 3), "2": (1, 4, 4)})

    def test_further_marks_of_missing_values(self):
        log = self.write("log.csv", "u,y\n1,-999\n2,5\n3,-999.0\n4,6\n")
        self.assertEqual(self.ranges(log, "--missing", -999)["y"], (2, 5, 6))
        log = self.write("log.csv", "u,y\n?,?\n2,5\n3,?\n4,6\n")
        self.assertEqual(self.ranges(log, "--missing", "?")["y"], (2, 5, 6))

    def test_faults_are_told(self):
        self.refused(
            "log.csv, line 3, column 2 (y): 'x'", "info", self.write("log.csv", "u,y\n1,2\n1,x\n")
        )
        log = self.write("log.csv", "Title\n\nt,y\n1,2\n1,3\n")
        notes = self.uni("info", log).stderr
        self.assertIn("1 line above the data, from line 1, is not read", notes)
        self.assertIn("line 5, column t: the time 1 is repeated", notes)
        self.refused("is repeated", "info", log, "--time", "t")
        self.refused("line 3: it has a NUL byte", "info", self.write("log.csv", "y\n1\n\0\0\n2\n"))
        self.refused("cannot read .", "info", ".")
        self.refused("save it as .xlsx or as CSV", "info", self.write("log.ods", "PK"))

    def test_a_name_cannot_command_the_terminal(self):
        self.assertNotIn("\x1b", self.uni("info", self.write("log.csv", "\x1b[2J,y\n1,2\n")).stdout)

    @needs_matio
    def test_matlab_vectors_matrices_and_structures(self):
        log = self.write_matlab(
            "log.MAT",
            matrix("u", 1, 3, [1, 2, 3], "h"),
            matrix("tall", 3, 2, [1, 2, 3, 4, 5, 6]),
            matrix("wide", 2, 3, [1, 2, 3, 4, 5, 6], "f"),
            matrix("run", 1, 1, {"y": matrix("", 2, 1, [0.5, float("nan")])}),
        )
        self.assertEqual(
            self.ranges(log),
            {
                "u": (3, 1, 3),
                "tall.1": (3, 1, 3),
                "tall.2": (3, 4, 6),
                "wide.1": (3, 1, 5),
                "wide.2": (3, 2, 6),
                "run.y": (1, 0.5, 0.5),
            },
        )
        self.refused(
            "u has 3 rows, but run.y has 2",
            "fit",
            log,
            "--outputs",
            "run.y",
            "--inputs",
            "u",
            "--dt",
            1,
            "-o",
            "m.json",
        )

    @needs_matio
    def test_a_compressed_matlab_variable_must_match_its_checksum(self):
        packed = zlib.compress(matrix("y", 9000, 1, range(9000)), level=0)
        whole = struct.pack("<II", 15, len(packed)) + packed
        self.assertEqual(self.ranges(self.write_matlab("z.mat", whole)), {"y": (9000, 0, 8999)})
        changed = whole.replace(struct.pack("<d", 1234), struct.pack("<d", 1235))
        self.refused("damaged", "info", self.write_matlab("z.mat", whole, changed))

    @needs_matio
    def test_matlabs_store_of_objects_is_no_column(self):
        log = self.write_matlab("objects.mat", matrix("", 1, 4, [0, 1, 73, 77], "h"))
        self.refused("from a table or a timeseries", "info", log)

    @needs_matio
    def test_a_matlab_object_does_not_hide_the_arrays(self):
        plain, of_class_3 = (
            element(6, struct.pack("<II", 6, 0)),
            element(6, struct.pack("<II", 3, 0)),
        )
        thing = matrix("thing", 1, 1, [0]).replace(plain, of_class_3)
        log = self.write_matlab("mixed.mat", thing, matrix("y", 2, 1, [1, 2]))
        self.assertEqual(self.ranges(log), {"y": (2, 1, 2)})

    @needs_matio
    def test_bad_matlab_files(self):
        self.refused("cannot read text.mat", "info", self.write("text.mat", "u,y\n1,2\n"))
        self.refused("no real vector", "info", self.write_matlab("none.mat", matrix("e", 0, 0, [])))
        self.refused(
            "row 2", "info", self.write_matlab("inf.mat", matrix("y", 2, 1, [1, float("inf")]))
        )
        self.refused(
            "cut.mat", "info", self.write_matlab("cut.mat", matrix("y", 99, 1, [1] * 99)[:-80])
        )

    @unittest.skipUnless(PUBLISHED.is_dir(), "UNI_DATA does not name the measured data")
    def test_published_files_give_the_numbers_of_a_plain_reading(self):
        def number(cell):
            try:
                return float(cell)
            except ValueError:
                return None

        for path in PUBLISHED.iterdir():
            if path.suffix == ".mat" and os.environ.get("UNI_HAS_MATIO") != "true":
                continue
            twin = path.with_suffix(".csv") if path.suffix == ".mat" else path
            lines = [
                line
                for line in twin.read_text(encoding="utf-8").splitlines()
                if line[:1] not in "#%"
            ]
            rows = [line.split("," if "," in line else None) for line in lines]
            for index, read in enumerate(self.summary("info", path)["columns"]):
                values = [value for row in rows if (value := number(row[index])) is not None]
                if read["kind"] == "dates":
                    self.assertEqual(read["values"], len(rows) - 1)
                    continue
                self.assertEqual(read["values"], len(values))
                # The CSV twin of a MATLAB file is rounded to five digits.
                tolerance = 0 if twin == path else 1e-4
                for key, expected in ("low", min(values)), ("high", max(values)):
                    self.assertAlmostEqual(read[key], expected, delta=tolerance)
                self.assertAlmostEqual(
                    read["mean"], sum(values) / len(values), delta=tolerance + 1e-12
                )


if __name__ == "__main__":
    unittest.main()
