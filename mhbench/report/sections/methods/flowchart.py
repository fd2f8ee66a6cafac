"""The steps of one run of the reference method."""

from collections.abc import Iterator
from typing import Any, NamedTuple

from mhbench.report.analysis.outcome import Outcome
from mhbench.report.analysis.study import Analysis
from mhbench.report.parts.figure import Chart
from mhbench.report.plot.canvas import Canvas
from mhbench.report.plot.lettering import fit
from mhbench.report.plot.specification import figure
from mhbench.report.plot.theme import CENTRED, INK, Theme
from mhbench.study.results import MethodInfo
from mhbench.words import Wording, in_both

DATA, SEARCH = "#FFFFFF", "#D6E6F4"
WIDTH, HEIGHT = 0.56, 0.62
"""Of a box: as a share of the figure's width, and of the distance between two steps."""
ARROW = {
    "arrowstyle": "-|>",
    "color": INK,
    "lw": 0.6,
    "mutation_scale": 7,
    "shrinkA": 0,
    "shrinkB": 0,
}


class Step(NamedTuple):
    text: str
    colour: str = DATA
    again: str = ""
    """For a question, what is done before the step above is repeated."""


@figure("methods.flowchart")
def flowchart(analysis: Analysis[Outcome], theme: Theme) -> Chart | None:
    method, words = subject(analysis), theme.words
    key = "flowchart.share_spent" if method.decomposition else "flowchart.spent"
    if analysis.options.target_fitness is not None:
        key = "flowchart.reached"
    steps = list(_steps(method, words(key, budget=method.allowance), words))
    answers = words("flowchart.yes"), words("flowchart.no")

    def paint(canvas: Canvas) -> None:
        ax = canvas.axes(0.46 * len(steps))
        ax.set(xlim=(-0.01, 1.01), ylim=(len(steps) - 0.5, -0.5))
        ax.set_axis_off()
        middle = WIDTH / 2 if any(step.again for step in steps) else 0.5
        for row, step in enumerate(steps):
            if step.again:
                _question(ax, row, step, answers, canvas.width)
            else:
                _box(ax, (middle, row), WIDTH, step.text, step.colour, canvas.width)
            if row:
                ax.annotate(
                    "", (middle, row - HEIGHT / 2), (middle, row - 1 + HEIGHT / 2), arrowprops=ARROW
                )

    return Chart(words("methods.flowchart", method=method.label), paint)


def subject(analysis: Analysis[Outcome]) -> MethodInfo:
    return next(each for each in analysis.results.methods if each.name == analysis.reference)


def _steps(method: MethodInfo, question: str, words: Wording) -> Iterator[Step]:
    """The `question` ends a search."""
    if not method.model:
        yield from _search(method, words("flowchart.evaluate"), question, words)
        yield Step(words("flowchart.best_point"))
        return
    model = method.model_label
    yield Step(words("flowchart.split"))
    if method.decomposition:
        yield Step(
            words("flowchart.decompose", name=words(f"forecasts.name_{method.decomposition}"))
        )
    if not method.naive:
        yield Step(words("flowchart.prepare"))
    if method.reduction:
        yield Step(words("flowchart.reduce", name=method.reduction.upper()))
    if method.budget:
        yield from _search(method, words("flowchart.score", model=model), question, words)
    yield Step(words("flowchart.refit" if method.budget else "flowchart.fit", model=model))
    if method.decomposition:
        yield Step(words("flowchart.add_up"))
    yield Step(words("flowchart.test"))


def _search(method: MethodInfo, evaluation: str, question: str, words: Wording) -> Iterator[Step]:
    move = words("flowchart.move", optimizer=words.label(method.optimizer_label))
    start, names = words("flowchart.start"), method.improvements
    starts = [name for name in names if in_both(f"theory.{name}").get("starts")]
    if added := [words.improvement(name) for name in names if name not in starts]:
        move = words("flowchart.improved", move=move, names=added)
    if added := [words.improvement(name) for name in starts]:
        start = words("flowchart.improved", move=start, names=added)
    yield Step(start, SEARCH)
    yield Step(evaluation, SEARCH)
    again = words("flowchart.draw") if method.role == "random" else move
    yield Step(question, SEARCH, again)


def _box(
    ax: Any, at: tuple[float, float], width: float, text: str, colour: str, inches: float
) -> None:
    ax.barh(at[1], width, HEIGHT, at[0] - width / 2, color=colour, edgecolor=INK)
    ax.text(*at, fit(text, width * inches - 0.2), **CENTRED)


def _question(ax: Any, row: int, step: Step, answers: tuple[str, str], inches: float) -> None:
    """A diamond, with the way back through a box at the right."""
    middle, half, width = WIDTH / 2, HEIGHT / 2, 0.92 - WIDTH
    ax.fill([0, middle, WIDTH, middle], [row, row - half, row, row + half], fc=step.colour, ec=INK)
    ax.text(middle, row, fit(step.text, 0.65 * WIDTH * inches, 1), **CENTRED)
    ax.text(middle + 0.01, row + 0.5, answers[0], va="center")
    ax.text(WIDTH + 0.04, row - 0.05, answers[1], ha="center", va="bottom")
    _box(ax, (1 - width / 2, row), width, step.again, step.colour, inches)
    ax.annotate("", (1 - width, row), (WIDTH, row), arrowprops=ARROW)
    corner = ARROW | {"connectionstyle": "angle,angleA=90,angleB=0"}
    ax.annotate("", (WIDTH, row - 1), (1 - width / 2, row - half), arrowprops=corner)
