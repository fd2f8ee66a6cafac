"""A deep network as a stack of layers, from its window at the top to its outputs."""

from collections.abc import Iterator
from typing import Any, NamedTuple

import numpy as np

from mhbench.data.dataset import Schema, at_lag
from mhbench.models.deep.sizes import dilations, pooled
from mhbench.report.analysis.datasets import DatasetOutcome
from mhbench.report.analysis.networks import Network, deep_methods
from mhbench.report.parts.figure import Chart
from mhbench.report.plot.canvas import Canvas
from mhbench.report.plot.lettering import fit
from mhbench.report.plot.specification import figure
from mhbench.report.plot.theme import INK, Theme
from mhbench.report.sections.forecasts.findings import component_name
from mhbench.words import Wording

DATA, CONVOLVING, RECURRENT, OTHER = "#FFFFFF", "#D6E6F4", "#FBE0C8", "#E9E9E9"
WIDTH, HEIGHT = 0.56, 0.6
"""Of a layer: as a share of the figure's width, and of the distance between two layers."""


class Layer(NamedTuple):
    cells: list[str]
    """A text for each box; one box stands for all steps."""
    note: str
    colour: str = OTHER
    arrow: str = ""
    """The style of the arrows from step to step."""


@figure("networks.network")
def network(outcome: DatasetOutcome, theme: Theme) -> Chart | None:
    if not (methods := deep_methods(outcome)):
        return None
    drawn = Network.all_of(outcome, methods[0])[0]
    layers = list(_layers(drawn, outcome.data.schema, theme.words))

    def paint(canvas: Canvas) -> None:
        ax = canvas.axes(0.42 * len(layers))
        ax.set(xlim=(-0.01, 1), ylim=(len(layers) - 0.5, -0.5))
        ax.set_axis_off()
        for row, layer in enumerate(layers):
            _paint(ax, row, layer, canvas.width)
            if row:
                _arrow(ax, (WIDTH / 2, row - 1 + HEIGHT / 2), (WIDTH / 2, row - HEIGHT / 2), "-|>")

    named = {"method": methods[0].label, "run": drawn.run}
    part = component_name(drawn.component, theme.words)
    of_part = theme.say("networks.of_component", component=part) if part else ""
    caption = theme.join(theme.say("networks.network", **named), of_part)
    said = theme.say("networks.size", run=drawn.run, units=drawn.units, weights=drawn.weights)
    return Chart(caption, paint, finding=said)


def _layers(net: Network, schema: Schema, words: Wording) -> Iterator[Layer]:
    parts, steps, units = net.method.model.split("-"), net.window_steps, net.units

    def layer(key: str, shape: str, colour: str = OTHER, **values: Any) -> Layer:
        return Layer([words(f"networks.layer_{key}", **values)], shape, colour)

    names = [at_lag(lag) for lag in range(steps)][::-1] if schema.lags else []
    shape = words("networks.steps_by_channels", steps=steps, channels=net.channels)
    yield Layer(_abridged(names), shape, DATA) if names else layer("inputs", shape, DATA)
    if parts == ["tcn"]:
        for dilation in dilations(steps):
            yield layer("residual", f"{steps} × {units}", CONVOLVING, dilation=dilation)
    if parts[0] == "cnn":
        yield layer("convolution", f"{steps} × {units}", CONVOLVING)
        steps = pooled(steps)
        yield layer("pooling", f"{steps} × {units}", CONVOLVING)
    width = 2 * units if "bilstm" in parts else units
    if parts == ["cnn"]:
        yield layer("convolution", f"{steps} × {units}", CONVOLVING)
        width = steps * units
        yield layer("flatten", str(width))
    elif parts != ["tcn"]:
        cells, arrow = ["GRU" if "gru" in parts else "LSTM"] * steps, "-|>"
        note = words("networks.one_way", units=units)
        if "bilstm" in parts:
            note, arrow = words("networks.both_ways", units=units), "<|-|>"
        yield Layer(_abridged(cells), note, RECURRENT, arrow)
    if parts != ["cnn"]:
        yield layer("attention" if "attention" in parts else "last", str(width))
    yield layer("dropout", str(width), rate=f"{net.dropout:.2f}")
    if net.further:
        yield layer("dense", words("networks.with_further", units=units, further=net.further))
    outputs = str(len(schema.classes or schema.targets))
    if net.further:
        outputs = words("networks.with_further", units=outputs, further=net.further)
    yield layer("softmax" if schema.classes else "output", outputs, DATA)


def _abridged(cells: list[str]) -> list[str]:
    return [cells[0], "…", *cells[-2:]] if len(cells) > 4 else cells


def _paint(ax: Any, row: int, layer: Layer, inches: float) -> None:
    count = len(layer.cells)
    gap, margin = (0.05, 0.012) if layer.arrow else (0, 0)
    width = (WIDTH - 2 * margin - gap * (count - 1)) / count
    ax.barh(row, WIDTH, HEIGHT, color=DATA, edgecolor=INK)
    for place, left in enumerate(margin + np.arange(count) * (width + gap)):
        ax.barh(row, width, HEIGHT - 12 * margin, left, color=layer.colour, edgecolor=INK)
        text = fit(layer.cells[place], width * inches)
        ax.text(left + width / 2, row, text, ha="center", va="center")
        if place and layer.arrow:
            _arrow(ax, (left - gap, row), (left, row), layer.arrow)
    ax.text(WIDTH + 0.03, row, fit(layer.note, (0.94 - WIDTH) * inches), va="center")


def _arrow(ax: Any, start: tuple[float, float], end: tuple[float, float], style: str) -> None:
    look = {"arrowstyle": style, "color": INK, "lw": 0.6, "mutation_scale": 6}
    ax.annotate("", end, start, arrowprops=look | {"shrinkA": 0, "shrinkB": 0})
