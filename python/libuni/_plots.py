"""Figures, by Matplotlib, which is imported only here and on demand."""

from collections.abc import Callable, Sequence
from typing import Any

import numpy as np

from ._library import Array, UnsupportedError, lib
from ._logs import Log
from ._prediction import Prediction
from ._properties import Properties

MEASURED, MODEL, FORECAST, OUTSIDE = "0.45", "C0", "C1", "C3"
MOST_PANELS = 12  # on a side of a figure


def panels(rows: int, columns: int = 1) -> Any:
    try:
        from matplotlib import pyplot
    except ImportError as error:
        raise UnsupportedError("plots need Matplotlib: pip install matplotlib") from error
    size = max(8, 2.5 * columns), 1 + 1.9 * rows
    return pyplot.subplots(
        rows, columns, sharex=True, squeeze=False, figsize=size, layout="constrained"
    )


def literal(name: str) -> str:
    """Matplotlib takes text between two dollars for mathematics."""
    return name.replace("$", r"\$")


def finish(figure: Any, hidden: int = 0) -> Any:
    """A notebook shows the figure that is returned, and would show it again if it stayed open."""
    from matplotlib import get_backend, pyplot

    if hidden > 0:
        figure.suptitle(f"{hidden} more channels are not shown")
    if "inline" in get_backend():
        pyplot.close(figure)
    return figure


def draw_prediction(
    axes: Any, t: Any, result: Prediction, rows: slice, output: int, colour: str, label: str
) -> None:
    y, outside = result.outputs[rows, output], result.outside[rows]
    axes.plot(t, y, color=colour, label=label)
    if result.lower is not None and result.upper is not None:
        bounds = result.lower[rows, output], result.upper[rows, output]
        axes.fill_between(t, *bounds, color=colour, alpha=0.2, linewidth=0)
    if outside.any():
        axes.plot(t[outside], y[outside], "x", color=OUTSIDE, markersize=3, label="outside")


def plot_log(
    model: Properties, log: Log, times: Any, along: Prediction, beyond: Prediction | None
) -> Any:
    """`times` are those of the log, and then those of the forecast."""
    outputs, inputs = model.outputs[:MOST_PANELS], model.inputs[:MOST_PANELS]
    figure, grid = panels(len(outputs) + len(inputs))
    past, future = slice(len(along.stamps)), slice(len(along.stamps), None)
    recorded = log.recorded()
    for index, (axes, name) in enumerate(zip(grid[:, 0], outputs + inputs, strict=True)):
        axes.set_ylabel(literal(name))
        points = times[: len(recorded[name])], recorded[name]
        if index >= len(outputs):
            style = "default" if lib.uni_model_hold(model._handle) else "steps-post"
            axes.plot(*points, color=MEASURED, drawstyle=style)
            continue
        axes.plot(*points, ".", color=MEASURED, markersize=3, label="measured")
        draw_prediction(axes, times[past], along, past, index, MODEL, "model")
        if beyond:
            draw_prediction(axes, times[future], beyond, future, index, FORECAST, "forecast")
    grid[0, 0].legend(ncol=4, frameon=False, loc="lower left", bbox_to_anchor=(0, 1))
    grid[-1, 0].set_xlabel(literal(log.timing.time or "t"))
    if times.dtype.kind == "M":
        from matplotlib.dates import ConciseDateFormatter

        axis = grid[-1, 0].xaxis
        axis.set_major_formatter(ConciseDateFormatter(axis.get_major_locator()))
    return finish(figure, len(model.outputs + model.inputs) - len(outputs + inputs))


def plot_path(names: Sequence[str], t: Array, path: Array) -> Any:
    figure, grid = panels(min(len(names), MOST_PANELS))
    for axes, name, values in zip(grid[:, 0], names, path.T, strict=False):
        axes.plot(t, values, color=MODEL)
        axes.set_ylabel(literal(name))
    grid[-1, 0].set_xlabel("t")
    return finish(figure, len(names) - MOST_PANELS)


def plot_step_responses(
    outputs: Sequence[str], inputs: Sequence[str], respond: Callable[..., tuple[Array, ...]]
) -> Any:
    if not inputs:
        raise UnsupportedError("a model without inputs has no step response")
    (t, y), (_, lower), (_, upper) = (respond(band=band) for band in ("model", "lower", "upper"))
    figure, grid = panels(min(len(outputs), MOST_PANELS), min(len(inputs), MOST_PANELS))
    for i, j in np.ndindex(grid.shape):
        grid[i, j].plot(t, y[:, i, j], color=MODEL)
        grid[i, j].fill_between(t, lower[:, i, j], upper[:, i, j], color=MODEL, alpha=0.2, lw=0)
        grid[i, 0].set_ylabel(literal(outputs[i]))
        grid[0, j].set_title(literal(f"Unit step of {inputs[j]}"))
        grid[-1, j].set_xlabel("t")
    return finish(figure, len(outputs) + len(inputs) - sum(grid.shape))
