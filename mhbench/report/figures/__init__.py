"""Every figure of a report. matplotlib loads only when one is drawn.

To add a figure, write a function of its subject and a `Theme` that returns a `Chart`, or None
where it has nothing to show, and give it a line in `FIGURES` and in words/undrawn.toml.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from pkgutil import resolve_name
from typing import TYPE_CHECKING

import pandas as pd
from joblib import Parallel, cpu_count, delayed

from mhbench.arrays import Floats
from mhbench.data.ahead import Forecast
from mhbench.errors import unknown
from mhbench.report.analysis import Analysis
from mhbench.report.comparison import Comparison, Ranking
from mhbench.report.figures.sheets import Sheet, sheets
from mhbench.report.figures.theme import Theme
from mhbench.report.outcome import Outcome
from mhbench.report.wording import Wording
from mhbench.study.options import ReportOptions
from mhbench.workers import processes

if TYPE_CHECKING:
    from mhbench.report.figures.canvas import Chart
    from mhbench.report.output import Folder

Subject = Comparison | Ranking | Sheet | Analysis

FORMATS = ("png", "pdf", "svg")
FIGURES_PER_WORKER = 4
"""A worker takes about as long to start as this many figures take to draw."""

FIGURES = {
    "convergence": ("search:convergence", "problem"),
    "ecdf": ("search:ecdf", "function"),
    "box": ("summaries:box", "comparison"),
    "significance": ("pairwise:significance", "comparison"),
    "metrics": ("summaries:metrics", "target"),
    "radar": ("summaries:radar", "target"),
    "sweep": ("sweeps:sweep", "outcome"),
    "fitness": ("search:fitness", "dataset"),
    "horizons": ("forecasts:horizons", "outcome"),
    "predictions": ("samples:predictions", "regression"),
    "overlay": ("samples:overlay", "regression"),
    "band": ("samples:band", "regression"),
    "changes": ("forecasts:changes", "regression"),
    "trend": ("series:trend", "regression"),
    "vmd": ("series:vmd", "regression"),
    "ceemdan": ("series:ceemdan", "regression"),
    "errors": ("samples:errors", "regression"),
    "scatter": ("agreement:scatter", "regression"),
    "histogram": ("agreement:histogram", "regression"),
    "taylor": ("taylor:taylor", "regression"),
    "confusion": ("classes:confusion", "classification"),
    "roc": ("classes:roc", "classification"),
    "time": ("summaries:time", "problem"),
    "beeswarm": ("explanations:beeswarm", "target"),
    "shap": ("explanations:shap", "target"),
    "dependence": ("explanations:dependence", "target"),
    "partial": ("explanations:partial", "target"),
    "importance": ("descriptive:importance", "dataset"),
    "selection": ("descriptive:selection", "dataset"),
    "distributions": ("descriptive:distributions", "dataset"),
    "correlations": ("descriptive:correlations", "dataset"),
    "series": ("series:drivers", "dataset"),
    "autocorrelation": ("series:autocorrelation", "regression"),
    "landscape": ("descriptive:landscape", "function"),
    "behaviour": ("behaviour:row", "function"),
    "diversity": ("behaviour:diversity", "function"),
    "convergence-grid": ("grids:convergence", "sheet"),
    "box-grid": ("grids:box", "sheet"),
    "dimensions": ("grids:dimensions", "sheet"),
    "sensitivity": ("sweeps:sensitivity", "study"),
    "critical-difference": ("pairwise:critical_difference", "ranking"),
}
"""Each figure's name, its function and its kind of subject, in the order of a report."""


@dataclass(frozen=True)
class Drawn:
    """A figure in the files STEM.png, STEM.pdf and STEM.svg."""

    name: str
    stem: str
    caption: str
    outcome: str | None
    """The title of the outcome that it shows; None for a figure across problems."""
    has_image: bool = True
    """False if its PNG could not be written, as when it is open in a viewer."""
    is_wide: bool = False


def check(names: Sequence[str]) -> None:
    """Refuse a choice of figures that holds an unknown name."""
    known = [*FIGURES, "all", "none"]
    for name in names:
        if name.casefold() not in known:
            raise unknown("figure", name, known)


def chosen(asked: Sequence[str]) -> list[str]:
    folded = {name.casefold() for name in asked}
    return [name for name in FIGURES if folded & {name, "all"}]


def kind_of(file: str) -> str:
    """The name of the figure in a file."""
    return Path(file).stem.rpartition("_")[2]


def undrawn(options: ReportOptions, drawn: Sequence[Drawn], external: bool = False) -> list[str]:
    """Why each figure that was asked for by name is missing."""
    words = Wording("undrawn", options.lang)
    missing = {name.casefold() for name in options.figures} - {figure.name for figure in drawn}
    return [
        words("undrawn", name=name, needs=words(name if possible else "elsewhere"))
        for name, (_, kind) in FIGURES.items()
        if name in missing
        for possible in [not external or kind in ("comparison", "ranking")]
    ]


def draw(analysis: Analysis, folder: "Folder") -> list[Drawn]:
    """Write a study's chosen figures. Returns those, and the others that the folder has."""
    subjects: list[Subject | None] = [
        *analysis.outcomes,
        *analysis.rankings.values(),
        *sheets(analysis),
        analysis,
    ]
    return _draw([*filter(None, subjects)], analysis.labels, folder, analysis.options.jobs)


def draw_external(
    comparisons: Sequence[Comparison], ranking: Ranking | None, folder: "Folder"
) -> list[Drawn]:
    """The same for results made elsewhere: box plots, verdicts and the diagram of ranks."""
    subjects: list[Comparison | Ranking] = [*comparisons, *([ranking] if ranking else [])]
    labels = {name: label for subject in subjects for name, label in subject.labels.items()}
    return _draw(subjects, labels, folder, jobs=None)


def draw_importance(
    names: Sequence[str], values: Floats, label: str, lang: str = "en"
) -> dict[str, bytes]:
    """Bars for (repeats, inputs) of permutation importance, in the metric called `label`."""
    from mhbench.report.figures.canvas import render
    from mhbench.report.figures.descriptive import importance_bars

    theme = Theme(lang, "one", {})
    table = pd.DataFrame(values, columns=list(names))
    return render(importance_bars(table, label, theme, theme.say("importance_of_fit")), theme)


def draw_forecast(forecast: Forecast, lang: str = "en") -> dict[str, bytes]:
    from mhbench.report.figures.canvas import render
    from mhbench.report.figures.forecasts import ahead

    theme = Theme(lang, "one", {})
    return render(ahead(forecast, theme), theme)


def _draw(
    subjects: Sequence[Subject], labels: dict[str, str], folder: "Folder", jobs: int | None
) -> list[Drawn]:
    options = subjects[0].options
    check(options.figures)
    asked = chosen(options.figures)
    earlier = [name for name in folder.names if name.endswith(".png") and folder.is_free(name)]
    if not (names := chosen([*asked, *map(kind_of, earlier)])):
        return []
    from mhbench.report.figures.canvas import caption_of, render

    theme = Theme(options.lang, options.width, labels)
    charts = {
        f"{subject.slug}_{name}": (
            name,
            _named(chart, subject, theme),
            getattr(subject, "title", None),
        )
        for subject in subjects
        for name, (function, kind) in FIGURES.items()
        if name in names and kind in _kinds(subject)
        if (chart := resolve_name(f"{__name__}.{function}")(subject, theme))
    }
    new = {stem: chart for stem, (name, chart, _) in charts.items() if name in asked}
    workers = max(1, min(jobs or cpu_count(), len(new) // FIGURES_PER_WORKER))
    # Processes, whatever the caller has configured: matplotlib's settings are shared by threads.
    with processes(workers):
        rendered = Parallel(return_as="generator")(delayed(render)(c, theme) for c in new.values())
        written = {
            (stem, suffix): folder.put(f"figures/{stem}.{suffix}", content)
            for stem, files in zip(new, rendered, strict=True)
            for suffix, content in files.items()
        }
    drawn = []
    for stem, (name, chart, title) in charts.items():
        if stem in new:
            drawn.append(
                Drawn(name, stem, chart.caption, title, written[stem, "png"], chart.is_wide)
            )
        elif (image := f"figures/{stem}.png") in earlier:
            caption = caption_of(folder.folder / image) or chart.caption
            drawn.append(Drawn(name, stem, caption, title, is_wide=chart.is_wide))
    return drawn


def _named(chart: "Chart", subject: Subject, theme: Theme) -> "Chart":
    """A suite's figures look alike, so each names its function."""
    if not (isinstance(subject, Outcome) and subject.problem.kind == "function"):
        return chart
    caption = theme.say("named", name=subject.heading, caption=chart.caption)
    return replace(chart, title=subject.heading, caption=caption)


def _kinds(subject: Subject) -> set[str]:
    """Each kind in `FIGURES` that a subject is."""
    if not isinstance(subject, Outcome):
        return {
            {Ranking: "ranking", Sheet: "sheet", Analysis: "study"}.get(type(subject), "comparison")
        }
    kinds = {"comparison", "outcome"}
    if subject.target is None:
        kinds |= {"problem", "function" if subject.problem.data is None else "dataset"}
    if subject.column is not None:
        kinds |= {"target", subject.problem.kind}
    return kinds
