"""Help, the manual page, completion and wrong usage."""

import re
import shutil
import subprocess
import unittest

from support import PENDULUM, ROOT, CommandTest


class Usage(CommandTest):
    def commands(self):
        listing = self.uni("--help").stdout.split("Commands:")[1].split("Examples:")[0]
        return re.findall(r"^  (\w+) ", listing, re.MULTILINE)

    def options(self, command):
        text = self.uni(command, "--help").stdout.split("Examples:")[0]
        return set(re.findall(r"^  (?:-., |    )(--[\w-]+)", text, re.MULTILINE)) - {
            "--help",
            "--usage",
        }

    def test_every_command_has_help_with_examples(self):
        self.assertLessEqual({"learn", "fit", "simulate", "validate", "info"}, set(self.commands()))
        for command in self.commands():
            text = self.uni(command, "--help").stdout
            self.assertIn(f"uni {command} ", text.split("Examples:")[1])
            for words in ("help", command), ("--help", command), (command, "-h"):
                self.assertEqual(self.uni(*words).stdout, text)
            self.assertLessEqual(
                {"--seed", "--threads", "--json", "--quiet"}, self.options(command)
            )

    def test_no_example_is_broken_across_lines(self):
        for command in self.commands():
            for line in self.uni(command, "--help").stdout.split("Examples:\n")[1].splitlines():
                self.assertTrue(line.startswith("  "), line)

    def test_version(self):
        self.assertRegex(self.uni("--version").stdout, r"^uni \d+\.\d+\.\d+\n$")

    def test_the_manuals_have_every_option(self):
        page = self.uni("--manual").stdout.replace("\\-", "-")
        guide = "".join(path.read_text(encoding="utf-8") for path in (ROOT / "docs").glob("*.md"))
        for command in self.commands():
            for option in self.options(command):
                self.assertIn(option, page)
        for command in "learn", "fit", "simulate", "validate", "analyse", "info":
            self.assertEqual([each for each in self.options(command) if each not in guide], [])

    @unittest.skipUnless(shutil.which("groff"), "groff is not installed")
    def test_the_manual_page_is_sound_roff(self):
        page = self.uni("--manual").stdout
        done = subprocess.run(
            ["groff", "-man", "-ww", "-Tutf8"],
            input=page,
            capture_output=True,
            encoding="utf-8",
            check=True,
        )
        self.assertEqual(done.stderr, "")

    @unittest.skipUnless(shutil.which("bash"), "bash is not installed")
    def test_bash_completes_commands_options_and_choices(self):
        script = self.uni("--completion", "bash").stdout

        def offered(*words):
            ask = 'COMP_WORDS=(uni "$@"); COMP_CWORD=$#; _uni; echo "${COMPREPLY[@]}"'
            return subprocess.check_output(
                ["bash", "-c", script + ask, "bash", *words], text=True
            ).split()

        self.assertEqual(offered("sim"), ["simulate"])
        self.assertEqual(offered("learn", "a.ode", "--forw"), ["--forward-only"])
        self.assertEqual(offered("fit", "--method", "rk"), ["rk4", "rk45"])
        self.assertEqual(offered("fit", "log"), [])

    def test_other_shells_accept_their_completion(self):
        for shell in "zsh", "fish":
            script = self.uni("--completion", shell).stdout
            self.assertIn("forward-only", script)
            if shutil.which(shell):
                subprocess.run([shell, "-n"], input=script, text=True, check=True)

    def test_wrong_usage_is_status_2(self):
        learn = ["learn", "a.ode", "--dt", 0.1, "-o", "a.json"]
        fit = ["fit", "a.csv", "--outputs", "y", "-o", "a.json"]
        self.misused("Commands:")
        self.misused("unknown command 'teach'", "teach")
        self.misused("unknown command 'teach'", "help", "teach")
        self.misused("bash, zsh or fish", "--completion")
        self.misused("options come after it", "--json", "info", "a.csv")
        self.misused("--fast", *learn, "--fast")
        self.misused("--dt DT is required", "learn", "a.ode", "-o", "a.json")
        self.misused("--output MODEL is required", "learn", "a.ode", "--dt", 1)
        self.misused("a file is missing", "info")
        self.misused("'b.ode' is one file too many", *learn, "b.ode")
        self.misused("--dt: '0,1' is not a finite number", *learn, "--dt", "0,1")
        self.misused("--dt: 'nan' is not a finite number", *learn, "--dt", "nan")
        self.misused("--patterns: '-5' is not a whole number", *learn, "--patterns", -5)
        self.misused("--hidden: 'x' is not a whole number", *learn, "--hidden", "30,x")
        self.misused("the names on offer are mean, narmax", *learn, "--method", "rk5")
        self.misused("the names on offer are mlp, rbf", *learn, "--approximator", "gp")
        self.misused("--time COLUMN or --dt DT", *fit)
        self.misused("not both", *fit, "--dt", 1, "--time", "t")
        self.misused("--from Y1,Y2 and --steps N", "simulate", "a.json", "--steps", 1)
        self.misused("--warmup N is required", "simulate", "a.json", "a.csv")
        self.misused("--warmup N is required", "validate", "a.json", "a.csv")
        self.misused("--from does not go with DATA", "simulate", "a.json", "a.csv", "--from", 1)
        self.misused("a list has commas", "simulate", "a.json", "--from", 0.5, 0, "--steps", 1)
        self.misused("--decimal needs DATA", "simulate", "a.json", "--decimal", "comma")
        self.misused("--ahead needs DATA", "simulate", "a.json", "--from", 1, "--ahead", 1)

    def test_a_file_of_the_wrong_kind_is_named(self):
        fit = ["--outputs", "y", "--dt", 1, "-o", "a.json"]
        self.refused("unpack it", "fit", self.write("a.csv.xz", "y\n1\n"), *fit)
        self.refused("is an equation file", "fit", PENDULUM, *fit)
        self.refused("end the name in .svg", "fit", "a.csv", *fit, "--plot", "a.png")
        self.refused("the model comes first", "validate", "a.csv", "a.json", "--warmup", 1)
        self.misused("has no plot", "info", PENDULUM, "--plot", "a.svg")


if __name__ == "__main__":
    unittest.main()
