"""Whether a command printed what a page shows, and what the page should show if it did not.

Words must be the same, whatever the spaces between them. `...` stands for any text within a line,
and alone for any lines. Of numbers:

- Two whole numbers must be equal.
- Others must agree to 0.1%, or be neighbours in their last digit. A 0 may be 1e-4 in size.
- A timing may be anything: a number in ms, µs or ns, or in s after "in", "took" or a comma.

A block whose results depend on rounding, as those of training do, states a wider tolerance for all
its numbers in the line above it: `<!-- within 5% -->`, or `<!-- within a factor of 3 -->`.
"""

import difflib
import re
from decimal import Decimal

NUMBER = r"(?<!\d)(?<!\d\.)-?\d+(?:\.\d+)?(?:e[-+]?\d+)?(?!\.?\d)"
TIMING = rf"{NUMBER} ?[mµun]s\b|(?:(?<=\bin )|(?<=\btook )|(?<=, )){NUMBER} s\b"
USUAL_FACTOR = 1.001
ZERO = 1e-4


def factor_of(comment):
    """The factor within which numbers agree, by the text of a block's comment or None."""
    if not comment:
        return USUAL_FACTOR
    stated = re.fullmatch(r"within (?:([\d.]+)%|a factor of ([\d.]+))", comment)
    if not stated:
        raise ValueError(f"'{comment}' is neither 'within N%' nor 'within a factor of N'")
    return 1 + float(stated[1]) / 100 if stated[1] else float(stated[2])


def agree(shown, printed, factor):
    a, b = Decimal(shown), Decimal(printed)
    last_digit = Decimal(10) ** min(a.as_tuple().exponent, b.as_tuple().exponent)
    if re.fullmatch(r"-?\d+ -?\d+", f"{shown} {printed}"):
        if a == b or factor == USUAL_FACTOR:
            return a == b
    elif abs(a - b) <= (ZERO if shown == "0" else last_digit):
        return True
    return a * b > 0 and max(a / b, b / a) <= factor


def plain(line):
    return re.sub(TIMING, "TIME", " ".join(line.split()))


def numbers_printed(shown, printed):
    """Those in the places of the shown numbers, or None if the words differ."""
    words = [re.escape(part) for part in re.split(NUMBER, plain(shown))]
    pattern = f"({NUMBER})".join(words).replace(re.escape("..."), ".*?")
    found = re.fullmatch(pattern, plain(printed))
    return found and found.groups()


def same_line(shown, printed, factor):
    numbers = numbers_printed(shown, printed)
    return numbers is not None and all(
        agree(a, b, factor) for a, b in zip(re.findall(NUMBER, plain(shown)), numbers, strict=True)
    )


def filled(text):
    return [line.rstrip() for line in text.splitlines() if line.strip()]


def is_gap(line):
    return line.strip() == "..."


def same_output(shown, printed, factor):
    lines = filled(printed)
    reached = {0}  # the printed lines at which the rest of what is shown may begin
    for line in filled(shown):
        if is_gap(line):
            reached = set(range(min(reached, default=len(lines) + 1), len(lines) + 1))
        else:
            reached = {k + 1 for k in reached - {len(lines)} if same_line(line, lines[k], factor)}
    return len(lines) in reached


def renumbered(shown, printed):
    """A line with `...` in it, with the printed numbers in the place of its own."""
    numbers = iter(numbers_printed(shown, printed))
    return re.sub(f"({TIMING})|{NUMBER}", lambda found: found[1] or next(numbers), shown)


def shortened(text):
    """Numbers that are printed in full get five digits."""
    return re.sub(r"\d+\.\d{10,}(?:e[-+]?\d+)?", lambda found: f"{float(found[0]):.5g}", text)


def refreshed(shown, printed, factor):
    """All of the output; or, if the page leaves parts out, the likest line to each of its own."""
    printed = shortened(printed)
    if "..." not in shown:
        return "".join(line.rstrip() + "\n" for line in printed.splitlines())
    rest, result = filled(printed), []
    for line in shown.splitlines():
        if line.strip() and not is_gap(line) and rest:

            def likeness(candidate, line=line):
                return (
                    same_line(line, candidate, factor),
                    numbers_printed(line, candidate) is not None,
                    difflib.SequenceMatcher(None, plain(line), plain(candidate)).ratio(),
                )

            best = max(rest, key=likeness)
            same, same_words, _ = likeness(best)
            if not same:
                line = renumbered(line, best) if same_words and "..." in line else best
            rest = rest[rest.index(best) + 1 :]
        result.append(line + "\n")
    return "".join(result)
