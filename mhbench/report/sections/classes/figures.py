"""How the typical run tells the classes apart."""

import numpy as np

from mhbench import metrics
from mhbench.report.analysis.datasets import DatasetOutcome
from mhbench.report.analysis.typical import TypicalRun
from mhbench.report.parts.figure import Chart
from mhbench.report.plot.axes import LINE
from mhbench.report.plot.canvas import Canvas
from mhbench.report.plot.lettering import fit, inches
from mhbench.report.plot.marks import annotate, grid, thinned
from mhbench.report.plot.specification import figure
from mhbench.report.plot.theme import GREY, Theme
from mhbench.report.sections.common.typical import PANELS, caption_of, panelled
from mhbench.study.record import TEST

NEARLY_PERFECT = 0.98
"""With larger areas, the curves differ only in the corner."""


@figure("classes.confusion")
def confusion(outcome: DatasetOutcome, theme: Theme) -> Chart:
    run = TypicalRun.of(outcome)
    classes, tables = run.data.schema.classes, {}
    across = min(2 * theme.columns, max(1, 12 * theme.columns // len(classes)))
    methods, which = panelled(run, theme, PANELS if len(classes) <= 6 else 3 * across)
    for method in methods:
        test = run.samples(method)
        counts = metrics.confusion(test["actual"], test["predicted"], len(classes))
        tables[theme.style(method)] = counts

    def paint(canvas: Canvas) -> None:
        names = [fit(name, 0.8, lines=1) for name in classes]
        margin = max(map(inches, names)) + 0.3
        side = (canvas.width - margin) / min(across, len(tables)) - 0.1
        panels = canvas.per_method(tables, across, min(0.9 * side, 2.2), margin)
        canvas.figure.set_figheight(canvas.figure.get_figheight() + margin - 0.3)
        for ax, _, counts in panels:
            shares = counts / np.maximum(counts.sum(axis=1, keepdims=True), 1)
            mesh = grid(ax, shares, names, side, cmap="Blues", vmin=0, vmax=1)
            annotate(ax, mesh, counts.astype(int).astype(str).tolist(), side)
        canvas.label(theme.say("classes.predicted_class"), theme.say("classes.actual_class"))

    return Chart(theme.join(theme.say("classes.confusion"), which), paint)


@figure("classes.roc")
def roc(outcome: DatasetOutcome, theme: Theme) -> Chart | None:
    run = TypicalRun.of(outcome)
    classes, test = run.data.schema.classes, run.record(run.lead)["sides"] == TEST
    actual = run.data.y[test, 0]
    found, counts = np.unique(actual.astype(int), return_counts=True)
    if len(found) < 2 or "probabilities" not in run.record(run.lead).arrays:
        return None
    # Of two classes, each curve is the other's mirror image, and the rarer is the one of interest.
    is_pair = len(classes) == 2
    shown = found[[counts.argmin()]] if is_pair else np.sort(found[np.argsort(-counts)[:PANELS]])
    panels: dict[str, list] = {classes[i]: [] for i in shown}
    areas = []
    for method in run.labels:
        style, shares = theme.style(method), run.record(method)["probabilities"][test]
        for i in shown:
            curve, area = (f(actual == i, shares[:, i]) for f in (metrics.roc, metrics.area))
            areas.append(area)
            label = f"{style.label} (AUC {area:.3f})" if is_pair else style.label
            line = style.line | {"label": label}
            points = np.asarray(curve)[:, thinned(np.shape(curve)[1], LINE)]
            panels[classes[i]].append((points, style.sparse(points.sum(axis=0)) | line))
    is_near = min(areas) > NEARLY_PERFECT

    def paint(canvas: Canvas) -> None:
        # These numbers of panels fill their rows better with one more across.
        extra = 1 if len(panels) in (3, 5, 6, 9) else 0
        across = min(2 * canvas.columns + extra, len(panels))
        side = min((canvas.width - 0.5) / across - 0.1, 2.4)
        axes = canvas.panels(list(panels), across, side, sharex=True, sharey=True)
        for ax, curves in zip(axes, panels.values(), strict=True):
            ax.plot([0, 1], [0, 1], color=GREY, lw=0.5)
            for points, line in curves:
                ax.plot(*points, **line, lw=0.8, ms=2.6)
            ax.set(box_aspect=1, xticks=[0, 0.5, 1], yticks=[0, 0.5, 1])
            if is_near:
                ax.set(
                    xticks=[0, 0.1, 0.2],
                    yticks=[0.8, 0.9, 1],
                    xlim=(-0.01, 0.21),
                    ylim=(0.79, 1.01),
                )
        canvas.label(theme.say("classes.false_positives"), theme.say("classes.true_positives"))
        canvas.legend = axes[0].lines[1:]

    caption = (
        theme.say("classes.roc_of_two", name=classes[shown[0]])
        if is_pair
        else theme.say("classes.roc")
    )
    few = (
        theme.say("classes.largest_classes", shown=PANELS, count=len(classes))
        if len(found) > PANELS
        else ""
    )
    low, high = f"{min(areas):.3f}", f"{max(areas):.3f}"
    said = theme.say("classes.areas" if low != high else "classes.one_area", low=low, high=high)
    notes = (
        theme.say("classes.corner" if is_near else "classes.diagonal"),
        few,
        caption_of(run, theme.words),
    )
    return Chart(theme.join(caption, *notes), paint, finding=said)
