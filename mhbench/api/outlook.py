"""What a study would do, before it is started."""

from dataclasses import dataclass
from typing import Any

from mhbench.report import build
from mhbench.study import events
from mhbench.study.options import Study
from mhbench.study.plan import Plan
from mhbench.study.running.runner import Pool


@dataclass(frozen=True)
class Outlook:
    """A study that is ready to run."""

    labels: dict[str, str]
    runs: int
    seconds: float
    """Of all its searches on this machine's workers, by the models' own rough figures."""
    few_runs: events.FewRuns | None


def outlook(settings: dict[str, Any]) -> Outlook:
    """Refuse what a study would refuse, and run nothing."""
    plan = Plan.of(Study.parse(settings))
    build.check(plan.study, plan.problems, plan.described)
    jobs = plan.jobs(set())
    seconds = sum(job.effort for job in jobs) / 1e6 / Pool.sized_for(jobs, plan.study.jobs).workers
    labels = {each.name: each.label for each in plan.described}
    return Outlook(labels, len(jobs), seconds, plan.few_runs())
