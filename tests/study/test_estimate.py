"""The estimate before a long study."""

from dataclasses import replace

import numpy as np
import pytest

import mhbench
from mhbench.study import events
from mhbench.study.options import Study
from mhbench.study.plan import Plan
from mhbench.study.record import Record
from mhbench.study.running import estimate
from mhbench.study.running.runner import Pool


def test_one_pilot_serves_a_models_searches_and_is_scaled_to_the_budget(monkeypatch):
    plan = Plan.of(Study.parse({"datasets": "yacht", "model": "forest"}))
    jobs, pilots = plan.jobs(set()), []

    def run_jobs(given, *_):
        pilots.extend(given)
        record = Record({"evaluations": 6, "seconds": 4.0}, {"objective_seconds": np.array(3.0)})
        return ((job, record) for job in given)

    monkeypatch.setattr(estimate, "run_jobs", run_jobs)
    timed = estimate.timed(jobs, Pool(2), None, None)
    assert [job.cell.method.budget for job in pilots] == [6]
    event = estimate.of(timed, 2, plan)
    assert event.seconds["woa"] == event.seconds["random"] == pytest.approx(30 * (1 + 30) / 2)
    assert "roughly 39 min on 2 workers" in str(event)
    assert "`runs=10` (13 min" in str(event)
    assert "`budget` below 60" in str(event)
    assert estimate.of([replace(job, effort=1e6) for job in jobs], 2, plan) is None


def test_it_is_told_before_the_runs_and_changes_no_number(here, monkeypatch, numbers):
    settings = {"methods": "pso-kelm,linear", "runs": 6, "budget": 20, "figures": "none"}
    plain, seen = mhbench.compare("data.csv", out="a", **settings), []
    monkeypatch.setattr(estimate, "WORTH_A_PILOT", 0)
    monkeypatch.setattr(estimate, "WORTH_A_WORD", 0)
    assert numbers(
        mhbench.compare("data.csv", out="b", on_event=seen.append, **settings)
    ) == numbers(plain)
    assert [type(event) for event in seen[1:4]] == [events.Begun, events.Estimated, events.Planned]
    with pytest.warns(UserWarning, match="This will take roughly"):
        mhbench.compare("data.csv", out="c", **settings)
