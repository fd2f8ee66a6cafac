"""A running study: how far it is, and its curves so far."""

from functools import partial
from typing import Any

import numpy as np
from nicegui import ui

from mhbench.app import jobs
from mhbench.app.screens import widgets
from mhbench.report.plot.theme import COLOURS
from mhbench.words import Wording


class Progress:
    def __init__(self, words: Wording, job: jobs.BackgroundJob) -> None:
        self._words, self._job, self._drawn = words, job, 0
        with ui.row().classes("w-full items-center justify-between"):
            self._status = ui.label().props("role=status")
            widgets.button(words("app.cancel"), partial(jobs.aside, job.cancel), is_main=False)
        self._bar = ui.linear_progress(0, show_value=False, size="10px")
        self._troubles = ui.label().classes("warning")
        self._chart = ui.echart(self._axes()).classes("w-full h-80")
        ui.label(words("app.live")).classes("soft")
        self._advance()
        ui.timer(0.5, self._advance)

    def _axes(self) -> dict[str, Any]:
        named = {"type": "value", "nameLocation": "middle"}
        return {
            "animation": False,
            "color": COLOURS,
            "legend": {"top": 0},
            "grid": {"top": 35, "bottom": 45, "left": 70, "right": 25},
            "xAxis": named | {"name": self._words("app.evaluations"), "nameGap": 28},
            "yAxis": named | {"name": self._words("app.fitness"), "nameGap": 50, "scale": True},
            "series": [],
        }

    def _advance(self) -> None:
        words, job, state = self._words, self._job, self._job.state
        if state not in ("preparing", "running", "reporting"):
            return
        said = [words(f"app.{state}", done=job.done, runs=job.runs)]
        if state == "running" and job.kept:
            said.append(words("app.kept", count=job.kept))
        if state == "running" and job.seconds_left:
            said.append(words("app.left", time=widgets.duration(job.seconds_left, words)))
        self._status.text = words.join(said)
        self._troubles.text = words.join(each.text(words.lang) for each in job.troubles)
        self._bar.value = job.done / (job.runs or 1)
        if job.ended > self._drawn and job.curves:
            self._drawn, curves = job.ended, dict(job.curves)
            first = next(iter(curves))[0]  # Of several problems, only the first is drawn.
            line = {"type": "line", "symbol": "none"}
            self._chart.options["series"] = [
                line | {"name": words.label(label), "data": _median(runs)}
                for name, label in job.labels.items()
                if (runs := curves.get((first, name)))
            ]


def _median(runs: list[Any]) -> list[list[float]]:
    points = np.median(runs, axis=0).T
    return points[np.isfinite(points[:, 1])].tolist()
