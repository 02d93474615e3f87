"""Logs in other files than a plain table: packed, in workbooks, as NumPy arrays, or long."""

import gzip
import io
import os
import struct
import unittest
import zipfile
from datetime import datetime, timedelta

from support import LINEAR, CommandTest, column, plant_rows

needs_zip = unittest.skipUnless(os.environ.get("UNI_HAS_ZIP") == "true", "built without libzip")

FIT = ["--time", "t", "--inputs", "u", "--outputs", "y", *LINEAR]
ROWS = [(k, u, y) for k, (u, y) in enumerate(plant_rows())]


def lines(rows):
    return "".join(",".join(map(str, row)) + "\n" for row in rows)


PLAIN = "t,u,y\n" + lines(ROWS)


def zipped(members, method=zipfile.ZIP_DEFLATED):
    with zipfile.ZipFile(packed := io.BytesIO(), "w", method) as archive:
        for name, content in members.items():
            archive.writestr(name, content)
    return packed.getvalue()


def npy(descr, shape, body, fortran_order=False):
    header = repr({"descr": descr, "fortran_order": fortran_order, "shape": shape}).encode()
    return b"\x93NUMPY\1\0" + struct.pack("<H", len(header)) + header + body


def cells(*rows):
    def cell(value):
        if isinstance(value, str):
            return f'<c t="inlineStr"><is><t>{value}</t></is></c>'
        return f"<c><v>{value}</v></c>"

    return "".join(f"<row>{''.join(map(cell, row))}</row>" for row in rows)


def workbook(sheets, strings="", styles="", settings="", prologue=""):
    parts = {"sharedStrings": f"<sst>{strings}</sst>", "styles": f"<all>{styles}</all>"}
    links = [(name, name) for name in parts] + [(name, "worksheet") for name in sheets]
    parts |= {
        name: f"{prologue}<worksheet><sheetData>{rows}</sheetData></worksheet>"
        for name, rows in sheets.items()
    }
    listed = "".join(f'<sheet name="{name}" r:id="{name}"/>' for name in sheets)
    parts["workbook.xml"] = f"<workbook>{settings}<sheets>{listed}</sheets></workbook>"
    linked = (f'<Relationship Id="{n}" Type="urn:/{kind}" Target="{n}"/>' for n, kind in links)
    parts["_rels/workbook.xml.rels"] = f"<Relationships>{''.join(linked)}</Relationships>"
    return zipped({f"xl/{name}": text for name, text in parts.items()})


class Files(CommandTest):
    @classmethod
    def setUpClass(cls):
        super().setUpClass()
        cls.uni("fit", cls.write("plain.csv", PLAIN), *FIT, "-o", "plain.json")
        cls.expected = cls.simulated("plain.csv")

    @classmethod
    def simulated(cls, log, *words, **how):
        return cls.results("simulate", "plain.json", log, "--warmup", 10, *words, **how)

    def save(self, name, content):
        (self.folder / name).write_bytes(content)
        return name

    def ranges(self, *words):
        columns = self.summary("info", *words)["columns"]
        return {each["name"]: (each["values"], each["low"], each["high"]) for each in columns}

    def test_gzip_in_a_file_in_pieces_and_on_standard_input(self):
        log = self.save("log.csv.gz", gzip.compress(PLAIN.encode()))
        self.assertEqual(self.simulated(log), self.expected)
        with (self.folder / log).open() as packed:
            self.assertEqual(self.simulated("-", stdin=packed), self.expected)
        pieces = b"".join(gzip.compress(part.encode()) for part in (PLAIN[:999], PLAIN[999:]))
        self.assertEqual(self.simulated(self.save(log, pieces)), self.expected)

    def test_damaged_gzip_gives_no_rows(self):
        whole = gzip.compress(PLAIN.encode(), compresslevel=0)
        for content in whole[:-4], whole[:999], whole.replace(b"\n17,", b"\n71,"):
            self.refused("damaged or cut short", "info", self.save("log.gz", content))

    def test_what_gzip_unpacks_to_is_limited(self):
        log = self.save("log.gz", gzip.compress(b"y\n1\n" + (b" " * 2**19 + b"\n") * 65))
        self.refused("unpacks to more than the limit", "info", log)

    @needs_zip
    def test_a_zip_archive_gives_the_file_that_has_the_columns(self):
        members = {"read me": "Notes", "d/": "", "d/a.csv": "p,q\n1,2\n", "d/b.csv": PLAIN}
        self.assertEqual(self.simulated(self.save("log.zip", zipped(members))), self.expected)
        self.assertEqual(list(self.ranges("log.zip", "--sheet", "d/a.csv")), ["p", "q"])
        self.save("log.zip", zipped(members | {"c.csv": PLAIN}))
        self.refused("one of d/b.csv, c.csv with --sheet", "fit", "log.zip", *FIT, "-o", "m.json")

    @needs_zip
    def test_bad_archives(self):
        whole = zipped({"a.csv": PLAIN}, zipfile.ZIP_STORED)
        self.refused("cut short", "info", self.save("log.zip", whole[:-30]))
        self.refused("damaged", "info", self.save("log.zip", whole.replace(b"\n17,", b"\n71,")))
        size = struct.pack("<I", len(PLAIN))
        for claimed, cause in (2**31, "more than the limit"), (20, "damaged"):
            lie = zipped({"a.csv": PLAIN}).replace(size, struct.pack("<I", claimed))
            self.refused(cause, "info", self.save("log.zip", lie))

    @needs_zip
    def test_a_workbook_gives_the_sheet_that_has_the_columns(self):
        sheets = {"Cover": cells(["Tank"]), "Tests": cells(["n", "y"], [1, 2]), "Empty": ""}
        sheets["Log"] = cells(["Tank 3"], [], ["t", "u", "y"], *ROWS)
        self.assertEqual(self.simulated(self.save("log.xlsx", workbook(sheets))), self.expected)
        self.assertEqual(list(self.ranges("log.xlsx", "--sheet", "tests")), ["n", "y"])
        self.assertIn("--sheet picks one of Tests, Log", self.uni("info", "log.xlsx").stderr)
        self.refused("on offer are Cover, Tests", "info", "log.xlsx", "--sheet", "Other")

    @needs_zip
    def test_the_cells_of_a_workbook(self):
        strings = "<si><t>when</t></si><si><r><t>a, </t></r><r><t>b</t></r><rPh><t>x</t></rPh></si>"
        styles = '<numFmts><numFmt numFmtId="164" formatCode="dd.mm.yy\\ hh:mm"/>'
        styles += '<numFmt numFmtId="165" formatCode="[Red]0.0&quot; days&quot;"/></numFmts>'
        styles += '<cellXfs><xf numFmtId="165"/><xf numFmtId="164"/><xf numFmtId="46"/></cellXfs>'
        rows = '<row r="2"><c t="s"><v>0</v></c><c r="C2" t="s"><v>1</v></c></row>'
        rows += '<row r="4"><c s="1"><v>45000.25</v></c><c s="2"><v>1.5</v></c><c><v>998</v></c>'
        rows += '</row><row><c s="1"><v>45000.2916666667</v></c><c t="e"><v>#N/A</v></c>'
        rows += "<c><f>C4/996</f><v>1.002</v></c></row>"
        log = self.save("log.xlsx", workbook({"S": rows}, strings, styles))
        for words in [], ["--decimal", "comma"]:
            self.assertEqual(
                self.ranges(log, *words),
                {
                    "when": (2, "2023-03-15T06:00:00", "2023-03-15T07:00:00"),
                    "column2": (1, 36 * 3600, 36 * 3600),
                    "a, b": (2, 1.002, 998),
                },
            )
        self.save(log, workbook({"S": rows}, strings, styles, '<workbookPr date1904="true"/>'))
        self.assertEqual(self.ranges(log)["when"][1], "2027-03-16T06:00:00")
        self.save(log, workbook({"S": rows.replace("<v>1.002</v>", "<v/>")}, strings, styles))
        self.refused("sheet S, line 5, column 3 (a, b): '=formula never calculated'", "info", log)

    @needs_zip
    def test_bad_workbooks(self):
        corner = '<row r="1048576"><c r="XFD1048576"><v>1</v></c></row>'
        for cause, content in (
            ("no workbook", zipped({"a.csv": PLAIN})),
            ("damaged: mismatched tag", workbook({"S": "<row>"})),
            ("names a string that it lacks", workbook({"S": '<row><c t="s"><v>0</v></c></row>'})),
            ("out of place", workbook({"S": cells([1], [2]).replace("<row>", '<row r="1">')})),
            ("document type", workbook({"S": ""}, prologue='<!DOCTYPE a [<!ENTITY b "c">]>')),
            ("more than the limit", workbook({"S": corner})),
        ):
            self.refused(cause, "info", self.save("log.xlsx", content))

    def test_numpy_matrices_and_records(self):
        body = struct.pack(">6h", 1, -2, 3, 4, 5, 6)
        self.assertEqual(
            self.ranges(self.save("a.npy", npy(">i2", (3, 2), body))),
            {"column1": (3, 1, 5), "column2": (3, -2, 6)},
        )
        self.assertEqual(
            self.ranges(self.save("a.npy", npy(">i2", (3, 2), body, fortran_order=True))),
            {"column1": (3, -2, 3), "column2": (3, 4, 6)},
        )
        fields = [("t", "<M8[D]"), ("note", "<U1"), ("y", "<f2"), ("d", "<m8[ms]")]
        body = struct.pack("<qIeqqIeq", 1, 97, -1.5, 250, 3, 98, 2**-20, -(2**63))
        self.assertEqual(
            self.ranges(self.save("a.npy", npy(fields, (2,), body))),
            {
                "t": (2, "1970-01-02", "1970-01-04"),
                "note": (0, None, None),
                "y": (2, -1.5, 2**-20),
                "d": (1, 0.25, 0.25),
            },
        )

    def test_bad_numpy_arrays(self):
        for cause, content in (
            ("not a NumPy array", PLAIN.encode()),
            ("cut short", npy("<f8", (3,), bytes(16))),
            ("cut short", npy("<f8", (2**32, 2**32), b"")),
            ("Python objects", npy("|O", (3,), b"")),
            ("more than two dimensions", npy("|u1", (2, 2, 2), bytes(8))),
        ):
            self.refused(cause, "info", self.save("a.npy", content))

    @needs_zip
    def test_a_numpy_archive(self):
        arrays = {
            f"{name}.npy": npy("<f8", (len(ROWS),), struct.pack(f"<{len(ROWS)}d", *values))
            for name, values in zip("tuy", zip(*ROWS[::-1], strict=True), strict=True)
        }
        arrays |= {"gain.npy": npy("<f8", (), bytes(8)), "extra.npy": npy("|O", (), b"")}
        self.assertEqual(self.simulated(self.save("log.npz", zipped(arrays))), self.expected)

    def test_long_tables_by_time_by_tag_and_with_stamps_of_their_own(self):
        by_time = [row for t, u, y in ROWS for row in ((t, "u", u), (t, "on", "no"), (t, "y", y))]
        by_tag = sorted(by_time, key=lambda row: row[1])
        scanned = [(t + 0.01 * (tag == "y"), tag, value) for t, tag, value in by_time]
        for rows in by_time, by_tag, by_tag[::-1], scanned:
            log = self.write("long.csv", "t,tag,value\n" + lines(rows))
            self.assertEqual(self.simulated(log), self.expected)

    def test_a_table_below_a_long_one(self):
        above = "[Cycles]\nn,charge,loss\n" + lines((k, 2.5, 0.1) for k in range(3000))
        log = self.write("cell.csv", f"{above}[Data]\n{PLAIN}")
        self.assertEqual(self.simulated(log), self.expected)
        self.assertIn("--header 3004 picks the next", self.uni("info", log).stderr)
        self.assertEqual(self.summary("info", log, "--header", 3004)["rows"], len(ROWS))

    def test_the_newest_row_comes_first_though_a_step_is_given(self):
        log = self.write("log.csv", "t,u,y\n" + lines(ROWS[::-1]))
        self.assertEqual(self.simulated(log, "--dt", 1), self.expected)

    def test_a_year_in_local_time_is_even_and_keeps_its_stamps(self):
        spring, autumn = datetime(2023, 3, 12, 2), datetime(2023, 11, 5, 1)
        hours = [datetime(2023, 3, 1) + timedelta(hours=k) for k in range(6300)]
        local = [(t + timedelta(hours=spring <= t < autumn)).isoformat() for t in hours]
        rows = [(t, *ROWS[k % len(ROWS)][1:]) for k, t in enumerate(local)]
        log = self.write("local.csv", "t,u,y\n" + lines(rows))
        time = self.summary("info", log)["time"]
        self.assertEqual((time["step"], time["gaps"], time["uneven_steps"]), (3600, 0, 0))
        self.uni("fit", log, *FIT, "-o", "local.json")
        found = self.results("simulate", "local.json", log, "--warmup", 10, "--forecast", 1)
        after = (hours[-1] + timedelta(hours=1)).isoformat()
        self.assertEqual([row["t"] for row in found], [*local, after])
        self.assertAlmostEqual(column(found, "y")[200], ROWS[200][2], delta=0.1)


if __name__ == "__main__":
    unittest.main()
