"""Summaries, for a terminal and for a notebook."""

from html import escape

MOST_LINES, MOST_CHARACTERS = 12, 1200


def shortened(description: str) -> str:
    """Of a long one, the first lines of the structure, without the indented formulas."""
    lines = description.splitlines()
    if len(lines) <= MOST_LINES and len(description) <= MOST_CHARACTERS:
        return description
    kept = [line for line in lines if not line.startswith(" ")][: MOST_LINES // 2]
    return "\n".join([*kept, "... (the model's description has it all)"])


def cell(value: object) -> str:
    if isinstance(value, float | complex):
        return f"{value:.4g}" if value == value else ""
    return str(value)


class Summary:
    """Shows some lines of words and a table, whose first row is its heading."""

    def _summary(self) -> tuple[str, list[list[object]]]:
        raise NotImplementedError

    def __repr__(self) -> str:
        words, table = self._summary()
        rows = [list(map(cell, row)) for row in table]
        widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
        lines = ("  ".join(map(str.ljust, row, widths)).rstrip() for row in rows)
        return "\n".join([words, *lines]).lstrip("\n")

    def _repr_html_(self) -> str:
        words, table = self._summary()
        rows = "".join(
            "<tr>" + "".join(f"<{tag}>{escape(cell(each))}</{tag}>" for each in row) + "</tr>"
            for tag, row in zip(["th"] + ["td"] * len(table), table, strict=False)
        )
        # Notebooks would take text between two dollars for mathematics.
        return (
            '<div class="tex2jax_ignore mathjax_ignore">'
            f'<pre style="white-space: pre-wrap">{escape(words)}</pre><table>{rows}</table></div>'
        )
