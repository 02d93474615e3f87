"""Summaries, for a terminal and for a notebook."""

from html import escape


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
        return "\n".join([words, *lines])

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
